<template>
  <d3-light type="sideways" /> <!-- wrong -->
  <d3-box :position="[1, 2]" /> <!-- wrong -->
  <d3-box pick-mode="all" /> <!-- wrong -->
</template>
