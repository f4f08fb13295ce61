<script lang="ts"></script>

<d3-light type="sideways"></d3-light> <!-- wrong -->
<d3-box position={[1, 2]}></d3-box> <!-- wrong -->
<d3-box pick-mode="all"></d3-box> <!-- wrong -->
