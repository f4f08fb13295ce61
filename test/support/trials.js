// For every attribute of every tag: a value, and a small scene in which that value shows.
import * as library from 'd3-scene-elements';
import { encode } from 'fast-png';
import { IMAGE, LIT_MODEL, markupOf, MODEL, OPAQUE_IMAGE, PAINT, TILE, tilesetOf } from './kinds.js';
import { frameAt } from './tiles/earth.js';

export const TAGS = [
  'd3-box',
  ...Object.values(library).flatMap((Class) => (Class.declarations && customElements.getName(Class)) || []),
].filter((tag, at, all) => all.indexOf(tag) === at);

/** A hook has no text to try. */
export const declaredOn = (tag) =>
  Object.values(customElements.get(tag).declarations.byName).filter(({ kind }) => kind.type !== 'function');

export const CAMERA = '<d3-camera position="2 3 5" target="0 0 0"></d3-camera>';
const BOX = '<d3-box></d3-box>';
const VALUED = '<d3-box value="4" colormap="#subject"></d3-box>';
const FLOOR = '<d3-plane position="0 -0.8 0" size="6"></d3-plane>';
const SUN = `${FLOOR}<d3-light direction="1 -2 1" shadow></d3-light>`;
const SCREEN = '<d3-box position="1 1.5 2.5" size="0.5"></d3-box>';
const TRIANGLE = 'data:model/obj,v 0 0 0%0Av 2 0 0%0Av 0 2 0%0Af 1 2 3';
/** Only an added format has types. */
const TYPED = 'data:,typed';
library.defineFormat({
  name: 'typed',
  detect: (bytes) => bytes.length === 5 && new TextDecoder().decode(bytes) === 'typed',
  read: () => ({
    nodes: [1, -1].map((x) => ({ type: x > 0 ? 'right' : 'left', mesh: { positions: [0, 0, 0, x, 0, 0, 0, 1, 0] } })),
  }),
});
const GRADIENT = encode({ width: 128, height: 128, channels: 1, data: Uint8Array.from({ length: 128 ** 2 }, (_, at) => at * 2) });
/** A fetch ignores the fragment, so every tile is one image. */
const MAP = `${URL.createObjectURL(new Blob([GRADIENT]))}#{z}/{x}/{y}`;
const ON_EARTH = `<d3-tiles src="${tilesetOf(TILE, { transform: frameAt([0, 0]) })}"></d3-tiles>`;
const ORTHOGRAPHIC = { projection: 'orthographic' };
const DASHED = { dash: '9px 9px' };
const FIGURE = { unit: ['m'], factor: ['3'], format: ['.1e'] };
const SHARP = { join: 'miter' };
const NESTED = { path: 'M-2-2H2V2H-2Z M-1-1H1V1H-1Z' };
const SPRITE = { sheet: '2 1' };
const RIVAL = '<d3-billboard declutter priority="1" size="9px" color="lime"></d3-billboard>';

