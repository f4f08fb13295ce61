// A million boxes of different colours, from lists. Each contender is given the same typed arrays.
import { circling } from '../contenders/common.js';
import { d3Stage } from '../contenders/d3.js';
import { bothRenderers } from '../contenders/three.js';

function data({ count, random }) {
  const side = 3 * Math.cbrt(count);
  const list = (length, next) => [0, 1].map(() => Float32Array.from({ length }, next));
  return {
    positions: list(count * 3, () => (random() - 0.5) * side),
    colors: list(count * 4, (_, at) => (at % 4 === 3 ? 1 : random())),
    eye: circling(1.9 * side),
  };
}

async function d3(race) {
  const stage = await d3Stage(race);
  const instances = document.createElement('d3-instances');
  const moveAll = (frame) => {
    instances.positions = race.positions[frame % 2];
  };
  const recolor = (frame) => {
    instances.colors = race.colors[frame % 2];
  };
  return {
    ...stage,
    mount() {
      moveAll(0);
      recolor(0);
      stage.root.appendChild(instances).append(document.createElement('d3-box'));
    },
    moveAll,
    recolor,
  };
}

const three = bothRenderers(({ THREE, root }, { count, positions, colors }) => {
  const [matrix, color] = [new THREE.Matrix4(), new THREE.Color()];
  let mesh;
  function moveAll(frame) {
    const list = positions[frame % 2];
    for (let at = 0; at < count; at++)
      mesh.setMatrixAt(at, matrix.makeTranslation(list[at * 3], list[at * 3 + 1], list[at * 3 + 2]));
    mesh.instanceMatrix.needsUpdate = true;
    mesh.computeBoundingSphere();
  }
  function recolor(frame) {
    for (let at = 0; at < count; at++) mesh.setColorAt(at, color.fromArray(colors[frame % 2], at * 4));
    mesh.instanceColor.needsUpdate = true;
  }
  return {
    mount() {
      root.add((mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshStandardMaterial(), count)));
      moveAll(0);
      recolor(0);
    },
    moveAll,
    recolor,
  };
});

export default {
  count: 1_000_000,
  data,
  contenders: { d3, ...three },
  steps: { pick: { calls: 50 } },
  goals: { mount: 1, 'mount wall': 1, orbit: 1, 'orbit wall': 1, moveAll: 1, recolor: 1, 'bytes/item': 1, pick: 100 },
};
