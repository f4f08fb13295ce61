// Shows a demo, as the plain page that it is, beside its source.
import { demos } from './demos.js';
import { liveMarkup } from './live-markup.js';

const [frame, file, reset, shown, editor, mistake] = ['iframe', 'select', 'button', 'pre', 'textarea', 'output'].map((selector) =>
  document.querySelector(selector),
);
const demo = demos.find(({ name }) => name === new URLSearchParams(location.search).get('demo')) ?? demos[0];
const TOKENS = {
  tag: /<\/?[\w-]+|\b(?:import|export|const|let|function|return|await|for|if|else)\b/g,
  value: /"[^"\n]*"|'[^'\n]*'/g,
  comment: /<!--.*?-->|(?<!\S)\/\/[^\n]*|\/\*.*?\*\//gs,
};

let markup = demo.markup;
let apply;
/** The library reports a bad value once. It is shown until its element is edited again. */
let faults = [];
const tagOf = (element) => [...element.attributes].map(({ name, value }) => `${name}=${value}`).join();

/** The text area is clear; what shows is a coloured copy under it. */
function colour() {
  const text = new Text(`${editor.value}\n`);
  shown.replaceChildren(text);
  for (const [kind, pattern] of Object.entries(TOKENS)) {
    CSS.highlights.set(
      kind,
      new Highlight(
        ...[...text.data.matchAll(pattern)].map(
          ({ 0: token, index }) =>
            new StaticRange({ startContainer: text, startOffset: index, endContainer: text, endOffset: index + token.length }),
        ),
      ),
    );
  }
}

async function show() {
  editor.value = file.value ? await demo.files.get(file.value)() : markup;
  editor.readOnly = Boolean(file.value) || !apply;
  colour();
}

function edit(text) {
  markup = text;
  try {
    apply(markup);
    faults = faults.filter(({ target, tag }) => target.isConnected && tagOf(target) === tag);
    mistake.value = faults.at(-1)?.message ?? '';
  } catch (error) {
    mistake.value = error.message;
  }
}

frame.addEventListener('load', async () => {
  const page = frame.contentDocument;
  await page.defaultView.customElements.whenDefined('d3-scene');
  page.addEventListener('d3-error', (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    mistake.value = event.detail.message;
    faults.push({ target: event.target, tag: tagOf(event.target), message: mistake.value });
  });
  if (demo.markup) {
    apply = liveMarkup(page, demo.markup);
    edit(markup);
  }
  show();
  const scenes = [...page.querySelectorAll('d3-scene')];
  await Promise.allSettled(scenes.map((scene) => scene.whenRendered()));
  const lacking = [...new Set(scenes.flatMap((scene) => scene.unsupported))];
  const drawn = { webgpu: 'Drawn with WebGPU', webgl: 'Drawn with WebGL', none: 'Not drawn' }[scenes[0].renderer];
  document.querySelector('#renderer').textContent = `${drawn}${lacking.length ? `, without ${lacking.join(', ')}` : ''}.`;
});
editor.addEventListener('input', () => {
  colour();
  edit(editor.value);
});
reset.addEventListener('click', () => {
  if (apply) edit(demo.markup);
  show();
});
file.addEventListener('change', show);

file.append(...[...demo.files.keys()].map((name) => new Option(name)));
// React writes the scene of a demo that has no markup.
if (!demo.markup) {
  file.remove(0);
  file.value = `${demo.name}.jsx`;
}
document.title = frame.title = demo.title;
document.querySelector('#alone').href = frame.src = `${demo.name}/`;
show();
