import 'd3-scene-elements';

const scene = document.querySelector('d3-scene');
const lights = document.querySelector('#lights');
const { rig, hour, section } = document.forms[0].elements;

// An equirectangular image: straight up is its top row, and the horizon its middle.
const sky = Object.assign(document.createElement('canvas'), { width: 2048, height: 1024 });
const context = sky.getContext('2d');
context.scale(4, 4);
const gradient = context.createLinearGradient(0, 0, 0, 256);
const stops = [
  [0, '#5f8fd0'],
  [0.35, '#8fb0dc'],
  [0.495, '#e4ebf2'],
  [0.505, '#a39b8c'],
  [1, '#7d7568'],
];
for (const stop of stops) gradient.addColorStop(...stop);
context.fillStyle = gradient;
context.fillRect(0, 0, 512, 256);
context.fillStyle = '#fffa';
for (let cloud = 0; cloud < 14; cloud++) {
  context.beginPath();
  context.ellipse(30 + cloud * 35, 85 + 28 * Math.sin(cloud * 2.4), 26, 4, 0, 0, 7);
  context.fill();
}

/** A sunflower's spiral spreads them evenly. The fewer there are, the higher they hang and the farther they shine. */
const lampsOf = (count, size = Math.sqrt(1000 / count)) =>
  Array.from({ length: count }, (_, index) => {
    const [radius, angle] = [12.6 * Math.sqrt((index + 1) / count), index * 2.39996];
    return Object.assign(document.createElement('d3-light'), {
      type: 'point',
      position: [radius * Math.cos(angle), 0.12 * size, radius * Math.sin(angle)],
      range: 0.7 * size,
      attenuation: [0.3, 0, 80 / size ** 2],
      color: `hsl(${radius * 26 + 20} 100% 65%)`,
    });
  });

function turnSun() {
  const angle = ((hour.value - 6) / 12) * Math.PI;
  if (rig.value === 'sun') lights.firstElementChild.direction = [Math.cos(angle), -Math.sin(angle), -0.45];
}

function light() {
  lights.replaceChildren(document.getElementById(rig.value)?.content.cloneNode(true) ?? '');
  // WebGL draws 15 lights at most.
  if (rig.value === 'night') lights.append(...lampsOf(scene.renderer === 'webgl' ? 14 : 1000));
  scene.environment = rig.value === 'sun' || rig.value === 'sky' ? sky : null;
  scene.background = rig.value === 'night' ? '#0d1020' : null;
  hour.disabled = rig.value !== 'sun';
  turnSun();
}

rig.addEventListener('input', light);
hour.addEventListener('input', turnSun);
section.addEventListener('input', () => (document.querySelector('#court').clip = [0, 1, 0, section.valueAsNumber]));
light();
