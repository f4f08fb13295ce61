import 'd3-scene-elements';

const images = {
  fir: new URL('fir.svg', import.meta.url),
  oak: new URL('oak.svg', import.meta.url),
  fox: new URL('fox.svg', import.meta.url),
  sign: new URL('sign.svg', import.meta.url),
};
const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

// A sunflower's spiral spreads the trees evenly, round a clearing that is open to the front.
for (let index = 40; index < 440; index++) {
  const [x, z] = [Math.cos, Math.sin].map((wave) => wave(index * 2.4) * Math.sqrt(index) + wave(index * 7.1) * 0.4);
  if (z > 0 && Math.abs(x - z * 0.3) < 8.5) continue;
  add(document.querySelector('#trees'), 'd3-billboard', {
    src: index % 5 ? images.fir : images.oak,
    position: [x, 0, z],
    size: 2.6 + ((index * 37) % 17) / 10,
    color: `hsl(80 40% ${100 - ((index * 13) % 18)}%)`,
    anchor: 'bottom',
    facing: 'axis',
  });
}

for (const sign of document.querySelectorAll('.sign')) {
  sign.src = images.sign;
  add(sign, 'd3-text', {
    textContent: sign.facing,
    position: '0 -1.1 0',
    anchor: 'top',
    font: 'bold 14px system-ui',
    halo: 'Canvas',
  });
}

const fox = Object.assign(document.querySelector('#fox'), { src: images.fox });
const still = matchMedia('(prefers-reduced-motion: reduce)').matches;
let [x, heading, turn, last] = [0, 1, 0, 0];

fox.addEventListener('click', () => {
  heading = -heading;
  if (still) fox.rotation = [0, heading > 0 ? 0 : 180, 0];
});

function trot(time) {
  const seconds = Math.min(time - last, 50) / 1000;
  last = time;
  if (x * heading > 4) heading = -heading;
  turn = Math.min(Math.max(turn - heading * seconds * 420, 0), 180);
  x += Math.cos((turn * Math.PI) / 180) * seconds * 1.6;
  Object.assign(fox, { position: [x, Math.abs(Math.sin(time / 160)) * 0.1, 0], rotation: [0, turn, 0] });
  requestAnimationFrame(trot);
}

if (!still) requestAnimationFrame(trot);
