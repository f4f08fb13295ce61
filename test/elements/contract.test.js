// What every declared attribute of every tag promises.
import { expect } from 'chai';
import { nextFrame, screenshot } from '../support/browser.js';
import { collectErrors, fixture, pixelsOf } from '../support/scene.js';
import { declaredOn, sceneWith, TAGS, trialOf } from '../support/trials.js';

const CANDIDATES = [
  '0.25',
  '2',
  '3px',
  '2 3',
  '1 2 3',
  '1 2 3 4',
  '-1 1 -1 1',
  '1 0 0 0 0 1 0 0 0 0 1 0 4 5 6 1',
  '0 0 0 1 1 1',
  '1 0 0 2',
  'teal',
  'teal red',
  '',
  'M0 0L1 1',
  'top',
  '12px serif',
  'hatch',
  'underline',
  'outline',
  'rotate',
  'xz',
  'data:,',
];
const BAD = [NaN, 'no such', '1 2 3 4 5', -1, { toString: () => '{' }];

const plain = (value) => (ArrayBuffer.isView(value) ? [...value] : value);

function tryRead({ read }, value) {
  try {
    return read(value);
  } catch {
    return undefined;
  }
}

const picture = async (scene) => (await pixelsOf(scene)).data.join();
const pageAround = async (scene) => scene.whenRendered().then(async () => (await screenshot(scene)).data.join());

async function advanced(scene, seconds = 1) {
  await scene.whenRendered();
  scene.lastChild.advance(seconds);
  return picture(scene);
}

async function keepsDrawing(scene) {
  await scene.whenRendered();
  const { frames } = scene.stats;
  for (let frame = 0; frame < 3; frame++) await nextFrame();
  return scene.stats.frames > frames + 1;
}

/** Sends an event to the middle of the canvas, and returns it. */
function sendTo(scene, Class, type, init) {
  const { x, y } = scene.getBoundingClientRect();
  const event = new Class(type, { clientX: x + 32, clientY: y + 32, bubbles: true, cancelable: true, ...init });
  scene.shadowRoot.querySelector('canvas').dispatchEvent(event);
  return event;
}

/** Measures from the middle of the canvas, by the keyboard. */
async function measured(scene) {
  await scene.whenRendered();
  for (const key of ['Escape', 'Enter', 'Enter', 'ArrowLeft', 'ArrowLeft', 'Enter'])
    sendTo(scene, KeyboardEvent, 'keydown', { key, composed: true });
  return picture(scene);
}

/** Where an arrow key takes a gizmo's target. */
async function nudged(scene) {
  const target = scene.querySelector('#held');
  Object.assign(target, { position: null, rotation: '20 30 0' });
  await scene.whenRendered();
  sendTo(scene, KeyboardEvent, 'keydown', { key: 'ArrowUp', composed: true });
  return `${target.worldMatrix}`;
}

const hovering = (read) => (scene) => (sendTo(scene, PointerEvent, 'pointermove'), read(scene));

/** Where an attribute shows, if that is not in a still picture. */
const EFFECTS = {
  'pick-mode': (scene) => !!scene.pick(32, 32),
  'no-cull': (scene) => scene.whenRendered().then(() => scene.stats.culled),
  detail: (scene) => scene.frameLoop.request(0).detail,
  label: (scene) => scene.whenRendered().then(() => scene.shadowRoot.querySelector('canvas').outerHTML),
  cursor: hovering((scene) => scene.shadowRoot.querySelector('canvas').style.cursor),
  highlight: hovering(picture),
  attribution: pageAround,
  'no-hover': hovering((scene) => !!scene.hoveredShape),
  controls: (scene) => sendTo(scene, WheelEvent, 'wheel', { deltaY: 1, ctrlKey: true }).defaultPrevented,
  wheel: (scene) => sendTo(scene, WheelEvent, 'wheel', { deltaY: 1 }).defaultPrevented,
  flow: keepsDrawing,
  fps: keepsDrawing,
  paused: keepsDrawing,
  space: (scene) => ((scene.lastChild.position = [scene.lastChild.position[0] + 0.5, 0, 0]), advanced(scene, 0.1)),
};

