import { expect } from 'chai';
import { rayThrough } from '../../src/camera/view.js';
import { createBillboard, createDecal, createLine, createText } from '../../src/create.js';
import { plane } from '../../src/geometry/primitives.js';
import { AFFINE } from '../../src/math/affine.js';
import { Picker } from '../../src/picking/picker.js';
import { Store } from '../../src/scene/store.js';
import { ROOT } from '../../src/scene/tree.js';
import '../support/fonts.js';
import { expectNear } from '../support/near.js';

/** From above, with ten pixels to a unit and the origin at 50 50. */
const VIEW = {
  ...{ eye: [0, 9, 0], right: [1, 0, 0], up: [0, 0, -1], forward: [0, -1, 0], orthographic: true, near: 0, far: 20 },
  ...{ window: { left: -5, right: 5, bottom: -5, top: 5 }, width: 100, height: 100 },
};

describe('content made with no element', () => {
  it('is picked where it is put, even when rows share it', () => {
    const store = new Store();
    const add = (content, position) => {
      const row = store.add(ROOT);
      store.setContent(row, content);
      store.local.set(position, row * AFFINE + 9);
      return row;
    };
    const floor = add(plane(), [0, 0, 0]);
    store.setSize(floor, [10, 1, 10], false);
    const square = createDecal([-1, -1, 1, -1, 1, 1, -1, 1]);
    const expected = [
      [add(square, [-3, 0, -3]), 20, 20],
      [add(square, [3, 0, -3]), 80, 20],
      [add(createLine([-4, 0, 0, 4, 0, 0]), [0, 1, 0]), 50, 50],
      [add(createBillboard(), [-3, 1, 3]), 24, 80],
      [add(createText('Pump', '10px TestMono'), [3, 1, 3]), 90, 80],
      [floor, 26, 80],
      [floor, 94, 80],
    ];
    store.update();
    for (const [row, x, y] of expected) {
      expect(Picker.of(store).cast(rayThrough(VIEW, x, y), VIEW, [x, y], false)[0].row, `${x} ${y}`).to.equal(row);
    }
  });

  it('lays out lines of text in a padded box', () => {
    const { width, height } = createText('abcde\nf', '20px TestMono', { padding: [1, 2, 3, 4] }).look;
    expectNear([width, height], [66, 52], 1);
  });
});
