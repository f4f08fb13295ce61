<template>
  <d3-group id="house" :class="$style.house" position="0 -3 0"><d3-box class="wall" size="2" color="red" pick-mode="parent" /></d3-group>
</template>

<style module>
.house { --paint: teal }
</style>

<style scoped>
.wall { --d3-color: var(--paint) }
</style>
