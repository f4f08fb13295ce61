import { expect } from 'chai';

/** Numbers, or lists of them, of one length. */
export function expectNear(actual, expected, tolerance = 1e-9, message = '') {
  const [found, wanted] = [[actual].flat(), [expected].flat()];
  const near = found.length === wanted.length && found.every((value, at) => Math.abs(value - wanted[at]) <= tolerance);
  expect(near, `${message} [${found}] is within ${tolerance} of [${wanted}]`).to.equal(true);
}
