<script lang="ts">
  import 'd3-scene-elements';
  import type {} from 'd3-scene-elements/svelte';
  import House from './House.svelte';

  let colors = $state(['red', 'lime', 'blue']);
  let hovered = $state('');
  let clicks = $state(0);
  function moveFirst(color: string) {
    colors = [color, ...colors.filter((other) => other !== color)];
    clicks++;
  }
</script>

<d3-scene ond3-hoverchange={({ detail }) => (hovered = detail.newShape?.id ?? '')}>
  <d3-camera projection="orthographic" height="10" position="0 0 50" target="0 0 0"></d3-camera>
  {#each colors as color, at (color)}
    <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
    <d3-box id={color} {color} position={[at * 3 - 3, 0, 0]} size="2" unlit onclick={() => moveFirst(color)}></d3-box>
  {/each}
  {#if hovered}<d3-sphere id="mark" position={[0, 3, 0]}></d3-sphere>{/if}
  <House />
</d3-scene>
<output>{hovered} {clicks}</output>
