import 'd3-scene-elements';
import 'd3-scene-elements/formats/ifc';
import 'd3-scene-elements/formats/step';
import { byId, create } from './dom.js';
import { onDrop } from './drop.js';
import { Parts } from './parts.js';
import { listOf } from './properties.js';
import { sectionOf } from './section.js';
import { Tree } from './tree.js';
import { valve } from './valve.js';
import { SavedViews } from './views.js';

const [scene, camera, cut, model, grid, status] = ['scene', 'camera', 'cut', 'model', 'grid', 'status'].map(byId);
const [handles, measure, dimensions] = ['handles', 'measure', 'dimensions'].map(byId);
const tools = byId('tools').elements;
const display = byId('display').elements;

const PER_METRE = { m: 1, mm: 1000, ft: 1 / 0.3048, in: 1 / 0.0254 };
const UNITLESS_FILE = /\.(stl|obj|ply)$/i;
const HINTS = {
  distance: 'Click two points. They snap to corners, centres and edges.',
  angle: 'Click one end, the corner, and the other end.',
  diameter: 'Click a round edge.',
};

const parts = new Parts(model);
const tree = new Tree(byId('tree'), parts);
const views = new SavedViews(byId('saving'), byId('views'), { capture, restore });
let files = [];
let problems = [];

function say(text = '') {
  status.textContent = [...problems, text].join('\n').trim();
}

function open(source) {
  [files, problems] = [source, []];
  Object.assign(model, { src: source, animation: null });
  byId('search').value = display.colorBy.value = '';
  display.up.value = 'Y';
  tree.show(null);
  restore({});
  views.open(String(files.map(({ name }) => name).sort()));
  say('Opening…');
}

function capture() {
  const measured = [...dimensions.children].map(({ from, to, via, symbol }) => ({ from, to, via, symbol }));
  const section = { kind: tools.section.value, clip: cut.clip && [...cut.clip] };
  return { view: camera.view, up: display.up.value, parts: parts.state, explode: model.explode, section, measured };
}

function restore({ view, up = 'Y', parts: state = {}, explode = 0, section = { kind: '', clip: null }, measured = [] }) {
  display.up.value = up;
  tools.explode.value = explode;
  tools.section.value = section.kind;
  tools.measure.value = '';
  cut.clip = section.clip;
  dimensions.replaceChildren(...measured.map((fields) => create('d3-dimension', fields)));
  parts.state = state;
  if (!view) return;
  display.orthographic.checked = view.projection === 'orthographic';
  placeGrid();
  camera.setView(view, { duration: 400 });
}

/** Makes the scene, and the buttons' states, follow the forms. */
function update() {
  Object.assign(model, {
    explode: tools.explode.value,
    rotation: display.up.value === 'Z' ? [-90, 0, 0] : null,
    edges: display.edges.checked ? 'var(--edges)' : null,
    colorBy: display.colorBy.value || null,
  });
  grid.hidden = !display.grid.checked;
  handles.hidden = !tools.section.value || !display.handles.checked || !!tools.measure.value;
  const length = { unit: display.unit.value, factor: PER_METRE[display.unit.value] };
  const figureOf = (isAngle) => (isAngle ? { unit: null, factor: null } : length);
  Object.assign(
    measure,
    { hidden: !tools.measure.value, mode: tools.measure.value || null },
    figureOf(tools.measure.value === 'angle'),
  );
  for (const dimension of dimensions.children) Object.assign(dimension, figureOf(dimension.via));

  tools.hide.disabled = !parts.selected.size;
  tools.showAll.disabled = !parts.hidden.size && !parts.mode;
  tools.flip.disabled = cut.clip?.length !== 4;
  tools.clear.disabled = !dimensions.children.length;
  for (const mode of ['isolate', 'xray']) tools[mode].ariaPressed = parts.mode === mode;
  tools.isolate.disabled = !parts.selected.size && !parts.mode;
}