/** Attribute to `[value, other attributes that it needs, markup that it needs beside it]`. */
const COMMON = {
  position: ['0.4 0.3 0'],
  rotation: ['10 20 30'],
  scale: ['-1.3 1.3 1.3'],
  quaternion: ['0.2 0.3 0 1'],
  matrix: ['1 0 0 0, 0.5 1 0 0, 0 0 1 0, 0.3 0 0 1'],
  clamp: ['', {}, '<d3-terrain heights="0.5 0.5, 0.5 0.5" size="0.1 1 0.1"></d3-terrain>'],
  hidden: [''],
  style: ['display: none'],
  color: ['red'],
  opacity: ['0.5'],
  ghost: ['0.5'],
  explode: ['1', { text: BOX + SCREEN }],
  'pick-mode': ['none'],
  'no-cull': ['', { position: '99 0 0' }],
  clip: ['-1 0 0 -0.1'],
  label: ['Pump'],
  cursor: ['grab'],
  map: [IMAGE],
  'map-repeat': ['2', { map: OPAQUE_IMAGE }],
  roughness: ['0.3', { metalness: '1' }],
  metalness: ['1'],
  emissive: ['#400', { color: 'gray' }],
  unlit: [''],
  'double-sided': ['', { opacity: '0.5' }],
  'no-shadow': ['', {}, SUN],
  'no-decals': ['', {}, '<d3-decal size="4" color="red"></d3-decal>'],
  edges: ['black'],
  'edge-angle': ['120', { edges: 'navy' }],
  'cap-color': ['lime', { clip: '0 0 1 0' }],
  'cap-stipple': ['hatch', { clip: '0 0 1 0' }],
  'edge-width': ['4px', { edges: 'navy' }],
  outline: ['blue'],
  material: ['#paint', {}, `<d3-material id="paint" wgsl="${PAINT}"></d3-material>`],
  colormap: ['turbo', { value: '1' }],
  value: ['1'],
  size: ['1.2'],
  origin: ['bottom'],
  src: [OPAQUE_IMAGE],
  blend: ['add', { color: '#844' }, FLOOR],
  occlude: ['none', {}, SCREEN + BOX],
  anchor: ['top left'],
  offset: ['5 7'],
  facing: ['none'],
  angle: ['30'],
  declutter: ['', {}, RIVAL],
  priority: ['2', { declutter: '' }, RIVAL],
  sheet: ['2 1', { src: IMAGE }],
  points: ['-1 -1, 1 -1, 0 1', { path: null }],
  path: ['M0 0H1V1Z'],
  'fill-rule': ['evenodd', NESTED],
  join: ['bevel', { dash: null }],
  cap: ['butt', DASHED],
  'miter-limit': ['1', { ...SHARP, dash: null }],
  dash: ['4px 16px'],
  'dash-offset': ['6px', DASHED],
  arrow: ['both'],
  flow: ['40px', DASHED],
  tile: ['0.5', { src: OPAQUE_IMAGE }],
};

const BLOCK = { controls: ['none'], wheel: ['always'], highlight: ['box'], 'no-hover': [''], background: ['teal'] };

