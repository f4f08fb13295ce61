import { expect } from 'chai';
import fc from 'fast-check';
import { fixture } from '../support/scene.js';

it('finds how far thousands of boxes reach in any direction', () => {
  const triple = (most) => fc.tuple(...[0, 1, 2].map(() => fc.integer({ min: -most, max: most })));
  const places = fc.sample(triple(500), { numRuns: 3000, unbiased: true });
  const boxes = places.map((place) => `<d3-box size="2" position="${place}"></d3-box>`);
  const reach = fixture(`<d3-scene hidden>${boxes.join('')}</d3-scene>`)
    .firstChild.sceneHost.flush()
    .reach();
  fc.assert(
    fc.property(triple(9), (way) => {
      const reaches = places.map((place) => way.reduce((sum, part, axis) => sum + part * place[axis] + Math.abs(part), 0));
      expect(reach(...way)).to.be.closeTo(Math.max(...reaches), 1e-6);
    }),
  );
});
