// A small sample of every kind of thing, for tests that must hold for them all. It loads in Node too.
import { encode } from 'fast-png';
import { bytesOf, Gltf, SQUARE } from './models.js';
import { b3dm, box, cmpt, floors, glb, pnts, tile, tileset } from './tiles/tilesets.js';

const dataUrl = (type, bytes) => `data:${type};base64,${btoa(String.fromCharCode(...bytes))}`;

/** Two RGBA colours side by side. */
function image(left, right) {
  const data = Uint8Array.from({ length: 16 * 16 * 4 }, (_, at) => (at % 64 < 32 ? left : right)[at % 4]);
  return encode({ width: 16, height: 16, data });
}

/** A textured square named `door`, a skinned one with a morph target, and a cloud of points. */
function model(png) {
  const gltf = new Gltf();
  const index = gltf.add('textures', { source: gltf.add('images', { bufferView: gltf.view(png), mimeType: 'image/png' }) });
  const material = gltf.add('materials', { pbrMetallicRoughness: { baseColorTexture: { index } }, normalTexture: { index } });
  gltf.node({ name: 'door', mesh: gltf.mesh(SQUARE, { material }), scale: [0.6, 0.6, 0.6], rotation: [-0.26, 0, 0, 0.966] });
  const joint = gltf.node({ name: 'joint', translation: [0.4, 0.3, -0.6] });
  const attributes = {
    JOINTS_0: gltf.accessor(new Uint8Array(16), 4),
    WEIGHTS_0: gltf.accessor(
      Array.from({ length: 16 }, (_, at) => +!(at % 4)),
      4,
    ),
  };
  const targets = [
    {
      POSITION: gltf.accessor(
        SQUARE.positions.map((part) => -part / 2),
        3,
      ),
    },
  ];
  gltf.node({ mesh: gltf.mesh(SQUARE, { attributes, targets }), weights: [1], skin: gltf.add('skins', { joints: [joint] }) });
  gltf.node({ mesh: gltf.mesh({ positions: SQUARE.positions }, { mode: 0 }), translation: [0, 0, 0.5] });
  gltf.clip('wave', [joint, 'translation', [0, 1], [0, 0, -0.6, 1, 0, -0.6]]);
  return gltf.glb();
}

/** A grey square named `door` under a light of its own. Its variant is `red`. */
function litModel() {
  const gltf = new Gltf();
  const material = (baseColorFactor) => gltf.add('materials', { pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0 } });
  const extensions = { KHR_materials_variants: { mappings: [{ material: material([0.5, 0, 0, 1]), variants: [0] }] } };
  gltf.node({ name: 'door', mesh: gltf.mesh(SQUARE, { material: material([0.3, 0.3, 0.3, 1]), extensions }) });
  gltf.node({ translation: [0, 0, 1], extensions: { KHR_lights_punctual: { light: 0 } } });
  gltf.json.extensions = {
    KHR_materials_variants: { variants: [{ name: 'red' }] },
    KHR_lights_punctual: { lights: [{ type: 'point', intensity: 2 }] },
  };
  gltf.clip('wave');
  return gltf.glb();
}

const opaque = image([255, 215, 0, 255], [0, 128, 128, 255]);
export const IMAGE = dataUrl('image/png', image([255, 0, 0, 255], [0, 0, 255, 90]));
export const OPAQUE_IMAGE = dataUrl('image/png', opaque);
export const MODEL = dataUrl('model/gltf-binary', model(opaque));
export const LIT_MODEL = dataUrl('model/gltf-binary', litModel());

const VOLUME = box([-0.8, -0.8, 0.8, 0.8], -0.8, 0.8);
const RAMP = { ...floors([]), positions: [-0.8, -0.8, 0.8, 0.8, -0.8, 0.8, 0.8, 0.2, -0.8, -0.8, 0.2, -0.8] };
const SPOTS = [
  [-0.5, 0.4, 0],
  [0.5, 0.7, 0],
];
export const TILE = dataUrl(
  'application/octet-stream',
  cmpt(b3dm(glb(RAMP, [0, 255, 255, 255])), pnts(SPOTS, { CONSTANT_RGBA: [255, 0, 0, 255] })),
);

/** A tileset that shows the file at `uri` from any distance. `root` adds to its root tile. */
export function tilesetOf(uri, root) {
  const json = tileset(tile(VOLUME, null, 1000, { children: [tile(VOLUME, uri)], ...root }));
  return dataUrl('application/json', bytesOf(JSON.stringify(json)));
}

export const TILESET = tilesetOf(TILE);

