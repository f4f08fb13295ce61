// Dimensions, which are drawn afresh for each view.
import { cloud } from '../contenders/common.js';
import { d3Items } from '../contenders/d3.js';

export default {
  count: 300,
  data: cloud,
  contenders: {
    d3: d3Items(
      ({ position }) => `<d3-dimension position="${position}" to="3 ${position[0] / 9} 0" offset="0 1 0"></d3-dimension>`,
    ),
  },
};
