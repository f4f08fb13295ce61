// Boxes of different colours, each its own element or object.
import { AFRAME_PACKAGES, aframeItems } from '../contenders/aframe.js';
import { clearOnly } from '../contenders/clear.js';
import { cloud, radians } from '../contenders/common.js';
import { d3Items } from '../contenders/d3.js';
import { emptyItems } from '../contenders/empty.js';
import { placed, threeItems, threeStage } from '../contenders/three.js';

const element =
  (tag) =>
  ({ position, color }) =>
    `<${tag} position="${position.join(' ')}" color="${color}"></${tag}>`;

/** Batched by hand into one draw, with no object for a box. */
async function threeInstanced(race) {
  const stage = await threeStage('webgpu', race);
  const { THREE, root } = stage;
  const [matrix, color] = [new THREE.Matrix4(), new THREE.Color()];
  let mesh;
  const turn = (index, frame) => {
    mesh.setMatrixAt(index, matrix.makeRotationY(radians(3 * frame)).setPosition(...race.items[index].position));
    mesh.instanceMatrix.needsUpdate = true;
  };
  const setAll = (frame) => race.items.forEach((item, index) => turn(index, frame));
  return {
    ...stage,
    mount() {
      root.add((mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(), new THREE.MeshStandardMaterial(), race.count)));
      race.items.forEach((item, index) => mesh.setColorAt(index, color.set(item.color)));
      setAll(0);
    },
    changeOne: (frame) => turn(0, frame),
    setAll,
  };
}

export default {
  count: 10_000,
  data: cloud,
  contenders: {
    d3: d3Items(element('d3-box')),
    ...threeItems((THREE) => {
      const box = new THREE.BoxGeometry();
      return ({ position, color }) => placed(new THREE.Mesh(box, new THREE.MeshStandardMaterial({ color })), position);
    }),
    aframe: aframeItems(element('a-box')),
    'three-instanced': threeInstanced,
    empty: emptyItems(element('d3-box')),
    clear: clearOnly,
  },
  core({ AFFINE, primitives, ROOT, TRANSFORM, packColor }, store, { items }) {
    const box = primitives.box();
    for (const { position, color } of items) {
      const row = store.add(ROOT);
      const [red, green, blue] = color.match(/\w\w/g).map((digits) => parseInt(digits, 16) / 255);
      store.setContent(row, box);
      store.setLook(row, packColor(red, green, blue, 1), 1, 0);
      store.local.set(position, row * AFFINE + 9);
      store.touch(row, TRANSFORM);
    }
  },
  references: ['three-instanced', 'empty', 'clear'],
  packages: { aframe: AFRAME_PACKAGES },
  goals: {
    mount: { aframe: 12, three: 2 },
    orbit: 10,
    changeOne: 10,
    changeAll: 2.5,
    setAll: 3,
    'orbit wall': 2,
    'bytes/item': 6,
    pick: { three: 20 },
    pickMoved: { three: 20 },
  },
};
