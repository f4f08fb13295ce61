import 'd3-scene-elements';

const controls = document.forms[0].elements;
const emitters = document.querySelectorAll('d3-particles');
const fireworks = document.querySelector('#fireworks');
const editor = document.querySelector('textarea');
const mistake = document.querySelector('#mistake');

function update() {
  for (const emitter of emitters) emitter.paused = !controls.running.checked;
  document.documentElement.style.colorScheme = controls.dark.checked ? 'dark' : 'light';
}

editor.value = fireworks.firstElementChild.textContent;
editor.addEventListener('input', () => {
  mistake.value = '';
  fireworks.wgsl = editor.value;
});
fireworks.addEventListener('d3-error', (event) => {
  event.preventDefault();
  mistake.value = event.detail.message;
});

document.forms[0].addEventListener('input', update);
controls.running.checked = !matchMedia('(prefers-reduced-motion: reduce)').matches;
controls.dark.checked = matchMedia('(prefers-color-scheme: dark)').matches;
update();
// The page opens with everything under way.
for (const emitter of emitters) emitter.advance(6.3);

const first = document.querySelector('d3-scene');
first.whenRendered().then(() => (document.querySelector('#lacking').hidden = !first.unsupported.includes('particles')));
