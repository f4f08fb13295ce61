import 'd3-scene-elements';
import { stillLife } from './still-life.js';

const scene = document.querySelector('d3-scene');
const [vase, ...glasses] = document.querySelectorAll('d3-part');
const { paint, frost, exposure } = document.forms[0].elements;

// A chequered floor, for the glass to bend.
const tiles = Object.assign(document.createElement('canvas'), { width: 256, height: 256 });
const context = tiles.getContext('2d');
for (let tile = 0; tile < 4; tile++) {
  context.fillStyle = tile % 3 ? '#e6dfd2' : '#8c8478';
  context.fillRect((tile % 2) * 128, (tile >> 1) * 128, 128, 128);
}

document.querySelector('d3-plane').map = tiles;
document.querySelector('d3-model').src = stillLife();

paint.oninput = () => (vase.color = paint.value);
frost.oninput = () => glasses.forEach((glass) => (glass.roughness = frost.value));
exposure.oninput = () => (scene.exposure = exposure.value);
