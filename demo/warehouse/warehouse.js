import 'd3-scene-elements';
import { build, paint } from './building.js';
import { createFleet } from './fleet.js';
import { changes, createBins, MOST } from './stock.js';

const [scene, racks, card, band] = ['d3-scene', '#bins', '#card', '#band'].map((selector) => document.querySelector(selector));
const { query, selecting, live, status } = document.forms.tools.elements;
const { measure, most } = document.forms.legend.elements;

const bins = createBins();
const byName = new Map(bins.map((bin) => [bin.name, bin]));
const drive = createFleet(scene.querySelector('#fleet'));
let found;

function repaint(changed = bins) {
  for (const bin of changed) paint(bin, measure.value);
  most.value = MOST[measure.value];
  showCard();
}

// The card describes the bin under the pointer, or else the one that was found.
function showCard() {
  const bin = byName.get(scene.hoveredShape?.id) ?? found;
  card.hidden = !bin;
  if (!bin) return;
  card.position = bin.box.toWorld([0, bin.box.size[1], 0]);
  const texts = [`Bin ${bin.name}`, `${bin.fill}%`, bin.picks, bin.age];
  card.querySelectorAll('h2, dd').forEach((field, index) => (field.textContent = texts[index]));
}

function find(bin) {
  if (found) found.box.position = found.position;
  found?.box.classList.remove('found');
  found = bin;
  bin?.box.classList.add('found');
  // Pulled out like a drawer.
  if (bin) bin.box.position = bin.position.with(0, bin.position[0] - bin.side);
  showCard();
}

function flyTo(bin) {
  find(bin);
  const [x, y, z] = bin.box.position;
  // From just high enough to see over the rack across the aisle.
  scene.camera.setView({ position: [x - bin.side * 16, 26 - 2.6 * y, z + 7], target: [x, y + 0.2, z] }, { duration: 900 });
}

scene.addEventListener('d3-hoverchange', showCard);
racks.addEventListener('dblclick', ({ target }) => flyTo(byName.get(target.id)));

document.forms.tools.addEventListener('submit', (event) => {
  event.preventDefault();
  const name = query.value
    .toUpperCase()
    .match(/[A-Z]+|[1-9]\d*/g)
    ?.join('-');
  const bin = byName.get(name);
  status.value = bin || !name ? '' : `No bin ${name}. They run from ${bins[0].name} to ${bins.at(-1).name}.`;
  if (bin) flyTo(bin);
  else find();
});

function select(elements) {
  const selected = elements.flatMap(({ id }) => byName.get(id) ?? []);
  for (const box of racks.querySelectorAll('.selected')) box.classList.remove('selected');
  for (const { box } of selected) box.classList.add('selected');
  const fill = selected.reduce((sum, bin) => sum + bin.fill, 0) / selected.length;
  status.value = selected.length ? `${selected.length.toLocaleString('en')} selected, ${Math.round(fill)}% full` : '';
  racks.classList.toggle('selecting', selected.length > 0);
}

let corner;
const regionTo = ({ offsetX, offsetY }) => ({
  x: Math.min(corner.x, offsetX),
  y: Math.min(corner.y, offsetY),
  width: Math.abs(corner.x - offsetX),
  height: Math.abs(corner.y - offsetY),
});

scene.addEventListener('pointerdown', (event) => {
  if (event.button || !(event.shiftKey || selecting.checked) || event.target.closest('form')) return;
  event.preventDefault(); // The camera stays still.
  corner = { x: event.offsetX, y: event.offsetY };
  scene.setPointerCapture(event.pointerId);
});
scene.addEventListener('pointermove', (event) => {
  if (!corner) return;
  const { x, y, width, height } = regionTo(event);
  Object.assign(band.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  band.hidden = false;
});
scene.addEventListener('pointerup', (event) => corner && select(band.hidden ? [] : scene.pickRegion(regionTo(event))));
scene.addEventListener('lostpointercapture', () => ([corner, band.hidden] = [undefined, true]));
addEventListener('keydown', ({ key }) => {
  if (key !== 'Escape') return;
  find();
  select([]);
});

let [time, last] = [0, 0];
function tick(now) {
  requestAnimationFrame(tick);
  const before = time;
  if (live.checked) time += Math.min(now - last, 250) / 1000;
  last = now;
  if (time > before) drive(time);
  if (Math.floor(time) > Math.floor(before)) repaint(changes(bins, time));
}

measure.addEventListener('input', () => repaint());
live.checked = !matchMedia('(prefers-reduced-motion: reduce)').matches;
build(scene, bins);
repaint();
drive(0);
requestAnimationFrame(tick);
