// One mesh of a million triangles, from the bytes of a GLB to the first frame.
import { Gltf, sheet } from '../../support/models.js';
import { circling } from '../contenders/common.js';
import { modelContenders } from '../contenders/models.js';

function glb(triangles) {
  const gltf = new Gltf();
  const material = gltf.add('materials', { pbrMetallicRoughness: { metallicFactor: 0 } });
  gltf.node({ mesh: gltf.mesh(sheet(Math.round(Math.sqrt(triangles / 2))), { material }) });
  return gltf.glb();
}

export default {
  count: 1_000_000,
  data: ({ count }) => ({ bytes: glb(count), sample: glb(5000), eye: circling(1, 0.9) }),
  contenders: modelContenders('glb'),
  steps: { mount: { once: true, wall: true, longestTask: true }, pick: { calls: 10 } },
  goals: { 'mount wall': 1.5 },
};
