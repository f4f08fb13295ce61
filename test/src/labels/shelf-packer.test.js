import { expect } from 'chai';
import fc from 'fast-check';
import { ShelfPacker } from '../../../src/labels/shelf-packer.js';

describe('ShelfPacker', () => {
  it('keeps spots apart and inside, and is whole again once all are given back', () => {
    const side = fc.integer({ min: 1, max: 60 });
    fc.assert(
      fc.property(fc.array(fc.oneof(fc.tuple(side, side), fc.nat()), { maxLength: 120, size: 'max' }), (moves) => {
        const shelves = Object.assign(new ShelfPacker(), { width: 200, height: 200 });
        const held = [];
        for (const move of moves) {
          if (!move.length) held.splice(move % (held.length || 1), 1).forEach((spot) => shelves.free(spot));
          const spot = move.length && shelves.allocate(...move);
          if (!spot) continue;
          const { x, y, width, height } = spot;
          expect(Math.min(x, y, 200 - x - width, 200 - y - height)).to.be.at.least(0);
          expect(
            held.some(
              (other) => x < other.x + other.width && other.x < x + width && y < other.y + other.height && other.y < y + height,
            ),
          ).to.equal(false);
          held.push(spot);
        }
        held.forEach((spot) => shelves.free(spot));
        expect(shelves.allocate(200, 200)).to.include({ x: 0, y: 0 });
      }),
    );
  });
});
