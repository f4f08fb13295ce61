// Two million coloured points on rolling ground, two pixels wide, as a survey gives them.
import { circling } from '../contenders/common.js';
import { heavyScene } from '../contenders/heavy.js';
import { heightAt, SIDE } from '../contenders/terrain.js';

const PIXELS = 2;

function data({ count, random }) {
  const [positions, colors] = [new Float32Array(count * 3), new Uint8Array(count * 4)];
  for (let at = 0; at < count; at++) {
    const [x, z] = [(random() - 0.5) * SIDE, (random() - 0.5) * SIDE];
    const y = 3 * heightAt(x, z) + 0.3 * random();
    const isField = (Math.floor(x / 9) + Math.floor(z / 13)) & 1;
    const grain = 40 * random();
    positions.set([x, y, z], at * 3);
    colors.set([110 + 9 * y + grain, (isField ? 170 : 110) + grain, 90 - 6 * y + grain, 255], at * 4);
  }
  return { positions, colors, eye: circling(60, 55) };
}

export default heavyScene({
  count: 2_000_000,
  goal: 10,
  data,
  d3: ({ root }, { positions, colors }) => ({
    mount: () => root.append(Object.assign(document.createElement('d3-points'), { positions, colors, size: `${PIXELS}px` })),
    // The hierarchy for picks is built while the page is idle, and would take a core from the software rasteriser.
    settle: () => new Promise((resolve) => setTimeout(resolve, 4000)),
  }),
  three: ({ THREE, root }, { positions, colors }) => ({
    mount() {
      const geometry = new THREE.BufferGeometry();
      geometry.setAttribute('position', new THREE.BufferAttribute(positions, 3));
      geometry.setAttribute('color', new THREE.BufferAttribute(colors, 4, true));
      // On WebGPU its points are one pixel wide, whatever their size.
      root.add(
        new THREE.Points(geometry, new THREE.PointsMaterial({ size: PIXELS, sizeAttenuation: false, vertexColors: true })),
      );
    },
  }),
  core({ createPoints, ROOT }, store, { positions, colors }) {
    store.setContent(store.add(ROOT), createPoints(positions, new Uint32Array(colors.buffer)));
  },
});