/** Tag to attributes, with its content as `text`. All are still, and lie within a few units of their position. */
export const SAMPLES = {
  'd3-tiles': { src: TILESET },
  'd3-box': { size: '1.5', edges: 'navy' },
  'd3-pyramid': { size: '2', map: OPAQUE_IMAGE },
  'd3-sphere': { size: '1.7', outline: 'orange' },
  'd3-cylinder': { size: '1.4', clip: '1 1 0 0.3' },
  'd3-cone': { size: '1.6', color: '#0a08' },
  'd3-plane': { size: '3 2', rotation: '40 0 0' },
  'd3-mesh': { positions: '-1 -1 1, 2 -1 1, -1 2 -1', colors: 'red lime blue' },
  'd3-extrude': { path: 'M-1 -1H1Q1 1 -1 1Z' },
  'd3-tube': { points: '-0.8 -0.6 0, 0 0.2 0, 0.8 -0.6 0.5', radius: '0.3' },
  'd3-terrain': { src: OPAQUE_IMAGE, size: '4 1 4' },
  'd3-instances': { positions: '-1 0 0, 0.6 0.5 0.2', colors: 'red lime', text: '<d3-box size="0.8"></d3-box>' },
  'd3-model': { src: MODEL, text: '<d3-part name="door" color="pink"></d3-part>' },
  'd3-line': { points: '-1 -1 0, 0 1 0.5, 1 -1 1', width: '4px', dash: '9px 3px', arrow: 'end', color: 'purple' },
  'd3-points': { positions: '-1 -0.5 0, 0 0 0, 1 0.5 0.5', size: '9px', color: 'teal' },
  'd3-billboard': { src: IMAGE, size: '1.5' },
  'd3-text': { halo: 'white', font: '12px sans-serif', text: 'Tank' },
  'd3-html': { text: '<b>4</b>' },
  'd3-decal': { points: '-2 -2, 2 -2, 0 2', src: IMAGE, stroke: 'green' },
  'd3-axes': { size: '1.5', text: '<d3-box position="1995 40 0.5" size="10 30 0.2"></d3-box>' },
  'd3-legend': { for: 'viridis' },
  'd3-heatmap': { size: '2', samples: '-0.7 -0.7 1, 0.7 -0.5 4, 0 0.7 9' },
  'd3-particles': { preset: 'smoke', seed: '1', paused: '', rate: '20' },
  'd3-grid': { step: '1', rotation: '5 0 0' },
  'd3-dimension': { from: '-0.8 0 0', to: '0.8 0 0' },
  'd3-light': { type: 'spot', direction: '0 -1 -1', range: '20', 'outer-angle': '120', ambient: '#888', shadow: '' },
  // These draw nothing themselves, so they come where the grid has left the view.
  'd3-group': {},
  'd3-geo': { origin: '10 50' },
};

export const PAINT = 'fn surface(s: Surface) -> Surface { var out = s; out.color.r = s.params[0]; return out; }';

export function markupOf(tag, extra = {}) {
  const { text = '', ...attributes } = { ...SAMPLES[tag], ...extra };
  return `<${tag} ${Object.entries(attributes)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}="${value}"`)
    .join(' ')}>${text}</${tag}>`;
}

/** In a grid, of which `FRONT` sees all that draws. */
export const everyKind = (extra = {}) =>
  Object.keys(SAMPLES)
    .map((tag, index) => markupOf(tag, { position: `${(index % 5) * 2 - 4} ${Math.floor(index / 5) * 2 - 3} 0`, ...extra[tag] }))
    .join('');

export const EVERY_KIND = everyKind();

/** The tags that need others beside them, or no place. Each gives markup for a group, and takes an id that is free. */
export const IN_COMPANY = {
  'd3-colormap': (id) => `<d3-colormap id="${id}" colors="red blue"></d3-colormap><d3-box colormap="#${id}" value="1"></d3-box>`,
  'd3-material': (id) => `<d3-material id="${id}" wgsl="${PAINT}"></d3-material><d3-box material="#${id}"></d3-box>`,
  'd3-gizmo': (id) => `<d3-box id="${id}" size="0.5"></d3-box><d3-gizmo for="${id}"></d3-gizmo>`,
  'd3-measure': () => '<d3-measure></d3-measure>',
  'd3-view-cube': () => '<d3-view-cube></d3-view-cube>',
};

/** Those, and a second camera and its view, which only a scene can hold. */
export const everyOtherKind = () =>
  `<d3-group>${Object.entries(IN_COMPANY)
    .map(([tag, markup]) => markup(`a-${tag}`))
    .join('')}</d3-group>
  <d3-camera id="plan" position="0 9 1" target="0 0 0"></d3-camera><d3-view slot="overlay" camera="plan" controls="none"></d3-view>`;
