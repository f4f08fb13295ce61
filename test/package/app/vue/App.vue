<script setup lang="ts">
import 'd3-scene-elements';
import type {} from 'd3-scene-elements/vue';
import { ref } from 'vue';
import House from './House.vue';

const colors = ref(['red', 'lime', 'blue']);
const hovered = ref('');
const clicks = ref(0);
function moveFirst(color: string) {
  colors.value = [color, ...colors.value.filter((other) => other !== color)];
  clicks.value++;
}
</script>

<template>
  <d3-scene @d3-hoverchange="hovered = $event.detail.newShape?.id ?? ''">
    <d3-camera projection="orthographic" height="10" position="0 0 50" target="0 0 0" />
    <d3-box v-for="(color, at) in colors" :id="color" :key="color" :color :position="[at * 3 - 3, 0, 0]" size="2" unlit @click="moveFirst(color)" />
    <d3-sphere v-if="hovered" id="mark" :position="[0, 3, 0]" />
    <House />
  </d3-scene>
  <output>{{ hovered }} {{ clicks }}</output>
</template>
