// Scenes that stream a tileset, beside 3d-tiles-renderer on three.js at equal error. Each also runs with a small budget.
import { HEIGHT, radians, WIDTH } from './common.js';
import { d3Stage } from './d3.js';
import { isLoadingTiles, threeStage } from './three.js';
import { ERROR_TARGET, FOCAL_PIXELS, POINT_PIXELS, quadtree } from './tilesets.js';

const [BUDGET, SMALL_BUDGET] = [512, 48];
/** No tile has this colour. */
const BACKGROUND = '#ff00ff';
const FAR_PITCH = 60;
/** Where each step lands, as shares of the tileset's side. They are far apart, so that none finds another's tiles loaded. */
const SITES = { jump: [0.21, 0.23], flight: [-0.22, 0.19], holes: [0.18, -0.2] };
/** Camera moves each way, and the least ms for one: a fast GPU would otherwise be back before a tile had come. */
const [FLIGHT_MOVES, MOVE_MS] = [16, 100];

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const requests = async () => (await fetch('/generated/')).json();

/** The camera, from a view of everything at 0 to `low` over a site at 1. Angles are in radians. */
function poseAt({ side, low }, site, progress, turn = 0) {
  const far = 1.3 * side;
  const distance = far * (low.distance / far) ** progress;
  const [pitch, heading] = [radians(FAR_PITCH + (low.pitch - FAR_PITCH) * progress), 0.6 * progress + turn];
  const [x, z] = site.map((share) => (share * side * (far - distance)) / (far - low.distance));
  const back = distance * Math.cos(pitch);
  const eye = [x + back * Math.sin(heading), distance * Math.sin(pitch), z + back * Math.cos(heading)];
  return { eye, target: [x, 0, z], pitch, heading };
}

/** Pixels in squares of `holeSize` that look at the ground, clear of its edge, and show only background. */
function holesIn({ data }, { eye, pitch, heading }, { side, holeSize }) {
  const seesGround = (column, row) => {
    const [right, up] = [(column - WIDTH / 2) / FOCAL_PIXELS, (HEIGHT / 2 - row) / FOCAL_PIXELS];
    const [ahead, down] = [Math.cos(pitch) + up * Math.sin(pitch), Math.sin(pitch) - up * Math.cos(pitch)];
    const x = eye[0] + (eye[1] / down) * (right * Math.cos(heading) - ahead * Math.sin(heading));
    const z = eye[2] - (eye[1] / down) * (right * Math.sin(heading) + ahead * Math.cos(heading));
    return down > 0 && Math.max(Math.abs(x), Math.abs(z)) < 0.45 * side;
  };
  // A canvas that was read too late is clear, and must not pass for whole.
  const isEmpty = (at) => !data[at + 3] || (data[at] > 240 && data[at + 1] < 15 && data[at + 2] > 240);
  const isHole = (column, row) => {
    for (let y = row; y < row + holeSize; y++)
      for (let x = column; x < column + holeSize; x++) if (!isEmpty(4 * (y * WIDTH + x))) return false;
    return [0, 1, 2, 3].every((corner) => seesGround(column + holeSize * (corner & 1), row + holeSize * (corner >> 1)));
  };
  let count = 0;
  for (let row = 0; row < HEIGHT; row += holeSize)
    for (let column = 0; column < WIDTH; column += holeSize) if (isHole(column, row)) count += holeSize ** 2;
  return count;
}

/**
 * The steps, from what a library gives: `load(url)`; `look(pose)`; `draw()`, which waits until the view is complete;
 * `frames`, which fires `d3-render` while a new picture is on `canvas`; `gpuBytes()`; and `drawn()`, its columns for a view.
 */
