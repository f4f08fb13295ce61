// The same boxes, with ours drawn by the fallback.
import boxes from './boxes.js';

export default {
  count: boxes.count,
  data: boxes.data,
  contenders: {
    d3: (race) => boxes.contenders.d3({ ...race, renderer: 'webgl' }),
    ...Object.fromEntries(Object.entries(boxes.contenders).filter(([name]) => /^three.*gl$/.test(name))),
  },
  goals: { orbit: 5, changeOne: 5 },
};
