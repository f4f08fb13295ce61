// A million triangles, from the bytes of a binary STL to the first frame.
import { binaryStl, sheet } from '../../support/models.js';
import { modelContenders } from '../contenders/models.js';
import glb from './model-glb.js';
import { circling } from '../contenders/common.js';

const stl = (triangles) => binaryStl(sheet(Math.round(Math.sqrt(triangles / 2))));

export default {
  ...glb,
  data: ({ count }) => ({ bytes: stl(count), sample: stl(5000), eye: circling(1, 0.9) }),
  contenders: modelContenders('stl'),
};