async function tileSteps(race, budget, { load, look, draw, frames, canvas, gpuBytes, drawn }) {
  const far = poseAt(race, SITES.jump, 0);
  let pose;
  const aim = (next) => look((pose = next));
  const nextPicture = () => new Promise((resolve) => frames.addEventListener('d3-render', resolve, { once: true }));

  async function watching(onFrame, action) {
    frames.addEventListener('d3-render', onFrame);
    await action();
    frames.removeEventListener('d3-render', onFrame);
  }

  /** Waits for tiles only at its ends, and on the ground. */
  async function fly(site, onFrame) {
    aim(far);
    await draw();
    await watching(onFrame, async () => {
      for (let move = 1; move <= 2 * FLIGHT_MOVES; move++) {
        aim(poseAt(race, site, 1 - Math.abs(move / FLIGHT_MOVES - 1)));
        await Promise.all([move % FLIGHT_MOVES ? nextPicture() : draw(), sleep(MOVE_MS)]);
      }
    });
  }

  const empty = gpuBytes();
  load('/generated/sample.json');
  aim(far);
  await draw();
  return {
    draw,
    figures: drawn,
    mount: () => load('/generated/tileset.json'),
    jump: () => aim(poseAt(race, SITES.jump, 1)),
    // To and fro, so that the warm-up loads all that the timed frames show.
    move: (frame) => aim(poseAt(race, SITES.jump, 1, frame % 2 ? 0.05 : 0.1)),
    async ground() {
      aim(poseAt(race, SITES.jump, 1));
      await draw();
      return drawn();
    },
    async flight() {
      const before = (await requests()).length;
      let peak = 0;
      await fly(SITES.flight, () => (peak = Math.max(peak, (gpuBytes() - empty) / 1e6)));
      const sent = (await requests()).slice(before).flatMap(({ name, isSent }) => (isSent ? [name] : []));
      return {
        'peak MB': peak,
        '% of budget': (100 * peak) / budget,
        files: sent.length,
        twice: sent.length - new Set(sent).size,
      };
    },
    async rest() {
      const before = (await requests()).length;
      let count = 0;
      await watching(
        () => count++,
        () => sleep(1000),
      );
      return { requests: (await requests()).length - before, frames: count };
    },
    // A flight of its own, since reading every frame back makes long tasks.
    async holes() {
      const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d', { willReadFrequently: true });
      context.globalCompositeOperation = 'copy';
      let pixels = 0;
      await fly(SITES.holes, () => {
        context.drawImage(canvas, 0, 0);
        pixels += holesIn(context.getImageData(0, 0, WIDTH, HEIGHT), pose, race);
      });
      return { pixels };
    },
  };
}

const ours = (budget) => async (race) => {
  const { scene, root, draw } = await d3Stage({ ...race, eye: () => [0, 0, 1] });
  scene.setAttribute('background', BACKGROUND);
  // The peer has neither tone mapping nor, for points, shading by depth.
  scene.setAttribute('tone-mapping', 'none');
  const style = race.isCloud ? `point-size="${POINT_PIXELS}px" unlit` : '';
  await draw();
  return tileSteps(race, budget, {
    draw,
    frames: scene,
    canvas: scene.shadowRoot.querySelector('canvas'),
    load(url) {
      root.innerHTML = `<d3-tiles src="${url}" budget="${budget}" ${style}></d3-tiles>`;
    },
    look({ eye, target }) {
      scene.camera.setAttribute('position', eye.join(' '));
      scene.camera.setAttribute('target', target.join(' '));
    },
    gpuBytes: () => scene.stats.gpuBytes,
    drawn: () => ({ tiles: scene.stats.drawn, draws: scene.stats.drawCalls, triangles: scene.stats.triangles }),
  });
};

