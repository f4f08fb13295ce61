// Whatever is written to an attribute, it is a value or one clear error, and the rest of the scene draws.
// For a long run: VITE_FUZZ_RUNS=40 npx wtr test/elements/fuzz.test.js
import { expect } from 'chai';
import fc from 'fast-check';
import { readRadiance } from '../../src/lights/radiance.js';
import { datum } from '../../src/values/data-lists.js';
import { markupOf, SAMPLES } from '../support/kinds.js';
import { bytesOf, concat } from '../support/models.js';
import { collectErrors, mount } from '../support/scene.js';

const RUNS = Number(import.meta.env.VITE_FUZZ_RUNS ?? 1);
/** How the engine words a mistake of ours. */
const ACCIDENT =
  /undefined|is not a function|not iterable|cannot read|cannot convert|invalid (typed )?array|call stack|failed to execute/i;

const NUMBERS = ['0', '-0', '1', '-1', '2', '3', '0.5', '360', '1e-7', '1e-320', '1e9', '1e38', '-1e308', '1e999'];
const WORDS = [
  'px',
  '%',
  'deg',
  'rad',
  '..',
  '.',
  '-',
  'e',
  ',',
  ';',
  '[',
  ']',
  '(',
  ')',
  '"',
  '\n',
  '\0',
  '\ufeff',
  '\ud800',
  '#',
  '#f00',
  'red',
  'rgb(',
  'var(--x)',
  'none',
  'NaN',
  'top',
  'M',
  'L',
  'A',
  'z',
  'ff',
  '__proto__',
  'constructor',
  'inherit',
  '12px serif',
];
const number = fc.constantFrom(...NUMBERS);
const numbers = fc.constantFrom(1, 1, 2, 3, 3, 4, 6, 12).chain((size) => fc.array(number, { minLength: size, maxLength: size }));
const anyValue = fc.oneof(
  numbers.map((list) => list.join(' ')),
  numbers.map((list) => Float64Array.from(list)),
  fc.array(fc.constantFrom(...NUMBERS, ...WORDS, ' ', ' '), { maxLength: 8 }).map((list) => list.join('')),
  fc.anything({
    maxDepth: 2,
    withTypedArray: true,
    withBigInt: true,
    withMap: true,
    withNullPrototype: true,
    withSparseArray: true,
  }),
);

const declaredOn = (tag) => Object.values(customElements.get(tag).declarations.byName).filter(({ native }) => !native);
const numbersIn = (value) =>
  typeof value === 'number' ? [value] : typeof value === 'object' ? Object.values(value ?? {}).flatMap(numbersIn) : [];

/** In data, NaN is a gap. */
const takesGaps = (kind) => kind.input === 'DataInput' || kind === datum;

it('every kind of value reads anything as finite numbers or, in data, gaps, or refuses it', () => {
  const tags = ['d3-scene', 'd3-camera', ...Object.keys(SAMPLES)];
  const kinds = new Map(tags.flatMap(declaredOn).map(({ kind, name }) => [kind, name]));
  const faults = new Map();
  for (const value of fc.sample(anyValue, 500 * RUNS).filter((value) => value != null)) {
    for (const [kind, name] of kinds) {
      try {
        const isSound = (number) => Number.isFinite(number) || (Number.isNaN(number) && takesGaps(kind));
        if (!numbersIn(kind.read(value)).every(isSound)) throw new Error('it is not finite');
      } catch (error) {
        if (!/limit|expected/.test(error.message)) faults.set(name, `${fc.stringify(value)}: ${error.message}`);
      }
    }
  }
  expect(kinds.size).to.be.above(50);
  expect([...faults].join('\n')).to.equal('');
});

it('every element takes the extremes of its numbers, and still answers queries', async function () {
  this.timeout(60_000 + RUNS * 10_000);
  const errors = collectErrors();
  const scene = await mount('<d3-box id="kept" position="0 -9 0"></d3-box>', {
    width: 16,
    height: 16,
    attributes: 'no-antialias',
  });
  const faults = [];
  for (const tag of Object.keys(SAMPLES)) {
    const measured = declaredOn(tag).filter(({ kind }) => !/image|color|keyword|boolean|text|model/.test(kind.type));
    const write = fc
      .tuple(fc.constantFrom(...measured), fc.array(numbers, { minLength: 9, maxLength: 9 }))
      .map(([{ attribute, kind }, lists]) => [
        attribute,
        lists.map((list) => list.join(' ')).find((text) => kind.read(text)) ?? '0',
      ]);
    for (const writes of fc.sample(fc.array(write, { minLength: 4, maxLength: 4 }), 2 * RUNS)) {
      scene.insertAdjacentHTML('beforeend', markupOf(tag, Object.fromEntries(writes)));
      await scene.whenRendered();
      const { element } = scene.pick({ origin: [0, -9, 0.6], direction: [0, 0, -1] }) ?? {};
      scene.pickRegion({ x: 0, y: 0, width: 16, height: 16 });
      const problems = errors.splice(0).filter((error) => ACCIDENT.test(error));
      if (!element) problems.push('the other shape is not picked');
      if (!scene.camera.viewMatrix.every(Number.isFinite)) problems.push('the camera is lost');
      if (problems.length) faults.push(`${tag} ${writes.join('; ')}: ${problems}`);
      scene.lastChild.remove();
    }
  }
  expect(faults.join('\n')).to.equal('');
});

it('a damaged Radiance file is an image or a clear error', async () => {
  const row = [2, 2, 0, 8, ...[90, 60, 30, 129].flatMap((part) => [136, part])];
  const file = concat(bytesOf('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n'), Uint8Array.from([...row, ...row]));
  const changes = fc.array(fc.tuple(fc.nat(file.length - 1), fc.nat(255)), { maxLength: 3 });
  let read = 0;
  const holds = async (changed, cut) => {
    const bytes = Object.assign(file.slice(), Object.fromEntries(changed)).subarray(0, file.length - cut);
    const image = await readRadiance(bytes, () => {}).catch(
      (error) => void expect(error.message).to.match(/^(it is cut short|its header)/),
    );
    if (image) expect(image.texels).to.have.length(image.width * image.height, ++read);
  };
  await fc.assert(fc.asyncProperty(changes, fc.oneof(fc.constant(0), fc.nat(file.length)), holds), { numRuns: 200 * RUNS });
  expect(read).to.be.above(10);
});
