import 'd3-scene-elements';

const $ = (selector) => document.querySelector(selector);
const { hour, clock, live, reading } = $('form').elements;
const steps = (from, to, step) => Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, at) => from + at * step);

// The fabric. A wall is a thin rectangle of path data; those along the corridor leave a door to each room.
const wall = (left, top, right, bottom) => `M${left - 0.12} ${top - 0.12}H${right + 0.12}V${bottom + 0.12}H${left - 0.12}Z`;
$('#walls').path = [
  ...[-10, 10].map((z) => wall(-20, z, 20, z)),
  ...[-20, 20].map((x) => wall(x, -10, x, 10)),
  ...steps(-14.5, 2, 5.5).map((x) => wall(x, -10, x, -2)),
  ...[-14.5, -9, 2].map((x) => wall(x, 2, x, 10)),
  ...steps(-20, -3.5, 5.5).flatMap((x) => [-2, 2].map((z) => wall(x + 1.6, z, x + 5.5, z))),
].join('');
$('#mullions').positions = [
  ...steps(-20, 20, 2.5).flatMap((x) => [-10, 10].map((z) => [x, -3.75, z])),
  ...steps(-7.5, 7.5, 2.5).flatMap((z) => [-20, 20].map((x) => [x, -3.75, z])),
];
$('#desks').positions = [
  ...[7.5, 14.5].flatMap((x) => [-4.4, 0, 4.4].map((z) => [x, 0, z])),
  ...[-11.75, -6.25].map((x) => [x, 0, -4.5]),
  ...[-5.9, -3.5, -1.1].map((x) => [x, 0, 4.4]),
];

// Each sensor is x, z, its temperature at dawn, and how much the day adds.
const SENSORS = [
  [-7, -8, 17, 0.5], [-0.5, -7.5, 18, 1], [6, -8, 20, 1.5],
  [-6.5, -2.5, 18.5, 1], [0, -2, 20, 2], [6.5, -2.5, 22, 2.5],
  [-7, 2.5, 19, 2.5], [0.5, 2, 20, 4], [6, 3, 22, 5.5],
  [-6, 7, 18, 2], [0, 7.5, 19, 5], [6.5, 7, 20, 7],
]; // prettier-ignore
$('#sensors').positions = SENSORS.map(([x, z]) => [x, 0, z]);
$('#stalks').points = SENSORS.map(([x, z]) => [x, 0, z, x, 1.3, z]);

const rooms = [...$('#rooms').children].map((room, index) => {
  const [x, , z] = room.position;
  const label = Object.assign(document.createElement('d3-text'), {
    position: [x, 0.5, z * 1.15],
    occlude: 'none',
    declutter: true,
  });
  Object.assign(label, { font: '600 12px system-ui', color: '#1e293b', background: '#fffd', padding: '2px 6px' });
  return { room, label: $('#labels').appendChild(label), usual: room.value, phase: index * 2.1 };
});

const degrees = (value) => `${value.toFixed(1)} °C`;

function update() {
  const time = hour.valueAsNumber;
  const sun = Math.sin(((time - 6) / 14) * Math.PI) ** 2;
  clock.value = new Date(time * 3.6e6).toISOString().slice(11, 16);
  for (const { room, label, usual, phase } of rooms) {
    room.value = usual + 2 * (sun - 1) + Math.sin(time + phase);
    label.textContent = degrees(room.value);
  }
  const values = SENSORS.map(([, , dawn, gain], index) => dawn + gain * sun + 0.4 * Math.sin(2 * time + index * 5));
  $('#sensors').values = values;
  $('#office').samples = SENSORS.map(([x, z], index) => [x, z, values[index]]);
  // The boiler works hardest when there is least sun.
  for (const pipe of document.querySelectorAll('d3-tube')) pipe.flow = live.checked ? 4 - 2.5 * sun : 0;
}

$('d3-scene').addEventListener('pointermove', ({ hit }) => {
  const name = hit?.element.label ?? (hit?.element.id === 'sensors' ? `Sensor ${hit.index + 1}` : '');
  reading.value = hit?.value == null ? name : `${name}: ${degrees(hit.value)}`;
});

$('form').addEventListener('input', update);
live.checked = !matchMedia('(prefers-reduced-motion: reduce)').matches;
setInterval(() => {
  if (!live.checked) return;
  hour.value = hour.valueAsNumber < 20 ? hour.valueAsNumber + 1 / 30 : 6;
  update();
}, 250);
update();
