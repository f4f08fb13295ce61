<script lang="ts"></script>

<d3-group id="house" position="0 -3 0"><d3-box class="wall" size="2" color="red" pick-mode="parent"></d3-box></d3-group>

<style>
  .wall { --d3-color: teal }
</style>
