// Snaps on one mesh of a million triangles: a plate full of holes. No peer finds centres, so a plain pick is the yardstick.
import { drilledPlate } from '../../support/plates.js';
import { circling } from '../contenders/common.js';
import { d3Stage } from '../contenders/d3.js';

const FACETS = 192;
const idle = () => new Promise((resolve) => requestIdleCallback(resolve));

export default {
  count: 1_000_000,
  data({ count }) {
    const cells = Math.ceil(Math.sqrt(count / (6 * FACETS)));
    return { plate: drilledPlate({ cells, facets: FACETS }), eye: circling(cells * 0.6, cells * 0.8) };
  },
  contenders: {
    async d3(race) {
      const { scene, root, draw, pick } = await d3Stage(race);
      const snap = (x, y) => scene.pick(x, y, { snap: true });
      return {
        draw,
        mount: () => root.append(Object.assign(document.createElement('d3-mesh'), race.plate)),
        /** The first snap, and all the work that it leaves for idle time. */
        async prepare() {
          snap(320, 240);
          for (let pause = 0; pause < 10; pause++) await idle();
        },
        pick,
        snap,
        cut: (frame) => void (root.clip = [0.1, 0, 1, 1 / frame]),
        snapCut: snap,
      };
    },
  },
  steps: {
    prepare: { once: true, wall: true, longestTask: true },
    snap: { calls: 1000 },
    cut: { once: true },
    snapCut: { calls: 1000 },
  },
};
