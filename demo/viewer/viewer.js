import 'd3-scene-elements';
import { valve } from './valve.js';

const [camera, cut, model, list, status, settings] = ['camera', 'cut', 'model', 'parts', 'status', 'settings'].map((id) =>
  document.getElementById(id),
);
const { files, up, axis, section, edges, clip } = settings.elements;
const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

let bounds;
let selected;

function open(source) {
  status.textContent = '';
  selected = bounds = undefined;
  model.replaceChildren();
  list.replaceChildren();
  Object.assign(model, { animation: null, src: source });
}

/** A `<d3-part>` is made only for the parts that are touched, so that a large assembly stays light. */
const partNamed = (name) =>
  [...model.children].find((part) => part.name === name) ?? model.appendChild(create('d3-part', { name }));

function select(name) {
  if (selected) partNamed(selected).outline = null;
  selected = name === selected ? undefined : name;
  if (selected) partNamed(selected).outline = 'darkorange';
  for (const button of list.querySelectorAll('button')) {
    button.ariaPressed = button.value === selected;
    if (button.value === selected) button.scrollIntoView({ block: 'nearest' });
  }
}

function listParts() {
  for (const name of model.parts) {
    list.appendChild(create('li')).append(
      create('input', {
        type: 'checkbox',
        checked: true,
        ariaLabel: `Show ${name}`,
        onchange() {
          partNamed(name).hidden = !this.checked;
        },
      }),
      create('button', {
        textContent: name,
        value: name,
        title: name,
        ariaPressed: false,
        onclick: () => select(name),
        ondblclick: () => camera.fit(partNamed(name), { duration: 400 }),
      }),
    );
  }
}

function slice() {
  const normal = ['X', 'Y', 'Z'].map((name) => Number(name === axis.value));
  const [low, high] = [bounds?.min, bounds?.max].map((corner) => corner?.[axis.selectedIndex]);
  cut.clip = bounds && section.value < 1 ? [...normal, low + (high - low) * section.value] : null;
}

function stand() {
  model.rotation = up.value === 'Z' ? [-90, 0, 0] : null;
  bounds = model.getBounds();
  slice();
  camera.lookFrom('iso');
  camera.fit();
}

model.addEventListener('d3-load', () => {
  listParts();
  clip.replaceChildren(new Option('None', ''), ...model.animations.map((name) => new Option(name)));
  clip.parentElement.hidden = !model.animations.length;
  stand();
});
model.addEventListener('d3-error', (event) => {
  event.preventDefault();
  status.append(`${event.detail.message}\n`);
});
model.addEventListener('click', (event) => select(event.hit.part));
files.onchange = () => files.files.length && open([...files.files]);
up.onchange = stand;
axis.onchange = section.oninput = slice;
edges.onchange = () => {
  model.edges = edges.checked ? '#1d2330' : null;
};
clip.onchange = () => {
  model.animation = clip.value;
};

async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, found] = [entry.createReader(), []];
  // A folder is listed in batches.
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length;)
    found.push(...batch);
  return (await Promise.all(found.map(filesIn))).flat();
}

addEventListener('dragover', (event) => {
  event.preventDefault();
  document.body.classList.add('dropping');
});
addEventListener('dragleave', () => document.body.classList.remove('dropping'));
addEventListener('drop', async (event) => {
  event.preventDefault();
  document.body.classList.remove('dropping');
  const items = [...event.dataTransfer.items].filter((item) => item.kind === 'file');
  const dropped = items.map((item) =>
    item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile(),
  );
  if (items.length) open((await Promise.all(dropped)).flat());
});

open(valve);
