// A laser scan, from the bytes of a LAS file to the first frame; then another `color-by`.
import { las } from '../../support/scans.js';
import { circling } from '../contenders/common.js';
import { modelContenders } from '../contenders/models.js';

function hills(count) {
  const side = Math.round(Math.sqrt(count));
  const at = (index) => {
    const [x, y] = [(index % side) / side - 0.5, Math.floor(index / side) / side - 0.5];
    return { at: [x, y, (Math.sin(x * 9) * Math.cos(y * 7)) / 20], intensity: index % 999 };
  };
  return las({ length: side * side, at }, { format: 0, scale: 1e-5 });
}

export default {
  count: 1_000_000,
  data: ({ count }) => ({ bytes: hills(count), sample: hills(5000), eye: circling(1, 0.9) }),
  contenders: {
    async d3(race) {
      const stage = await modelContenders('las').d3(race);
      const recolor = (frame) => (stage.root.querySelector('d3-model').colorBy = frame % 2 ? 'intensity' : 'height');
      return { ...stage, recolor };
    },
  },
  steps: { mount: { once: true, wall: true, longestTask: true }, pick: { calls: 10 } },
};
