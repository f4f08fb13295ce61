import { FOV, HEIGHT, nextFrame, radians, WIDTH } from './common.js';

/** A step that casts a ray through a pixel. */
export function raycasting(THREE, camera, root) {
  const caster = new THREE.Raycaster();
  return (x, y) => {
    caster.setFromCamera({ x: (2 * x) / WIDTH - 1, y: 1 - (2 * y) / HEIGHT }, camera);
    return caster.intersectObject(root)[0];
  };
}

/** An empty, lit scene on the `webgl` or `webgpu` renderer, with a `root` group and the steps `draw`, `orbit` and `pick`. */
export async function threeStage(backend, { stage, eye, target = () => [0, 0, 0] }) {
  const THREE = await import(backend === 'webgl' ? 'three' : 'three/webgpu');
  const renderer = new (THREE.WebGPURenderer ?? THREE.WebGLRenderer)({ antialias: true });
  await renderer.init?.();
  renderer.setSize(WIDTH, HEIGHT);
  stage.append(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(FOV, WIDTH / HEIGHT, 1, 5000);
  const light = new THREE.DirectionalLight('white', Math.PI);
  light.position.set(1, 2, 3);
  const root = new THREE.Group();
  const scene = new THREE.Scene().add(light, root);
  scene.background = new THREE.Color('black');
  const draw = () => nextFrame().then(() => renderer.render(scene, camera));
  const orbit = (frame) => {
    camera.position.fromArray(eye(frame));
    camera.lookAt(...target(frame));
  };
  orbit(0);
  await draw();
  return { THREE, renderer, scene, camera, light, root, draw, orbit, pick: raycasting(THREE, camera, root) };
}

/** The contenders `three-webgl` and `three-webgpu`, from `create(stage, race, backend)`, which gives further steps. */
export const bothRenderers = (create) =>
  Object.fromEntries(
    ['webgl', 'webgpu'].map((backend) => [
      `three-${backend}`,
      async (race) => {
        const stage = await threeStage(backend, race);
        return { ...stage, ...(await create(stage, race, backend)) };
      },
    ]),
  );

/** Both contenders, with one object for each item. `factory(THREE, race, backend)` gives the function that makes one. */
export const threeItems = (factory) =>
  bothRenderers(async ({ THREE, root, pick }, race, backend) => {
    const make = await factory(THREE, race, backend);
    const turn = (object, frame) => {
      object.rotation.y = radians(3 * frame);
    };
    return {
      mount: () => race.items.forEach((item) => root.add(make(item))),
      pickMoved: pick,
      changeOne: (frame) => turn(root.children[0], frame),
      setAll: (frame) => root.children.forEach((object) => turn(object, frame)),
    };
  });

export function placed(object, position) {
  object.position.fromArray(position);
  return object;
}

/** Whether 3d-tiles-renderer's last `update()` left work to do. Its own `isLoading` misses a tile whose body is being read. */
export const isLoadingTiles = ({ root, stats, processNodeQueue }) =>
  !root || stats.queued + stats.downloading + stats.parsing > 0 || processNodeQueue.running;
