// A translucent knot of 200,000 triangles, which folds over itself. three.js draws it with its order-independent pass.
import { circling, nextFrame } from '../contenders/common.js';
import { d3Stage } from '../contenders/d3.js';
import { threeStage } from '../contenders/three.js';

const [COLOR, OPACITY] = ['#40a0ff', 0.5];

async function knot(triangles) {
  const { TorusKnotGeometry } = await import('three');
  const around = Math.round(Math.sqrt(triangles / 20));
  const { attributes, index } = new TorusKnotGeometry(1, 0.3, around * 10, around, 3, 5);
  return { positions: attributes.position.array, normals: attributes.normal.array, indices: Uint32Array.from(index.array) };
}

async function d3(race) {
  const [stage, lists] = [await d3Stage(race), await knot(race.count)];
  const mesh = document.createElement('d3-mesh');
  return { ...stage, mount: () => stage.root.append(Object.assign(mesh, lists, { color: COLOR, opacity: OPACITY })) };
}

async function three(race) {
  const [stage, { positions, normals, indices }] = [await threeStage('webgpu', race), await knot(race.count)];
  const { THREE, renderer, scene, camera, root } = stage;
  const { oitPass } = await import('three/addons/tsl/display/OITPassNode.js');
  const pipeline = new THREE.RenderPipeline(renderer, oitPass(scene, camera));
  return {
    ...stage,
    draw: () => nextFrame().then(() => pipeline.render()),
    mount() {
      const geometry = new THREE.BufferGeometry()
        .setAttribute('position', new THREE.BufferAttribute(positions, 3))
        .setAttribute('normal', new THREE.BufferAttribute(normals, 3))
        .setIndex(new THREE.BufferAttribute(indices, 1));
      root.add(new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color: COLOR, opacity: OPACITY, transparent: true })));
    },
  };
}

export default {
  count: 200_000,
  data: () => ({ eye: circling(4, 2.5) }),
  contenders: { d3, 'three-webgpu': three },
  goals: { orbit: 1, 'orbit wall': 1 },
};