const OWN = {
  'd3-view': { ...BLOCK, for: ['shown'], camera: ['plan'] },
  'd3-view-cube': { anchor: ['bottom left'] },
  'd3-scene': {
    ...BLOCK,
    environment: [OPAQUE_IMAGE],
    renderer: ['webgl'],
    'tone-mapping': ['none'],
    exposure: ['0.5'],
    detail: ['0'],
    'ambient-occlusion': ['', {}, '<d3-plane position="0 -0.5 0" size="6"></d3-plane>'],
    'ground-shadow': [''],
    fog: ['4 8'],
    skybox: ['', { environment: OPAQUE_IMAGE }],
    'no-antialias': [''],
    'no-cull': ['', {}, '<d3-box position="99 0 0"></d3-box>'],
    'pixel-ratio': ['0.5'],
    resolution: ['40 40'],
  },
  'd3-camera': {
    position: ['3 1 4'],
    target: ['1 0 0'],
    up: ['1 1 0'],
    projection: ['orthographic'],
    fov: ['30'],
    aspect: ['2'],
    width: ['3', ORTHOGRAPHIC],
    height: ['2', ORTHOGRAPHIC],
    frustum: ['-1 2 -1 2', ORTHOGRAPHIC],
    near: ['5.8'],
    far: ['5.9'],
    handedness: ['left'],
    active: ['', {}, '<d3-camera position="0 0 4"></d3-camera>'],
    'min-distance': ['9'],
    'max-distance': ['4'],
    'min-pitch': ['60'],
    'max-pitch': ['5'],
  },
  'd3-light': {
    type: ['ambient'],
    intensity: ['0.5'],
    specular: ['red', { position: '1 2 3' }, '<d3-sphere size="2" roughness="0.4" metalness="1"></d3-sphere>'],
    ambient: ['#404'],
    direction: ['-1 -1 0'],
    range: ['2.5'],
    attenuation: ['1 1 0'],
    'inner-angle': ['110'],
    'outer-angle': ['50'],
    falloff: ['4'],
    shadow: [''],
  },
  'd3-line': {
    points: ['-1 0 0, 1 0 0, 0 1 0'],
    topology: ['loop'],
    width: ['0.2'],
    colors: ['red lime blue'],
    values: ['1 2 3'],
    'max-count': ['2'],
  },
  'd3-material': { params: ['1', { wgsl: PAINT }], wgsl: [PAINT] },
  'd3-colormap': {
    scheme: ['reds'],
    colors: ['red blue'],
    domain: ['0 20'],
    type: ['log', { domain: '1 100' }],
    steps: ['2'],
    unknown: ['red', {}, '<d3-sphere size="2" value="NaN" colormap="#subject"></d3-sphere>'],
    label: ['°C', {}, '<d3-legend for="subject"></d3-legend>'],
  },
  'd3-points': {
    positions: ['0 0 0, 1 1 0'],
    colors: ['red lime blue'],
    values: ['1 2 3'],
    sizes: ['4 14 9'],
    symbol: ['cross'],
    'max-count': ['2'],
  },
  'd3-dimension': { ...FIGURE, from: ['0 1 0'], to: ['0 1 0'], via: ['0 -1 0'], offset: ['0 1 0'], symbol: ['R'] },
  'd3-measure': { ...FIGURE, mode: ['angle'] },
  'd3-gizmo': { for: ['held'], mode: ['rotate'], axes: ['x'], space: ['local'], step: ['0.7'] },
  'd3-grid': { step: ['2.5'] },
  'd3-axes': {
    size: ['3 2 1'],
    ...Object.fromEntries(
      [...'xyz'].flatMap((axis) => [
        [axis, ['-20 2100']],
        [`${axis}-label`, ['Year']],
        [`${axis}-format`, ['+.2f']],
        [`${axis}-type`, ['time']],
        [`${axis}-ticks`, ['0.5:A, 40:B, 1995:C']],
      ]),
    ),
  },
  'd3-legend': {
    for: ['reds'],
    format: ['.0%'],
    ticks: ['0:Low, 1:High'],
    'unknown-label': ['Closed', { for: 'gappy' }, '<d3-colormap id="gappy" unknown="red"></d3-colormap>'],
  },
  'd3-tube': {
    points: ['-1 0 0, 1 0 0, 0 1 0'],
    radius: ['0.1 0.4 0.2'],
    bend: ['0.8'],
    topology: ['loop'],
    colors: ['red lime blue'],
    values: ['1 2 3'],
    flow: ['2'],
  },
  'd3-plane': { size: ['1 2'] },
  'd3-extrude': { height: ['0.4'] },
  'd3-instances': {
    positions: ['0 0 0, 1 1 0'],
    rotations: ['0 30 0, 30 0 0'],
    scales: ['1.5 0.5'],
    colors: ['blue gold'],
    values: ['1 2'],
  },
  'd3-mesh': {
    positions: ['-1 0 0, 1 0 0, 0 1 0'],
    indices: ['0 2 1'],
    normals: ['0 -1 0, 0 1 0, 1 0 0'],
    uvs: ['0 0, 1 0, 0 1', { map: OPAQUE_IMAGE }],
    colors: ['gold gold teal'],
    values: ['1 2 3'],
    contours: ['1'],
  },
  'd3-terrain': {
    src: [IMAGE],
    heights: ['0 1 0 1, 0 0 1 0'],
    columns: ['2', { heights: '0 1 0 1, 0 0 1 0' }],
    values: ['1 2 3 4', { heights: '0 1, 1 0' }],
    contours: ['0.3', { heights: '0 1, 0 1' }],
  },
  'd3-billboard': { frame: ['1', SPRITE], fps: ['30', SPRITE] },
  'd3-particles': {
    preset: ['sparks'],
    rate: ['5'],
    'max-count': ['3'],
    lifetime: ['0.5'],
    emitter: ['box', { 'emitter-size': '3' }],
    'emitter-size': ['3', { emitter: 'box' }],
    direction: ['1 0 0'],
    spread: ['120'],
    speed: ['0.1'],
    gravity: ['1 0 0'],
    drag: ['3'],
    turbulence: ['2'],
    spin: ['50', { src: IMAGE }],
    sizes: ['0.2'],
    colors: ['red blue'],
    facing: ['velocity'],
    softness: ['3', {}, FLOOR],
    space: ['local'],
    seed: ['2'],
    paused: [''],
    wgsl: ['fn update(p: ptr<function, Particle>, dt: f32) { p.position.x += dt; }'],
  },
  'd3-text': {
    font: ['bold 20px serif'],
    decoration: ['underline'],
    halo: ['red'],
    'halo-width': ['4px'],
    background: ['gold'],
    padding: ['6px', { background: 'gold' }],
    align: ['right', { text: 'Tank<br>4' }],
    'max-width': ['30px', { text: 'Tank no 4' }],
    rect: ['2 2 40 20'],
  },
  'd3-model': {
    src: [TRIANGLE, { text: '' }],
    animation: ['wave', { animation: null, paused: '', 'current-time': '0.5', src: MODEL }],
    paused: ['', { animation: 'wave' }],
    'current-time': ['0.5'],
    'point-size': ['7px'],
    'color-by': ['height'],
    variant: ['red', { src: LIT_MODEL, text: '' }],
    'no-lights': ['', { src: LIT_MODEL }],
  },
  'd3-geo': { origin: ['0.00001 0'] },
  'd3-tiles': {
    src: [tilesetOf(LIT_MODEL)],
    budget: ['0.5', { src: MAP }],
    attribution: ['© Us'],
    'max-zoom': ['2', { src: MAP }],
    'point-size': ['7px'],
    'color-by': ['height'],
  },
  'd3-part': { name: ['joint'], type: ['left', { name: null, type: 'right' }] },
  'd3-heatmap': {
    size: ['1 2'],
    samples: ['-0.7 -0.7 9, 0.7 0.7 1'],
    contours: ['2'],
    mode: ['density', { radius: '0.7' }],
    radius: ['0.7', { mode: 'density' }],
    'fill-rule': ['evenodd', { ...NESTED, size: null }],
    depth: ['1'],
    'max-angle': ['10', { rotation: '30 0 0' }],
    blend: ['multiply', {}, '<d3-box color="gold"></d3-box>'],
    order: ['-1', {}, '<d3-decal size="2" color="lime"></d3-decal>'],
  },
  'd3-decal': {
    size: ['1 2'],
    topology: ['polyline'],
    uvs: ['0 0, 0.4 0, 0 1', { topology: 'triangles' }],
    depth: ['1'],
    'max-angle': ['10', { rotation: '30 0 0' }],
    fill: ['#48f'],
    stipple: ['hatch'],
    stroke: ['red'],
    'stroke-width': ['0.4'],
    arrow: ['both', { topology: 'polyline' }],
    blend: ['multiply', {}, '<d3-box color="gold"></d3-box>'],
    order: ['-1', {}, '<d3-decal size="2" color="lime"></d3-decal>'],
  },
};

