import { expect } from 'chai';
import fc from 'fast-check';
import { fixture } from '../support/scene.js';

const SCENE = '<d3-scene hidden><d3-group><d3-box></d3-box></d3-group><div><d3-box></d3-box></div></d3-scene>';

function expectDocumentOrder(scene) {
  const order = scene.sceneHost.flush().order.byRow();
  const numbers = [...scene.querySelectorAll('d3-box, d3-group')].map((node) => order[node.storeRow]);
  expect(numbers.filter((number, at) => !(number > (numbers[at - 1] ?? 0) && number < 2 ** 31))).to.deep.equal([]);
}

it('numbers rows in document order after any edits', () => {
  const index = fc.nat(1000);
  const verb = fc.constantFrom('append', 'prepend', 'before', 'after', 'remove', 'check');
  const edit = fc.tuple(verb, fc.oneof(index, fc.constantFrom('d3-box', 'd3-group', 'div')), index);
  fc.assert(
    fc.property(fc.array(edit, { minLength: 40, maxLength: 120 }), (edits) => {
      const scene = fixture(SCENE).firstChild;
      for (const [verb, which, where] of edits) {
        const all = [...scene.querySelectorAll('*')];
        const element = typeof which === 'string' ? document.createElement(which) : all[which % all.length];
        const other = all[where % all.length];
        if (verb === 'check') expectDocumentOrder(scene);
        else if (other && !element.contains(other)) (verb === 'remove' ? element : other)[verb](element);
      }
      expectDocumentOrder(scene);
      scene.remove();
    }),
    { numRuns: 30 },
  );
});

for (const verb of ['append', 'prepend']) {
  it(`seldom walks the whole scene for one ${verb} after another`, () => {
    const scene = fixture(SCENE).firstChild;
    const rowOrder = scene.sceneHost.store.order.source;
    const numberAll = rowOrder.numberAll.bind(rowOrder);
    let walks = 0;
    rowOrder.numberAll = (order) => numberAll(order, walks++);
    for (let count = 0; count < 600; count++) {
      scene.firstElementChild[verb](document.createElement('d3-box'));
      expectDocumentOrder(scene);
    }
    expect(walks).to.be.within(1, 4);
  });
}
