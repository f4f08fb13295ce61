import 'd3-scene-elements';

const [terrain, zone, route, handles] = ['d3-terrain', '#zone', '#route', '#corners'].map((selector) =>
  document.querySelector(selector),
);
const controls = document.forms[0].elements;
const [COLUMNS, ROWS] = [161, 121];

const bump = (x, z, centreX, centreZ, radius) => Math.exp(-((x - centreX) ** 2 + (z - centreZ) ** 2) / radius ** 2);

/** Hills to the north, levelled for the lake and the yard. */
function heightAt(x, z) {
  const hills = 38 * bump(x, z, -95, -65, 55) + 30 * bump(x, z, 45, -55, 45) + 16 * bump(x, z, 150, 10, 40);
  const folds = 4 + 2.5 * Math.sin(x / 13 + 2 * Math.sin(z / 29)) * Math.cos(z / 17) + Math.sin(x / 6 + z / 9);
  const level = Math.min(1, 3 * bump(x, z, -95, 62, 45) + 3 * bump(x, z, 62, 62, 42));
  return (hills + folds) * (1 - level * level * (3 - 2 * level));
}

const heights = Array.from({ length: ROWS }, (_, row) =>
  Array.from({ length: COLUMNS }, (_, column) => heightAt(column * 2 - 160, row * 2 - 120)),
);
const map = new OffscreenCanvas(COLUMNS, ROWS).getContext('2d');
const tints = new ImageData(COLUMNS, ROWS);
heights.flat().forEach((height, at) => tints.data.set([165 + 1.7 * height, 195 + 0.3 * height, 135 + 1.1 * height, 255], at * 4));
map.putImageData(tints, 0, 0);
Object.assign(terrain, { heights, map: map.canvas });

const corners = zone
  .getAttribute('points')
  .split(',')
  .map((pair) => pair.trim().split(' ').map(Number));

function showArea() {
  const twice = corners.reduce((sum, [x, z], at) => sum + x * corners.at(at - 1)[1] - z * corners.at(at - 1)[0], 0);
  controls.area.value = `Blast zone: ${(Math.abs(twice) / 20_000).toFixed(2)} ha`;
}

corners.forEach(([x, z], index) => {
  const handle = handles.appendChild(document.createElement('d3-sphere'));
  Object.assign(handle, { clamp: true, position: [x, 0, z], size: 8, cursor: 'grab', label: `Corner ${index + 1}` });
  handle.addEventListener('pointerdown', (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  });
  // While the handle has the pointer, `hit` is what lies behind it.
  handle.addEventListener('pointermove', ({ pointerId, hit }) => {
    if (!hit || !handle.hasPointerCapture(pointerId)) return;
    corners[index] = [hit.point[0], hit.point[2]];
    handle.position = [hit.point[0], 0, hit.point[2]];
    zone.points = corners;
    showArea();
  });
});

controls.relief.addEventListener('input', () => (terrain.size = [320, controls.relief.valueAsNumber, 240]));
if (!matchMedia('(prefers-reduced-motion: reduce)').matches) route.flow = '20px';
showArea();
