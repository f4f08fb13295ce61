// Ghosts and explodes an assembly of 200 meshes in 20 colours, whose parts are in groups of 50.
import { Gltf, sheet } from '../../support/models.js';
import { cloud, FOV, HEIGHT, nextFrame, WIDTH } from '../contenders/common.js';
import { d3Stage } from '../contenders/d3.js';

const XEOKIT = ['@xeokit/xeokit-sdk@2.6.115'];
const [ROTATION, SCALE] = [
  [0.6, 0, 0, 0.8],
  [2, 2, 2],
];
const wait = () => new Promise((resolve) => setTimeout(resolve, 1500));
const amountAt = (frame) => 0.1 + frame * 0.005;

function assembly({ items, shapes, colors }) {
  const gltf = new Gltf();
  const materials = colors.map((color) =>
    gltf.add('materials', { doubleSided: true, pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0 } }),
  );
  const meshes = shapes.map((shape, index) => gltf.mesh(shape, { material: materials[index % 20] }));
  const parts = items.map(({ position: translation }, index) =>
    gltf.node({ name: `part ${index}`, mesh: meshes[index % 200], translation, rotation: ROTATION, scale: SCALE }),
  );
  for (let first = 0; first < parts.length; first += 50)
    gltf.node({ name: `group ${first}`, children: parts.slice(first, first + 50) });
  return gltf.file();
}

async function d3(race) {
  const stage = await d3Stage(race);
  const model = stage.root.appendChild(document.createElement('d3-model'));
  const part = document.createElement('d3-part');
  const file = assembly(race);
  const many = race.items.slice(0, 2000).map((_, index) => `<d3-part name="part ${index}" color="red"></d3-part>`);
  return {
    draw: stage.draw,
    orbit: stage.orbit,
    mount: () => (model.src = file),
    ghost: () => (model.ghost = true),
    solid: () => (model.ghost = false),
    explode: (frame) => (model.explode = amountAt(frame)),
    // Once parts have come or moved, they are searched for faces in one plane.
    settle: wait,
    rest: wait,
    hideOne: (frame) => model.replaceChildren(Object.assign(part, { name: `part ${frame}`, hidden: true })),
    isolateOne(frame) {
      model.ghost = true;
      model.replaceChildren(Object.assign(part, { name: `part ${frame}`, hidden: false, ghost: false }));
    },
    paint2000: () => (model.innerHTML = many.join('')),
    tree: () => model.tree,
  };
}

/** It has no exploded view of its own, so each part is given an offset, along a direction that costs it no time. */
const xeokit =
  (dtxEnabled) =>
  async ({ stage, eye, items, shapes, colors }) => {
    const { SceneModel, Viewer } = await import('/peers/@xeokit/xeokit-sdk/dist/xeokit-sdk.min.es.js');
    stage.innerHTML = `<canvas style="width: ${WIDTH}px; height: ${HEIGHT}px"></canvas>`;
    const { scene, camera } = new Viewer({ canvasElement: stage.firstChild, entityOffsetsEnabled: true, dtxEnabled });
    Object.assign(camera, { eye: eye(0), look: [0, 0, 0] }).perspective.fov = FOV;
    let entities;
    const move = (amount) =>
      entities.forEach((entity, index) => {
        const [x, y, z] = items[index].position;
        entity.offset = [x * amount, y * amount, z * amount];
      });
    return {
      draw() {
        scene.render(true);
        return nextFrame();
      },
      mount() {
        const model = new SceneModel(scene, { id: 'model', isModel: true, dtxEnabled });
        shapes.forEach((shape, index) => model.createGeometry({ id: `shape ${index}`, primitive: 'triangles', ...shape }));
        items.forEach(({ position }, index) => {
          const [id, geometryId, color] = [`mesh ${index}`, `shape ${index % 200}`, colors[index % 20]];
          model.createMesh({ id, geometryId, color, position, quaternion: ROTATION, scale: SCALE });
          model.createEntity({ id: `part ${index}`, meshIds: [id], isObject: true });
        });
        model.finalize();
        entities = items.map((_, index) => scene.objects[`part ${index}`]);
      },
      orbit: (frame) => (camera.eye = eye(frame)),
      ghost: () => (scene.models.model.xrayed = true),
      solid: () => (scene.models.model.xrayed = false),
      // From data textures, it draws the same picture whatever the offsets.
      explode: dtxEnabled ? undefined : (frame) => move(amountAt(frame)),
    };
  };

export default {
  count: 5000,
  data: (race) => ({
    ...cloud(race),
    shapes: Array.from({ length: 200 }, (_, index) => sheet(1 + (index % 4))),
    colors: Array.from({ length: 20 }, () => [race.random(), race.random(), race.random()]),
  }),
  contenders: { d3, xeokit: xeokit(false), 'xeokit-textures': xeokit(true) },
  packages: { xeokit: XEOKIT, 'xeokit-textures': XEOKIT },
  steps: {
    settle: { once: true },
    ghost: { after: 'solid' },
    solid: { after: 'ghost' },
    explode: {},
    rest: { once: true },
    tree: { once: true },
    hideOne: {},
    paint2000: {},
    isolateOne: {},
  },
  goals: { ghost: 2, solid: 2, explode: 2 },
};
