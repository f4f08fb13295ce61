// One outlined coast of `count` points beside the same coast in 100, whole and from close by. Detail should cost little.
import { d3Terrain, overTerrain } from '../contenders/terrain.js';

/** Each octave of bays is half the size of the last, down to the spacing of the points. */
function coast(count) {
  return Array.from({ length: count }, (_, at) => {
    const turn = (2 * Math.PI * at) / count;
    let radius = 36;
    for (let bays = 5; bays < count / 4; bays *= 2) radius += (14 / bays) * Math.sin(bays * turn) * Math.cos(turn * 3 + bays);
    return [radius * Math.sin(turn), radius * Math.cos(turn)];
  });
}

const withPoints = (countOf) => async (race) => {
  const { scene, root, draw, pick } = await d3Terrain(race, 32);
  const points = coast(countOf(race));
  const decal = Object.assign(document.createElement('d3-decal'), { fill: '#06c8', stroke: 'navy' });
  /** From straight above the point where every coast starts. */
  const from = (height) => (frame) => {
    const [x, z] = height > 100 ? [0, 0] : points[0];
    Object.assign(scene.camera, { position: [x, height, z + height * (0.3 + frame / 1e4)], target: [x, 0, z] });
  };
  return {
    draw,
    pick,
    mount: () => root.append(Object.assign(decal, { points })),
    whole: from(110),
    close: from(3),
    far: from(900),
  };
};

export default {
  count: 100_000,
  data: () => ({ eye: overTerrain }),
  contenders: { d3: withPoints(({ count }) => count), 'd3-100-points': withPoints(() => 100) },
  steps: { whole: { wall: true }, close: { wall: true }, far: { wall: true } },
  goals: Object.fromEntries(['whole', 'close', 'far'].map((step) => [`${step} wall`, { 'd3-100-points': 0.5 }])),
};
