// After any edits, a scene draws and picks what a new scene with the same markup does.
// For a long run: VITE_EDIT_RUNS=300 npx wtr test/elements/edits.test.js
import { expect } from 'chai';
import fc from 'fast-check';
import { IMAGE, markupOf, OPAQUE_IMAGE, SAMPLES } from '../support/kinds.js';
import { collectErrors, countDifferent, fixture, pixelsOf } from '../support/scene.js';

const RUNS = Number(import.meta.env.VITE_EDIT_RUNS ?? 3);
const SCENE = `<d3-scene no-antialias style="width:64px;height:64px"><d3-camera position="3 6 14" target="0 0 0"></d3-camera></d3-scene>`;
const HOST =
  '<div><template shadowrootmode="open" shadowrootserializable><d3-group scale="0.9"><slot></slot></d3-group></template></div>';
const ATTRIBUTES = {
  color: ['red', '#08f8', 'gold', 'currentColor'],
  opacity: ['0', '0.5'],
  scale: ['-1 1 1', '1.3', '0'],
  rotation: ['10 20 30', '-40 5 0'],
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
};

const index = fc.nat(1000);
const setting = fc.constantFrom(...Object.entries(ATTRIBUTES).flatMap(([name, values]) => values.map((value) => [name, value])));
const edits = fc.oneof(
  { weight: 6, arbitrary: fc.tuple(fc.constant('add'), index, fc.constantFrom(...Object.keys(SAMPLES), 'div', 'host')) },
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
    const added = parse({ div: '<div></div>', host: HOST }[second] ?? markupOf(second, { position }));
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

it('draws and picks after random edits as a fresh scene does', async function () {
  this.timeout(60_000 + RUNS * 20_000);
  let shown = 0;
  const errors = collectErrors();
  const holdsAfter = async (script) => {
    const page = fixture(SCENE + SCENE);
    const scenes = [...page.children];
    const elements = [];
    for (const edit of script) {
      const waiting = apply(scenes, elements, edit);
      if (edit[0] === 'microtask' || edit[0] === 'frame') await waiting;
    }
    try {
      for (const scene of scenes) {
        const fresh = page.appendChild(parse(SCENE));
        fresh.setHTMLUnsafe(scene.getHTML({ serializableShadowRoots: true }));
        const [edited, expected] = await Promise.all([pixelsOf(scene), pixelsOf(fresh)]);
        expect(picksOf(scene)).to.deep.equal(picksOf(fresh));
        expect(countDifferent(edited, expected)).to.equal(0);
        shown += expected.count(([, , , alpha]) => alpha > 0);
      }
    } finally {
      page.remove();
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(edits, { maxLength: 150, size: 'max' }), holdsAfter), {
    numRuns: RUNS,
    seed: Number(import.meta.env.VITE_EDIT_SEED ?? 1),
  });
  expect(errors.filter((error) => !/repeats only|<d3-line>: occlude="anchor"/.test(error))).to.deep.equal([]);
  expect(shown).to.be.above(RUNS * 100);
});