/** Each tag draws these in its own way, though they are declared once. */
const ON_EVERY_TAG = ['position', 'hidden', 'color', 'opacity'];
const WITHOUT_EFFECT = {
  'd3-legend': ['position'],
  'd3-view-cube': ['position', 'color', 'opacity'],
  'd3-measure': ['position'],
  'd3-gizmo': ['position', 'color', 'opacity'],
  'd3-camera': ON_EVERY_TAG.slice(1),
  'd3-light': ['opacity'],
  'd3-html': ['color'],
  'd3-heatmap': ['color'],
};
const REQUIRED = ['type', 'seed', 'name'];
const tried = new Set();

for (const tag of TAGS) {
  describe(`<${tag}>`, () => {
    const declared = declaredOn(tag).filter(({ native }) => !native);

    it('reads the same through attribute and property, and returns to its default', () => {
      for (const { name, attribute, kind, doc } of declared) {
        const element = document.createElement(tag);
        const initial = plain(element[name]);
        const isNews = (text) => ![undefined, JSON.stringify(initial)].includes(JSON.stringify(plain(tryRead(kind, text))));
        const text = [...(kind.keywords ?? []), ...CANDIDATES].filter((candidate) => candidate || kind.readsEmpty).find(isNews);
        expect([name, typeof text, doc.at(-1)]).to.deep.equal([name, 'string', '.']);
        element.setAttribute(attribute, text);
        const written = element[name];
        expect(plain(written), name).to.not.deep.equal(initial);
        if (Array.isArray(written)) expect(written, name).to.be.frozen;
        const resets = [
          () => element.removeAttribute(attribute),
          () => element.removeAttribute(attribute),
          () => (element[name] = null),
          () => (element[name] = false),
        ];
        for (const [index, reset] of resets.entries()) {
          element[name] = index % 2 ? text : written;
          expect(plain(element[name]), name).to.deep.equal(plain(written));
          reset();
          expect(plain(element[name]), name).to.deep.equal(initial);
        }
      }
    });

    it('shows each attribute that is written', async () => {
      const unseen = [];
      for (const each of declaredOn(tag)) {
        const { attribute } = each;
        if (tried.has(each) && (!ON_EVERY_TAG.includes(attribute) || WITHOUT_EFFECT[tag]?.includes(attribute))) continue;
        tried.add(each);
        const { value, others, beside } = trialOf(tag, attribute);
        const look =
          (tag === 'd3-view' && attribute === 'for' ? (view) => !!view.pick(32, 32) : undefined) ??
          { 'd3-colormap': picture, 'd3-gizmo': nudged }[tag] ??
          EFFECTS[attribute] ??
          { 'd3-html': pageAround, 'd3-particles': advanced, 'd3-measure': measured }[tag] ??
          picture;
        const markup = sceneWith(tag, REQUIRED.includes(attribute) ? others : { ...others, [attribute]: null }, beside);
        // Particles change as their clock moves on, so they are compared with a twin that is left alone.
        const page = fixture(markup.repeat(tag === 'd3-particles' ? 2 : 1));
        const [scene, twin] = page.children;
        if (twin && attribute !== 'paused') expect((await advanced(scene)) === (await advanced(twin)), attribute).to.equal(true);
        const before = await look(twin ?? scene);
        page.querySelector('#subject').setAttribute(attribute, value);
        if (before === (await look(scene))) unseen.push(attribute);
        page.remove();
      }
      expect(unseen).to.deep.equal([]);
    });

    it('answers a bad value with its default and one error', async () => {
      const errors = collectErrors();
      const element = document.createElement(tag);
      fixture().append(tag === 'd3-scene' ? element : Object.assign(document.createElement('d3-scene'), { hidden: true }));
      if (tag !== 'd3-scene') document.querySelector('d3-scene').append(element);
      if (tag === 'd3-part') element.parentNode.appendChild(document.createElement('d3-model')).append(element);
      await nextFrame();
      for (const { name, attribute, kind } of declared) {
        const bad = BAD.find((value) => tryRead(kind, value) === undefined);
        if (bad === undefined) continue;
        const initial = plain(element[name]);
        errors.length = 0;
        element[name] = bad;
        await Promise.resolve();
        expect(plain(element[name]), name).to.deep.equal(initial);
        expect(errors, name).to.have.length(1);
        expect(errors[0]).to.contain(`<${tag}>: ${attribute}=`);
      }
    });
  });
}
