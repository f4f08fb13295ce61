// Each kind of element, made, changed and removed in each of the ways that a page can. Every step runs once.
import { box, pnts, tile, tileset } from '../../support/tiles/tilesets.js';
import { cloud } from '../contenders/common.js';
import { besideEmpty, childrenOf } from '../contenders/edits.js';

const at = ({ position }) => ({ position: position.join(' ') });
const colored = (item) => ({ ...at(item), color: item.color });
const MODEL = `data:model/obj,${encodeURIComponent('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3')}`;
const urlOf = (part) => URL.createObjectURL(new Blob([part]));
const TILESET = urlOf(JSON.stringify(tileset(tile(box([-1, -1, 1, 1], -1, 1), urlOf(pnts([[0, 0, 0]]))))));

/** The attributes of one item. */
const KINDS = {
  box: colored,
  mesh: (item) => ({ ...colored(item), positions: `0 0 0, 1 0 0, 0 1 ${item.position[0] / 100}` }),
  extrude: (item) => ({ ...colored(item), points: `0 0, 1 0, 1 1, 0 ${2 + item.position[0] / 100}` }),
  line: (item) => ({ ...colored(item), points: `0 0 0, 1 0 0, 1 1 ${item.position[0] / 100}` }),
  billboard: (item) => ({ ...colored(item), src: '#teal' }),
  text: colored,
  decal: (item) => ({ ...at(item), fill: item.color, depth: '1' }),
  terrain: (item) => ({ ...colored(item), heights: `0 0, 1 ${item.position[0] / 100}`, columns: '2' }),
  instances: (item) => ({ ...colored(item), positions: `0 0 0, 1 1 ${item.position[0] / 100}` }),
  model: (item) => ({ ...colored(item), src: MODEL }),
  html: at,
  particles: (item) => ({ ...at(item), colors: item.color, 'max-count': '8', paused: '' }),
  points: (item) => ({ ...colored(item), positions: `0 0 0, 1 1 ${item.position[0] / 100}` }),
  tube: (item) => ({ ...colored(item), points: `0 0 0, 1 0 0, 1 1 ${item.position[0] / 100}` }),
  heatmap: (item) => ({ ...at(item), samples: `0 0 1, 0.4 0.4 ${item.position[0]}` }),
  grid: (item) => ({ ...colored(item), size: '1' }),
  axes: colored,
  legend: (item) => ({ for: 'viridis', label: item.color }),
  colormap: (item) => ({ colors: `white ${item.color}`, domain: `0 ${100 + item.position[0]}` }),
  material: (item) => ({ params: `${item.position[0]}` }),
  dimension: (item) => ({ from: item.position.join(' '), to: '0 0 0', color: item.color }),
  gizmo: (item) => ({ for: 'held', mode: item.position[0] > 0 ? 'move' : 'rotate' }),
  measure: (item) => ({ color: item.color }),
  'view-cube': (item) => ({ anchor: item.position[0] > 0 ? 'top left' : 'top right' }),
  geo: (item) => ({ ...at(item), origin: `${item.position[0] / 10} 50` }),
  tiles: (item) => ({ ...colored(item), src: TILESET }),
  light: (item) => ({ ...colored(item), type: 'point', range: '2' }),
};
/** A scene takes no more lights, and a page has use for no more of the others. */
const MOST = {
  light: 4096,
  heatmap: 100,
  grid: 100,
  axes: 100,
  tiles: 100,
  dimension: 1000,
  colormap: 1000,
  material: 100,
  legend: 4,
  gizmo: 4,
  measure: 4,
  'view-cube': 4,
};
const WAYS = [
  'markup',
  'attributes',
  'properties',
  'sheet',
  'restyle',
  'unsheet',
  'remove',
  'create',
  'react',
  'rerender',
  'unmount',
];

/** React is published as CommonJS only. */
async function loadReact() {
  const modules = {};
  const files = { react: 'react', scheduler: 'scheduler', 'react-dom': 'react-dom', 'react-dom/client': 'react-dom-client' };
  for (const [name, file] of Object.entries(files)) {
    const source = await (await fetch(`/node_modules/${name.split('/')[0]}/cjs/${file}.production.js`)).text();
    const wrapped = new Blob([`export default (exports, require) => {${source}\n}`], { type: 'text/javascript' });
    (await import(URL.createObjectURL(wrapped))).default((modules[name] = {}), (wanted) => modules[wanted]);
  }
  return Object.assign({}, ...Object.values(modules));
}

async function kinds({ root }, { items }) {
  const { createElement, createRoot, flushSync } = await loadReact();
  const sheet = document.createElement('style');
  root.insertAdjacentHTML('beforebegin', '<d3-box id="held"></d3-box>');
  let react;
  const steps = Object.entries(KINDS).flatMap(([kind, attributesOf]) => {
    const tag = `d3-${kind}`;
    const all = items.slice(0, MOST[kind]).map(attributesOf);
    const textAt = (index) => (kind === 'text' || kind === 'html' ? `Pump ${index % 500}` : '');
    const child = kind === 'instances' && 'd3-box';
    const written = (attributes) =>
      Object.entries(attributes)
        .map(([name, value]) => `${name}="${value}"`)
        .join(' ');
    const inner = (index) => (child ? `<${child}></${child}>` : textAt(index));
    const markup = all.map((attributes, index) => `<${tag} ${written(attributes)}>${inner(index)}</${tag}>`).join('');
    const shifted = (index, by) => all[(index + by) % all.length];
    const set = (element, attributes) => {
      for (const name in attributes) element.setAttribute(name, attributes[name]);
    };
    const childrenAt = (index) => (child ? createElement(child) : textAt(index) || null);
    const render = (by) =>
      flushSync(() => react.render(all.map((_, key) => createElement(tag, { key, ...shifted(key, by) }, childrenAt(key)))));
    return Object.entries({
      markup: () => {
        root.innerHTML = markup;
      },
      attributes: () => childrenOf(root).forEach((element, index) => set(element, shifted(index, 1))),
      properties: () => childrenOf(root).forEach((element, index) => Object.assign(element, shifted(index, 2))),
      sheet() {
        sheet.textContent = `${tag} { --d3-color: teal } .alarm ${tag} { --d3-color: red }`;
        document.head.append(sheet);
      },
      restyle: () => root.classList.add('alarm'),
      unsheet() {
        sheet.remove();
        root.classList.remove('alarm');
      },
      remove: () => root.replaceChildren(),
      create: () =>
        all.forEach((attributes, index) => {
          const element = document.createElement(tag);
          set(element, attributes);
          if (textAt(index)) element.textContent = textAt(index);
          if (child) element.append(document.createElement(child));
          root.append(element);
        }),
      react() {
        react = createRoot(root);
        render(0);
      },
      rerender: () => render(1),
      unmount: () => react.unmount(),
    }).map(([way, step]) => [`${kind}-${way}`, step]);
  });
  return { mount() {}, clear: () => root.replaceChildren(), ...Object.fromEntries(steps) };
}

const names = Object.keys(KINDS);
const SAMPLE = names
  .map((kind) => `<d3-${kind} ${Object.keys(KINDS[kind]({ position: [0] })).map((name) => `${name}=""`)}>`)
  .join('');

export default {
  count: 10_000,
  data: cloud,
  contenders: besideEmpty(SAMPLE, kinds),
  references: ['empty'],
  steps: Object.fromEntries(
    names.flatMap((kind) => WAYS.map((way) => [`${kind}-${way}`, { once: true, after: way === 'react' && 'clear' }])),
  ),
};
