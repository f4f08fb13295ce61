// After any edits, a scene draws and picks what a new scene with the same markup does.
// For a long run: VITE_EDIT_RUNS=300 npx wtr test/elements/edits.test.js
import { expect } from 'chai';
import fc from 'fast-check';
import { IMAGE, IN_COMPANY, markupOf, MODEL, OPAQUE_IMAGE, SAMPLES } from '../support/kinds.js';
import { collectErrors, countDifferent, fixture, pixelsOf } from '../support/scene.js';
import { declaredOn, sceneWith, TAGS, trialOf } from '../support/trials.js';

const RUNS = Number(import.meta.env.VITE_EDIT_RUNS ?? 3);
const SEED = Number(import.meta.env.VITE_EDIT_SEED ?? 1);
const FITTED = '<d3-scene no-antialias style="width:64px;height:64px"></d3-scene>';
const POSED = FITTED.replace('><', '><d3-camera position="3 6 14" target="0 0 0"></d3-camera><');
const HOST =
  '<div><template shadowrootmode="open" shadowrootserializable><d3-group scale="0.9"><slot></slot></d3-group></template></div>';
const ATTRIBUTES = {
  color: ['red', '#08f8', 'gold', 'currentColor'],
  opacity: ['0', '0.5'],
  scale: ['-1 1 1', '1.3', '0'],
  rotation: ['10 20 30', '-40 5 0'],
  ghost: ['', 'false'],
  explode: ['0.5'],
  value: ['1', '3'],
  hidden: [''],
  style: ['display: none', 'color: red'],
  map: [IMAGE, OPAQUE_IMAGE],
  unlit: ['', 'false'],
  'double-sided': [''],
  'pick-mode': ['none', 'parent'],
  'no-cull': [''],
  outline: ['blue', 'none'],
  edges: ['black', '#f008', 'none'],
  clip: ['1 0 0 0.2', '0 1 0 0.1, 0 0 1 0.3'],
  clamp: [''],
  'no-decals': [''],
  'no-shadow': [''],
  emissive: ['#400'],
  metalness: ['1'],
  occlude: ['none', 'anchor'],
  blend: ['add'],
  facing: ['axis', 'none'],
  order: ['-1'],
  size: ['1.2'],
  src: [IMAGE, OPAQUE_IMAGE, MODEL],
};

const index = fc.nat(1000);
const setting = fc.constantFrom(...Object.entries(ATTRIBUTES).flatMap(([name, values]) => values.map((value) => [name, value])));
const edits = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.tuple(fc.constant('add'), index, fc.constantFrom(...Object.keys({ ...SAMPLES, ...IN_COMPANY }), 'div', 'host')),
  },
  { weight: 4, arbitrary: fc.tuple(fc.constantFrom('append', 'before'), index, index) },
  { weight: 5, arbitrary: fc.tuple(fc.constant('set'), index, setting) },
  { weight: 2, arbitrary: fc.tuple(fc.constantFrom('unset', 'remove'), index, index) },
  { weight: 3, arbitrary: fc.tuple(fc.constantFrom('microtask', 'query', 'frame'), index) },
);

function parse(markup) {
  const template = document.createElement('template');
  template.setHTMLUnsafe(markup);
  return template.content.firstChild;
}

const holds = (ancestor, node) => !!node && (node === ancestor || holds(ancestor, node.parentNode ?? node.host));

async function apply(scenes, elements, [edit, first, second]) {
  const pick = (list, at) => list[at % list.length];
  const parents = [
    ...scenes,
    ...elements.flatMap((element) => [element, element.shadowRoot?.serializable ? element.shadowRoot : []]).flat(),
  ];
  const element = pick(elements, first);
  if (edit === 'add') {
    // No two things share a place, since the order of opaque things at one depth is not defined.
    const position = [1, 2, 3].map((axis) => 2.5 * Math.sin((elements.length + 1) * axis * 12.9898)).join(' ');
    const text = IN_COMPANY[second]?.(`a${elements.length}`);
    const added = parse(
      { div: '<div></div>', host: HOST }[second] ?? markupOf(text ? 'd3-group' : second, { position, ...(text && { text }) }),
    );
    added.id = `e${elements.push(added)}`;
    pick(first % 2 ? scenes : parents, first >> 1).append(added);
  } else if (edit === 'microtask') await Promise.resolve();
  else if (edit === 'query') pick(scenes, first).pick(32, 32);
  else if (edit === 'frame') await pick(scenes, first).whenRendered();
  else if (!element) return;
  else if (edit === 'set') element.setAttribute(...second);
  else if (edit === 'unset') element.removeAttribute(pick(Object.keys(ATTRIBUTES), second));
  else if (edit === 'remove') element.remove();
  else {
    const other = pick(edit === 'append' ? parents : elements, second);
    if (!holds(element, other)) other[edit](element);
  }
}

function picksOf(scene) {
  const hits = Array.from({ length: 64 }, (_, at) => scene.pick((at % 8) * 8 + 4.5, (at >> 3) * 8 + 4.5));
  return hits.map((hit) => hit && `${hit.element.id} ${hit.distance.toFixed(5)}`);
}

