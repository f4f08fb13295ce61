// An assembly: thousands of named nodes in groups, made of 200 meshes and 20 materials.
import { Gltf, sheet } from '../../support/models.js';
import { cloud } from '../contenders/common.js';
import { modelContenders } from '../contenders/models.js';

function assembly(items, random) {
  const gltf = new Gltf();
  const materials = Array.from({ length: 20 }, () =>
    gltf.add('materials', {
      doubleSided: true,
      pbrMetallicRoughness: { baseColorFactor: [random(), random(), random(), 1], metallicFactor: 0 },
    }),
  );
  const meshes = items.slice(0, 200).map((_, index) => gltf.mesh(sheet(1 + (index % 4)), { material: materials[index % 20] }));
  const parts = items.map(({ position }, index) =>
    gltf.node({
      name: `part ${index}`,
      mesh: meshes[index % 200],
      translation: position,
      rotation: [0.6, 0, 0, 0.8],
      scale: [2, 2, 2],
    }),
  );
  for (let first = 0; first < parts.length; first += 50)
    gltf.node({ name: `group ${first}`, children: parts.slice(first, first + 50) });
  return gltf.glb();
}

export default {
  count: 5000,
  data(race) {
    const { items, eye } = cloud(race);
    return { eye, bytes: assembly(items, race.random), sample: assembly(items.slice(0, 1), race.random) };
  },
  contenders: modelContenders('glb'),
  steps: { mount: { once: true, wall: true, longestTask: true } },
  goals: { orbit: 10 },
};