function placeGrid() {
  grid.position = [0, model.getBounds()?.min[1] ?? 0, 0];
}

function stand() {
  update();
  placeGrid();
  camera.fit(model, { from: 'iso' });
}

async function showProperties() {
  const name = [...parts.selected].at(-1);
  const panel = byId('properties');
  if (!name) return panel.replaceChildren('Select a part to see its properties.');
  const { type, id } = tree.nodeNamed(name) ?? {};
  const { min, max } = parts.selectedElements.at(-1).getBounds() ?? {};
  const sides = min?.map((low, axis) => +((max[axis] - low) * (PER_METRE[display.unit.value] ?? 1)).toPrecision(4));
  const own = { Type: type, Id: id, Extent: sides && `${sides.join(' × ')} ${display.unit.value}` };
  const properties = await model.propertiesOf(name).catch(({ message }) => ({ Error: message }));
  if (name === [...parts.selected].at(-1)) panel.replaceChildren(create('h2', {}, name), ...listOf(own), ...listOf(properties));
}

model.addEventListener('d3-progress', ({ detail }) => detail.read && say(`Reading… ${Math.round(detail.read * 100)}%`));
model.addEventListener('d3-load', () => {
  tree.show(model.tree);
  display.animation.replaceChildren(new Option('None', ''), ...model.animations.map((name) => new Option(name)));
  display.animation.parentElement.hidden = !model.animations.length;
  const { min, max } = model.getBounds() ?? {};
  const isSmall = min?.every((low, axis) => max[axis] - low < 3);
  display.unit.value = files.some(({ name }) => UNITLESS_FILE.test(name)) ? '' : isSmall ? 'mm' : 'm';
  stand();
  say();
});
scene.addEventListener('d3-error', (event) => {
  event.preventDefault();
  problems.push(event.detail.message);
  say();
});
scene.addEventListener('click', (event) => {
  if (tools.measure.value) return;
  parts.select(event.hit?.part, event);
  tree.reveal(event.hit?.part);
});
scene.addEventListener('dblclick', () => tools.measure.value || parts.fit());
measure.addEventListener('d3-measure', ({ detail: { from, to, via } }) => {
  dimensions.append(create('d3-dimension', { from, to, via, symbol: measure.mode === 'diameter' ? 'Ø' : null }));
  update();
});
parts.addEventListener('change', () => {
  update();
  tree.draw();
  showProperties();
});

byId('files').onchange = ({ target }) => target.files.length && open([...target.files]);
byId('search').oninput = ({ target }) => tree.search(target.value);
byId('tools').oninput = byId('tools').onclick = byId('display').oninput = update;
tools.fit.onclick = () => parts.fit();
tools.hide.onclick = () => parts.hideSelected();
tools.isolate.onclick = () => parts.toggleMode('isolate');
tools.xray.onclick = () => parts.toggleMode('xray');
tools.showAll.onclick = () => parts.showAll();
tools.explode.onchange = placeGrid;
tools.section.oninput = ({ target }) => {
  const bounds = target.value && model.getBounds();
  cut.clip = bounds ? sectionOf(target.value, bounds, camera.position) : null;
};
tools.flip.onclick = () => (cut.clip = cut.clip.map((part) => -part));
tools.measure.oninput = ({ target }) => say(HINTS[target.value]);
tools.clear.onclick = () => dimensions.replaceChildren();
display.orthographic.oninput = ({ target }) => (camera.projection = target.checked ? 'orthographic' : 'perspective');
display.up.onchange = stand;
display.unit.onchange = showProperties;
display.animation.oninput = ({ target }) => (model.animation = target.value);

addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches('select, [type=search], [type=text]')) return;
  const key = event.key.toUpperCase();
  if (key === 'ESCAPE' && !event.defaultPrevented) parts.select();
  [...tools].find((button) => button.ariaKeyShortcuts === key)?.click();
});

onDrop(open);
open(valve);
