// A plane dragged through parts that it all crosses, with hatched and outlined caps. The reference cuts them and closes nothing.
import { cloud } from '../contenders/common.js';
import { d3Items } from '../contenders/d3.js';

const parts = d3Items(
  ({ position: [x, , z], color }) => `<d3-cylinder position="${x} 0 ${z}" color="${color}" size="0.4 1 0.4"></d3-cylinder>`,
);

const cut = (look) => async (race) => {
  const steps = await parts(race);
  const drag = (frame) => void (steps.root.clip = [0, 1, 0, (frame % 40) / 100]);
  Object.assign(steps.root, look);
  drag(0);
  return { mount: steps.mount, draw: steps.draw, orbit: steps.orbit, drag };
};

export default {
  count: 1000,
  data: cloud,
  contenders: { d3: cut({ edges: 'black', capStipple: 'hatch' }), open: cut({ capColor: 'none' }) },
  references: ['open'],
};
