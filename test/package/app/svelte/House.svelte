<script lang="ts"></script>

<d3-group id="house" position="0 -3 0"><d3-box size="2" color="teal" pick-mode="parent"></d3-box></d3-group>
