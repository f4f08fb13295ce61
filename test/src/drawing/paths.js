// Seeded path data, shared by the tests that compare with the browser's own SVG.
import fc from 'fast-check';

const ARGUMENTS = { M: 'pp', L: 'pp', H: 'p', V: 'p', C: 'pppppp', S: 'pppp', Q: 'pppp', T: 'pp', A: 'rraffpp', Z: '' };

/** Paths of these commands, with coordinates up to `reach`. */
export function paths(commands, reach, maxLength = 6) {
  const scaled = (min, max) => fc.noBias(fc.integer({ min, max })).map((value) => (value * reach) / 1000);
  const kinds = { p: scaled(-1000, 1000), r: scaled(100, 900), a: fc.integer({ min: -180, max: 180 }), f: fc.constantFrom(0, 1) };
  const command = (letter) =>
    fc.tuple(...[...ARGUMENTS[letter.toUpperCase()]].map((kind) => kinds[kind])).map((all) => letter + all.join(' '));
  const rest = fc.array(fc.oneof(...[...commands].map(command)), { minLength: 3, maxLength });
  return fc.tuple(command('M'), rest).map((parts) => parts.flat().join(' '));
}
