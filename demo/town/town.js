import 'd3-scene-elements';
import { drawTile } from './basemap.js';
import { features } from './invent.js';
import { roof } from './roof.js';

const [scene, geo, tiles, output] = document.querySelectorAll('d3-scene, d3-geo, d3-tiles, output');
const { zones, buildings, trees, boats, places } = geo.children;
const all = (kind) => features.filter(({ properties }) => properties.kind === kind);
const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

const dark = matchMedia('(prefers-color-scheme: dark)');
const showMap = () => (tiles.src = `tiles/${dark.matches ? 'dark' : 'light'}/{z}/{x}/{y}.png`);
tiles.transformRequest = drawTile;
dark.addEventListener('change', showMap);
showMap();

for (const feature of all('zone')) {
  const { name, about, color } = feature.properties;
  const zone = add(zones, 'd3-decal', { path: geo.path(feature), label: `${name}: ${about}`, strokeWidth: '2.5px' });
  zone.style.setProperty('--tint', color);
}

const WALLS = ['#fbf5e9', '#f6e3bd', '#fbf5e9', '#f2cdb8', '#d5e2e6', '#ffffff', '#efd9a0'];
const ROOFS = ['#cf7452', '#dc8a5e', '#b9624a', '#d67d58', '#76818f'];
all('building').forEach((feature, index) => {
  const { name, height, roof: style } = feature.properties;
  const building = add(buildings, 'd3-extrude', {
    path: geo.path(feature),
    height,
    color: WALLS[index % WALLS.length],
    label: `${name}: ${Math.round(height)} m high`,
  });
  if (!style) return;
  const eaves = feature.geometry.coordinates[0].slice(0, -1).map((corner) => geo.toPosition([...corner, height]));
  add(building, 'd3-mesh', { positions: roof(style, eaves), color: ROOFS[index % ROOFS.length], pickMode: 'parent' });
});

trees.positions = all('tree').map(({ geometry }) => geo.toPosition(geometry.coordinates));
trees.scales = all('tree').map(({ properties }) => properties.height);
boats.positions = all('boat').map(({ geometry }) => geo.toPosition(geometry.coordinates));
boats.rotations = all('boat').map(({ properties }) => [0, properties.heading, 0]);

const FONTS = ['600 11px', '600 13px', '600 15px', '700 20px'];
for (const { geometry, properties } of all('place')) {
  add(places, 'd3-text', {
    textContent: properties.name,
    position: geo.toPosition([...geometry.coordinates, properties.height]),
    font: `${FONTS[properties.rank]} system-ui, sans-serif`,
    priority: properties.rank,
    halo: 'light-dark(#fff, #14161b)',
    anchor: 'bottom',
    occlude: 'none',
    declutter: true,
  });
}

const tell = (shape) => (output.value = shape?.label || output.defaultValue);
scene.addEventListener('d3-hoverchange', ({ detail }) => tell(detail.newShape));
// A finger does not hover, and the keyboard's Enter clicks.
scene.addEventListener('click', ({ target }) => tell(target === scene ? null : target));

// The haze keeps its distance, so that it hides the horizon and never the town.
function haze() {
  const { position, target } = scene.camera;
  const distance = Math.hypot(...position.map((value, axis) => value - target[axis]));
  scene.fog = [1.2 * distance + 300, 4 * distance + 2500];
}
scene.addEventListener('d3-camerachange', haze);
haze();