/** As the canvas holds them. Reading divides by alpha, which would magnify one step of rounding in a faint pixel. */
async function premultipliedOf(scene) {
  const { width, height, data } = await pixelsOf(scene);
  return { width, height, data: data.map((part, at) => (at % 4 === 3 ? part : Math.round((part * data[at | 3]) / 255))) };
}

/** Returns how many pixels show something. */
async function expectAsFresh(scene, message) {
  const fresh = parse(scene.cloneNode().outerHTML);
  scene.after(fresh);
  fresh.setHTMLUnsafe(scene.getHTML({ serializableShadowRoots: true }));
  // Each id is now in the page twice, and would lead the copy's gizmo to the other scene.
  for (const gizmo of fresh.querySelectorAll('d3-gizmo[for]')) gizmo.for = fresh.querySelector(`#${gizmo.for}`);
  await Promise.all([scene, fresh].map((each) => each.whenRendered()));
  // A camera keeps its view until content leaves it, so it is asked to go by what is there now.
  await Promise.all([scene, fresh].map((each) => each.camera.reset()));
  const [edited, expected] = await Promise.all([scene, fresh].map(premultipliedOf));
  // The automatic `near` and `far` come from the scene's bounds.
  const [own, wanted] = [scene, fresh].map((each) => [
    ...picksOf(each),
    ...each.camera.projectionMatrix.map((part) => part.toPrecision(7)),
  ]);
  fresh.remove();
  expect(own, message).to.deep.equal(wanted);
  expect(countDifferent(edited, expected), message).to.equal(0);
  return expected.data.filter((part, at) => at % 4 === 3 && part).length;
}

/** Scenes that once held many rows take other paths than small ones. */
async function crowd(scene) {
  const group = scene.appendChild(
    parse(`<d3-group>${'<d3-group></d3-group>'.repeat(2000)}<d3-box size="40"></d3-box></d3-group>`),
  );
  await scene.whenRendered();
  group.remove();
}

it('draws and picks after random edits as a fresh scene does', async function () {
  this.timeout(60_000 + RUNS * 20_000);
  let shown = 0;
  const errors = collectErrors();
  const holdsAfter = async (script) => {
    const page = fixture(POSED + FITTED);
    const scenes = [...page.children];
    const elements = [];
    await crowd(scenes[1]);
    for (const edit of script) {
      const waiting = apply(scenes, elements, edit);
      if (edit[0] === 'microtask' || edit[0] === 'frame') await waiting;
    }
    try {
      for (const scene of scenes) shown += await expectAsFresh(scene);
    } finally {
      page.remove();
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(edits, { minLength: 60, maxLength: 150, size: 'max' }), holdsAfter), {
    numRuns: RUNS,
    seed: SEED,
    endOnFailure: !import.meta.env.VITE_EDIT_RUNS,
  });
  expect(
    errors.filter((error) => !/repeats only|<d3-line>: occlude="anchor"|: src="data:|named parts/.test(error)),
  ).to.deep.equal([]);
  expect(shown).to.be.above(RUNS * 100);
});

/** These would hide every other edit, so they come and go between comparisons. */
const TOGGLED = ['hidden', 'style'];
/** Values that leave the picture still. */
const STILL = { flow: '1e-9px', fps: '1e-9' };
const BATCH = 7;

// A view holds nothing of its own.
for (const tag of TAGS.filter((each) => each !== 'd3-view')) {
  it(`draws <${tag}> as a fresh one after each attribute is written, in a seeded order`, async () => {
    collectErrors();
    const scene = fixture(sceneWith(tag, tag === 'd3-model' ? { paused: '' } : {})).firstChild;
    const subject = scene.parentNode.querySelector('#subject');
    if (tag !== 'd3-camera')
      subject.insertAdjacentHTML('beforeend', '<d3-box position="-0.9 -0.7 0.6" size="0.6" unlit></d3-box>');
    // Half the tags are seen through the automatic fit.
    if (tag !== 'd3-camera' && (TAGS.indexOf(tag) + SEED) % 2) scene.firstChild.remove();
    await crowd(scene);
    const names = declaredOn(tag).flatMap(({ attribute }) =>
      TOGGLED.includes(attribute) || attribute === 'paused' ? [] : attribute,
    );
    const [order] = fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), { seed: SEED, numRuns: 1 });
    const original = new Map(names.map((name) => [name, subject.getAttribute(name)]));
    for (let start = 0; start < order.length + BATCH; start += BATCH) {
      for (const name of order.slice(Math.max(start - BATCH, 0), start)) {
        if (original.get(name) === null) subject.removeAttribute(name);
        else subject.setAttribute(name, original.get(name));
      }
      const batch = order.slice(start, start + BATCH);
      // One commit for each, so that no write covers for another's missing dirty group.
      for (const name of batch) {
        scene.pick(32, 32);
        subject.setAttribute(name, STILL[name] ?? trialOf(tag, name).value);
      }
      await expectAsFresh(scene, `after ${order.slice(0, start + BATCH)}`);
      const toggled = TOGGLED[start % 2];
      if (subject === scene) continue;
      const before = await premultipliedOf(scene);
      subject.setAttribute(toggled, trialOf(tag, toggled).value);
      await scene.whenRendered();
      subject.removeAttribute(toggled);
      await scene.whenRendered();
      await scene.camera.reset();
      expect(countDifferent(await premultipliedOf(scene), before), `after ${batch} and ${toggled}`).to.equal(0);
    }
  });
}
