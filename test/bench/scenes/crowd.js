// Skinned figures, each at its own moment of one clip: a column of 3,025 vertices, bent by a chain of 30 joints.
import { Gltf, sheet } from '../../support/models.js';
import { cloud } from '../contenders/common.js';
import { d3Stage } from '../contenders/d3.js';
import { bothRenderers } from '../contenders/three.js';

const [JOINTS, HEIGHT, KEYS] = [30, 3, 25];

function figure() {
  const gltf = new Gltf();
  const { positions, normals, indices } = sheet(54);
  const count = positions.length / 3;
  const [influences, weights] = [new Uint8Array(count * 4), new Float32Array(count * 4)];
  for (let vertex = 0; vertex < count; vertex++) {
    const [turn, up] = [positions[vertex * 3] * 2 * Math.PI, positions[vertex * 3 + 2] + 0.5];
    positions.set([Math.cos(turn) * 0.4, up * HEIGHT, Math.sin(turn) * 0.4], vertex * 3);
    normals.set([Math.cos(turn), 0, Math.sin(turn)], vertex * 3);
    const [first, past] = [Math.floor(up * (JOINTS - 4)), (up * (JOINTS - 4)) % 1];
    influences.set([first, first + 1, first + 2, first + 3], vertex * 4);
    weights.set([(1 - past) / 3, 1 / 3, 1 / 3, past / 3], vertex * 4);
  }
  const bone = HEIGHT / JOINTS;
  const joints = Array.from({ length: JOINTS }, (_, at) =>
    gltf.node({ name: `joint${at}`, translation: [0, at && bone, 0], children: at < JOINTS - 1 ? [at + 1] : undefined }),
  );
  const binds = joints.flatMap((at) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -at * bone, 0, 1]);
  const attributes = { JOINTS_0: gltf.accessor(influences, 4), WEIGHTS_0: gltf.accessor(weights, 4) };
  const material = gltf.add('materials', { pbrMetallicRoughness: { metallicFactor: 0 } });
  gltf.node({
    mesh: gltf.mesh({ positions, normals, indices }, { attributes, material }),
    skin: gltf.add('skins', { joints, inverseBindMatrices: gltf.accessor(binds, 16) }),
  });
  const times = Array.from({ length: KEYS }, (_, key) => key / (KEYS - 1));
  const bend = (half) => [0, 0, Math.sin(half), Math.cos(half)];
  const sway = (joint) => times.flatMap((time) => bend(0.06 * Math.sin(time * 2 * Math.PI + joint / 4)));
  gltf.clip('sway', ...joints.map((joint) => [joint, 'rotation', times, sway(joint)]));
  return gltf.glb();
}

const momentOf = (index, frame) => (index * 0.37 + frame / 60) % 1;

async function d3(race) {
  const stage = await d3Stage(race);
  const src = new File([race.bytes], 'figure.glb');
  const make = ({ position }, index) =>
    Object.assign(document.createElement('d3-model'), {
      src,
      position,
      animation: 'sway',
      paused: true,
      currentTime: momentOf(index, 0),
    });
  let models;
  return {
    ...stage,
    mount: () => stage.root.append(...(models = race.items.map(make))),
    animate: (frame) => models.forEach((model, index) => (model.currentTime = momentOf(index, frame))),
  };
}

const three = bothRenderers(async ({ THREE, root }, { items, bytes }) => {
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const { clone } = await import('three/addons/utils/SkeletonUtils.js');
  let mixers;
  const animate = (frame) => mixers.forEach((mixer, index) => mixer.setTime(momentOf(index, frame)));
  return {
    async mount() {
      const { scene, animations } = await new GLTFLoader().parseAsync(bytes.buffer, '');
      mixers = items.map(({ position }) => {
        const model = clone(scene);
        model.position.fromArray(position);
        root.add(model);
        const mixer = new THREE.AnimationMixer(model);
        mixer.clipAction(animations[0]).play();
        return mixer;
      });
      animate(0);
    },
    animate,
  };
});

export default {
  count: 100,
  data: (race) => ({ ...cloud(race), bytes: figure() }),
  contenders: { d3, ...three },
  steps: { pick: { calls: 50 }, animate: { wall: true } },
  goals: { orbit: 1, animate: 1 },
};
