// HTML pinned to points: elements, against three.js's CSS2DRenderer and against the same HTML moved with no library.
import { cloud, FOV, HEIGHT, nextFrame, radians, WIDTH } from '../contenders/common.js';
import { d3Stage } from '../contenders/d3.js';
import { childrenOf } from '../contenders/edits.js';
import { defineEmpty } from '../contenders/empty.js';
import { placed } from '../contenders/three.js';

const textAt = (index) => `Pump ${index % 500}`;
const markupOf = (items) =>
  items.map(({ position }, at) => `<d3-html position="${position.join(' ')}">${textAt(at)}</d3-html>`).join('');

/** Every contender's frame ends once the browser has laid it out and painted it. */
const painted = (draw) => () => draw().then(() => new Promise((resolve) => setTimeout(resolve)));

/** The steps that move pins, from a way to move one. */
const moves = (items, move) => ({
  moveOne: (frame) => move(0, items[frame % items.length].position),
  moveAll: (frame) => items.forEach((_, at) => move(at, items[(at + frame) % items.length].position)),
});

function elementSteps(root, items) {
  const markup = markupOf(items);
  let pins;
  return {
    mount() {
      root.innerHTML = markup;
      pins = childrenOf(root);
    },
    ...moves(items, (at, position) => pins[at].setAttribute('position', position.join(' '))),
  };
}

async function d3(race) {
  const { scene, root, draw, orbit } = await d3Stage(race);
  scene.camera.fov = race.fov;
  await draw();
  return { draw: painted(draw), orbit, ...elementSteps(root, race.items) };
}

async function css2d({ stage, items, eye, fov }) {
  const [THREE, { CSS2DObject, CSS2DRenderer }] = await Promise.all([
    import('three'),
    import('three/addons/renderers/CSS2DRenderer.js'),
  ]);
  const renderer = new CSS2DRenderer();
  renderer.setSize(WIDTH, HEIGHT);
  stage.append(renderer.domElement);
  const scene = new THREE.Scene();
  const camera = new THREE.PerspectiveCamera(fov, WIDTH / HEIGHT, 1, 5000);
  const orbit = (frame) => placed(camera, eye(frame)).lookAt(0, 0, 0);
  orbit(0);
  const pinOf = (at) => new CSS2DObject(Object.assign(document.createElement('div'), { textContent: textAt(at) }));
  return {
    draw: painted(() => nextFrame().then(() => renderer.render(scene, camera))),
    mount: () => items.forEach(({ position }, at) => scene.add(placed(pinOf(at), position))),
    orbit,
    ...moves(items, (at, position) => placed(scene.children[at], position)),
  };
}

/** The floor: absolutely positioned, moved by transforms and stacked by depth. It hides nothing behind geometry. */
function bare({ stage, items, eye, fov }) {
  stage.innerHTML = '<style>div div div { position: absolute; width: max-content }</style><div></div>';
  const layer = stage.lastChild;
  layer.style = 'height: 100%; contain: strict';
  const markup = items.map((_, at) => `<div>${textAt(at)}</div>`).join('');
  const focal = HEIGHT / 2 / Math.tan(radians(fov / 2));
  const positions = items.map(({ position }) => position);
  let [pins, sin, cos, distance] = [[], 0, 1, Math.hypot(...eye(0))];
  function move(at, position) {
    const [x, y, z] = (positions[at] = position);
    const depth = distance - x * sin - z * cos;
    const [left, top] = [WIDTH / 2 + ((x * cos - z * sin) * focal) / depth, HEIGHT / 2 - (y * focal) / depth];
    pins[at].style.transform = `translate(-50%, -50%) translate(${Math.round(left)}px, ${Math.round(top)}px)`;
    pins[at].style.zIndex = Math.round(1e6 / depth);
  }
  function orbit(frame) {
    [sin, , cos] = eye(frame).map((part) => part / distance);
    positions.forEach((position, at) => move(at, position));
  }
  return {
    draw: painted(nextFrame),
    mount() {
      layer.innerHTML = markup;
      pins = childrenOf(layer);
      orbit(0);
    },
    orbit,
    ...moves(items, move),
  };
}

function empty({ stage, items }) {
  defineEmpty(stage, markupOf(items.slice(0, 1)));
  return { draw: painted(nextFrame), ...elementSteps(stage, items) };
}

export const pins = (count, fov) => ({
  count,
  data: (race) => ({ ...cloud(race), fov }),
  contenders: { d3, 'three-css2d': css2d, bare, empty },
  references: ['bare', 'empty'],
  goals: Object.fromEntries(['mount', 'orbit', 'moveAll'].map((step) => [step, { three: 1, bare: 0.5 }])),
});

export default pins(2000, FOV);