export function trialOf(tag, attribute) {
  const [value, others = {}, beside = ''] = OWN[tag]?.[attribute] ?? COMMON[attribute];
  return { value, others, beside };
}

/** What each tag needs in order to show at all, beyond its sample. */
const BASES = {
  'd3-camera': { position: '2 3 5', target: '0 0 0' },
  'd3-group': { text: BOX },
  'd3-geo': { origin: '0 0', text: ON_EARTH + BOX },
  'd3-gizmo': { for: 'held' },
  'd3-axes': { size: '2.5' },
  'd3-line': { width: '8px' },
  'd3-light': { position: '0.5 2 1.5' },
  'd3-decal': { 'stroke-width': '6px' },
  'd3-part': { name: 'door', color: 'pink' },
};

/** A scene with the tag in it, as the element whose id is `subject`. */
export function sceneWith(tag, others = {}, beside = '') {
  const inScene = (markup, attributes) =>
    markupOf('d3-scene', { style: 'width:64px;height:64px', 'no-antialias': '', ...attributes, text: markup });
  if (tag === 'd3-scene') return inScene(CAMERA + BOX + beside, { ...others, id: 'subject' });
  if (tag === 'd3-view') {
    const text = inScene(`${CAMERA}<d3-camera id="plan" position="0 5 0"></d3-camera>${BOX}`, { id: 'shown' });
    return markupOf(tag, { style: 'width:64px;height:64px', for: 'shown', ...others, id: 'subject', text });
  }
  const subject = markupOf(tag, { ...BASES[tag], ...others, id: 'subject' });
  if (tag === 'd3-camera') return inScene(beside + subject + BOX);
  if (others.src === MAP) return inScene(CAMERA + markupOf('d3-geo', { text: subject }));
  const lit =
    {
      'd3-light': FLOOR + BOX,
      'd3-decal': FLOOR,
      'd3-heatmap': FLOOR,
      'd3-measure': FLOOR,
      'd3-gizmo': '<d3-box id="held"></d3-box>',
      'd3-colormap': VALUED,
      'd3-material': '<d3-box size="2" material="#subject"></d3-box>',
    }[tag] ?? '';
  return inScene(
    CAMERA +
      lit +
      beside +
      (tag === 'd3-part' ? markupOf('d3-model', { ...(others.type && { src: TYPED }), text: subject }) : subject),
  );
}
