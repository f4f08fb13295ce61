import 'd3-scene-elements';

const scene = document.querySelector('d3-scene');
const galaxy = document.querySelector('#galaxy');
const template = document.querySelector('#star').content.firstElementChild;
const controls = document.forms[0].elements;
const stars = [];

/** Spreads the indices evenly over 0 to 1, in a different order for each prime. */
const scatter = (index, prime) => (index * Math.sqrt(prime)) % 1;

/** Stars fill three spiral arms, warm at the centre and cool at the rim. */
function createStar(index) {
  const out = scatter(index, 2);
  const radius = 1 + 34 * out;
  const angle = ((index % 3) * 2 * Math.PI) / 3 + 5 * out + 5 * (scatter(index, 3) - 0.5) ** 3 + 0.4 * scatter(index, 11);
  const star = document.importNode(template, true);
  star.position = [radius * Math.cos(angle), (scatter(index, 5) - 0.5) * (4 - 2 * out), radius * Math.sin(angle)];
  star.rotation = [index, index * 7, 0];
  star.scale = 0.5 + scatter(index, 7) ** 3;
  star.color = `oklch(0.82 0.14 ${Math.round(95 - 230 * out)})`;
  return galaxy.appendChild(star);
}

function update() {
  const count = controls.count.valueAsNumber;
  while (stars.length < count) stars.push(createStar(stars.length));
  while (stars.length > count) stars.pop().remove();
  controls.stars.value = count.toLocaleString();
  scene.toggleAttribute('no-cull', !controls.cull.checked);
}

function spin(time) {
  requestAnimationFrame(spin);
  if (!controls.spin.checked) return;
  stars.forEach((star, index) => {
    star.rotation = [index, index * 7 + (time * (3 + (index % 7))) / 60, 0];
  });
}

scene.addEventListener('d3-render', ({ detail: { drawn, drawCalls } }) => {
  controls.drawn.value = `Pyramids drawn: ${drawn.toLocaleString()}. Draw calls: ${drawCalls}.`;
});
document.forms[0].addEventListener('input', update);
controls.spin.checked = !matchMedia('(prefers-reduced-motion: reduce)').matches;
update();
requestAnimationFrame(spin);