const peer = (budget) => async (race) => {
  const { THREE, renderer, scene, camera, root } = await threeStage('webgl', { ...race, eye: () => [0, 0, 1] });
  const { TilesRenderer } = await import('3d-tiles-renderer/three');
  scene.background = new THREE.Color(BACKGROUND);
  root.rotation.x = -Math.PI / 2;
  root.updateMatrixWorld();
  // It takes a pnts file's sRGB for linear.
  if (race.isCloud) renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
  const frames = new EventTarget();
  let [tiles, isStale, isAsked] = [undefined, false, false];

  // It draws only when the picture has changed, as ours does. Drawing every frame would slow its loading.
  function onFrame() {
    isAsked = false;
    tiles.update();
    if (isStale) {
      isStale = false;
      renderer.render(scene, camera);
      frames.dispatchEvent(new Event('d3-render'));
    }
    if (isLoadingTiles(tiles)) askForFrame();
    else frames.dispatchEvent(new Event('complete'));
  }
  function askForFrame() {
    if (!isAsked) requestAnimationFrame(onFrame);
    isAsked = true;
  }

  const steps = await tileSteps(race, budget, {
    frames,
    canvas: renderer.domElement,
    draw: () => isAsked && new Promise((resolve) => frames.addEventListener('complete', resolve, { once: true })),
    // The sample is not disposed of, since its shader would go with it.
    load(url) {
      tiles = Object.assign(new TilesRenderer(url), { errorTarget: ERROR_TARGET });
      // Our tiles fill half of the budget. Its own two limits are in this ratio.
      Object.assign(tiles.lruCache, { maxBytesSize: (budget * 1e6) / 2, minBytesSize: (0.75 * budget * 1e6) / 2 });
      tiles.setCamera(camera);
      tiles.setResolutionFromRenderer(camera, renderer);
      tiles.addEventListener('needs-update', askForFrame);
      tiles.addEventListener('tile-visibility-change', () => (isStale = true));
      tiles.addEventListener('load-model', ({ scene: { isPoints, material } }) => {
        if (isPoints) Object.assign(material, { size: POINT_PIXELS, sizeAttenuation: false });
      });
      root.clear().add(tiles.group);
      tiles.group.updateMatrixWorld(true);
      askForFrame();
    },
    look({ eye, target }) {
      camera.position.fromArray(eye);
      camera.lookAt(...target);
      Object.assign(camera, { near: eye[1] / 10, far: 3 * race.side }).updateProjectionMatrix();
      camera.updateMatrixWorld();
      isStale = true;
      askForFrame();
    },
    gpuBytes: () => tiles?.lruCache.cachedBytes ?? 0,
    drawn: () => ({
      tiles: tiles.visibleTiles.size,
      draws: renderer.info.render.calls,
      triangles: renderer.info.render.triangles,
    }),
  });
  return { ...steps, update: () => tiles.update() };
};

/** `kind` is from tilesets.js. `low` is the camera's distance and pitch near the ground, and `holeSize` the least hole, in pixels. */
export function tilesScene({ count, kind, low, holeSize }) {
  const limits = { 'flight task': 50, 'flight % of budget': 100, 'holes pixels': 0, 'rest requests': 0, 'rest frames': 0 };
  return {
    count,
    data: (race) => ({ side: quadtree(kind, race.count).side, low, holeSize, isCloud: kind.extension === 'pnts' }),
    generated(race) {
      const { side, file, namesAround } = quadtree(kind, race.count);
      const ahead = [0, 1].flatMap((progress) => namesAround(poseAt({ side, low }, SITES.jump, progress).eye));
      return { file, ahead, latency: 50 };
    },
    imports: { '3d-tiles-renderer/three': '/node_modules/3d-tiles-renderer/build/index.three.js' },
    contenders: {
      d3: ours(BUDGET),
      'd3-small': ours(SMALL_BUDGET),
      '3d-tiles-renderer': peer(BUDGET),
      '3d-tiles-renderer-small': peer(SMALL_BUDGET),
    },
    references: ['3d-tiles-renderer-small'],
    steps: {
      jump: { once: true, wall: true },
      ground: { once: true, columns: true, shot: true },
      move: { wall: true },
      update: { calls: 100 },
      flight: { once: true, wall: true, longestTask: true, columns: true },
      rest: { once: true, columns: true },
      holes: { once: true, columns: true },
    },
    goals: { 'mount wall': 1, 'jump wall': 1, move: 3, 'move wall': 2 },
    // A small budget cannot keep all that the way down showed.
    limits: { d3: { ...limits, 'flight twice': 0 }, 'd3-small': limits },
  };
}
