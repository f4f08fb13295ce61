import { expect } from 'chai';
import { D3Group, D3Shape, kinds } from 'd3-scene-elements';
import { collectErrors, fixture } from '../support/scene.js';

class Wedge extends D3Shape {
  static attributes = { sideLength: { kind: kinds.positive, initial: 2 } };
  reads = 0;

  geometry() {
    this.reads++;
    return { positions: [0, 0, 0, this.sideLength, 0, 0, 0, this.rise ?? 1, 0] };
  }
}
class TallWedge extends Wedge {
  static attributes = { rise: { kind: kinds.number, initial: 5 } };
}
// The subclass comes first, so that it has to take in its parent's table too.
customElements.define('tall-wedge', TallWedge);
customElements.define('own-wedge', Wedge);
customElements.define(
  'own-row',
  class extends D3Group {
    static attributes = { boxes: { kind: kinds.count, initial: 1 } };

    build() {
      this.innerHTML = Array.from({ length: this.boxes }, (_, x) => `<d3-box position="${x} 0 0"></d3-box>`).join('');
    }
  },
);

const inScene = (markup) => fixture(`<d3-scene hidden>${markup}</d3-scene>`).firstChild.firstChild;

describe("a page's own attributes", () => {
  it('are properties, and have the geometry read once for each batch of changes', () => {
    const wedge = inScene('<own-wedge side-length="3"></own-wedge>');
    expect([wedge.sideLength, wedge.getBounds().max[0], wedge.reads]).to.deep.equal([3, 3, 1]);
    wedge.sideLength = '4';
    wedge.setAttribute('side-length', '6');
    expect([wedge.getBounds().max[0], wedge.reads]).to.deep.equal([6, 2]);
    wedge.position = '1 0 0';
    expect([wedge.getBounds().max[0], wedge.reads]).to.deep.equal([7, 2]);
    expect('rise' in wedge).to.equal(false);
  });

  it('are inherited by a subclass', () => {
    expect(inScene('<tall-wedge side-length="3"></tall-wedge>').getBounds().max).to.deep.equal([3, 5, 0]);
  });

  it('report a bad value, and use the default', async () => {
    const errors = collectErrors();
    expect(inScene('<own-wedge side-length="-1"></own-wedge>').getBounds().max[0]).to.equal(2);
    await null;
    expect(errors).to.deep.equal(['<own-wedge>: side-length="-1": expected a number above 0']);
  });

  it('have a group build its children', () => {
    const row = inScene('<own-row boxes="3"></own-row>');
    expect(row.getBounds().max[0]).to.equal(2.5);
    row.boxes = 2;
    expect(row.getBounds().max[0]).to.equal(1.5);
  });

  it('take variables, which geometry() and build() read filled in', () => {
    const wedge = inScene('<own-wedge side-length="var(--side)" style="--side: 3"></own-wedge>');
    expect([wedge.getBounds().max[0], wedge.sideLength]).to.deep.equal([3, 'var(--side)']);
    wedge.style.setProperty('--side', 5);
    expect(wedge.getBounds().max[0]).to.equal(5);
    expect(inScene('<own-row boxes="var(--boxes, 3)"></own-row>').getBounds().max[0]).to.equal(2.5);
  });

  it('are refused without a kind', () => {
    class Bad extends D3Shape {
      static attributes = { teeth: 12 };
    }
    expect(() => customElements.define('own-bad', Bad)).to.throw('Bad.attributes.teeth: expected { kind }');
  });
});
