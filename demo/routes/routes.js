import 'd3-scene-elements';

const byId = (id) => document.getElementById(id);

// An image's height runs across the line, so a gradient down it makes a glow.
const glow = byId('glow').getContext('2d');
glow.fillStyle = glow.createLinearGradient(0, 0, 0, 64);
for (const [off, color] of [
  [0.5, '#30f0'],
  [0.25, '#54f3'],
  [0.08, '#8af9'],
  [0.03, '#fff'],
]) {
  for (const side of [-1, 1]) glow.fillStyle.addColorStop(0.5 + side * off, color);
}
glow.fillRect(0, 0, 4, 64);

const chevron = byId('chevron').getContext('2d');
chevron.fillStyle = '#11182b';
chevron.fillRect(0, 0, 64, 64);
chevron.fillStyle = '#ffc53d';
chevron.fill(new Path2D('M8 8H32L56 32L32 56H8L32 32Z'));
for (const line of document.querySelectorAll('d3-line[src]')) line.refresh();

const shares = Array.from({ length: 49 }, (_, index) => index / 48);
byId('flight').points = shares.map((t) => [12 * t - 6, 1.6 - 0.6 * t + 11 * t * (1 - t), 6 * t - 3]);
byId('flight').colors = shares.map((t) => `hsl(${310 + 80 * t} 100% 65%)`);

/** Halves a stroke again and again, nudging each middle aside. */
function jagged(from, to, rounds = 5) {
  if (!rounds) return [from];
  const reach = Math.hypot(...from.map((value, axis) => value - to[axis])) * 0.32;
  const middle = from.map((value, axis) => (value + to[axis]) / 2 + (axis === 1 ? 0 : (Math.random() - 0.5) * reach));
  return [...jagged(from, middle, rounds - 1), ...jagged(middle, to, rounds - 1)];
}

function strike() {
  const tip = [0, 3.4, -2.5];
  const [trunk, ...forks] = byId('storm').children;
  const points = [...jagged([-1.5, 8.5, -3], tip), tip];
  trunk.points = points;
  forks.forEach((fork, index) => {
    const start = points[8 + index * 7];
    fork.points = jagged(start, [start[0] + (index ? 2.2 : -2.4), start[1] - 2, start[2]], 4);
  });
}

strike();
if (matchMedia('(prefers-reduced-motion: reduce)').matches) for (const route of byId('routes').children) route.flow = 0;
else setInterval(strike, 450);

byId('routes').addEventListener(
  'pointerover',
  ({ target }) => (target.width = `${parseFloat(target.getAttribute('width')) + 4}px`),
);
byId('routes').addEventListener('pointerout', ({ target }) => (target.width = target.getAttribute('width')));
