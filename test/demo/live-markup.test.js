import { expect } from 'chai';
import fc from 'fast-check';
import { liveMarkup } from '../../demo/gallery/live-markup.js';
import { collectErrors, fixture } from '../support/scene.js';

const MARKUP = `<d3-scene hidden="">
  <d3-box color="red"></d3-box>
  <d3-group id="filled"><d3-cone></d3-cone></d3-group>
  <d3-box color="blue"><d3-text>Name</d3-text></d3-box>
</d3-scene>`;

function start() {
  const container = fixture(MARKUP);
  return { container, apply: liveMarkup(document, MARKUP), elements: () => [...container.querySelectorAll('*')] };
}

describe("the gallery's live markup", () => {
  it('changes only what was edited', () => {
    const { container, apply, elements } = start();
    const added = container.querySelector('#filled').appendChild(document.createElement('d3-sphere'));
    const [, red, group, , , blue] = elements();
    blue.setAttribute('size', '3');
    apply(MARKUP.replace('<d3-box color="red"></d3-box>', '').replace('blue', 'teal').replace('<d3-cone></d3-cone>', ''));
    expect(blue.outerHTML).to.equal('<d3-box color="teal" size="3"><d3-text>Name</d3-text></d3-box>');
    expect([red, blue].filter((box) => box.isConnected)).to.have.members([blue]);
    expect([...group.children]).to.have.members([added]);
  });

  it('keeps an element with an id that moves to another parent', () => {
    const { container, apply } = start();
    const group = container.querySelector('#filled');
    apply(MARKUP.replace(/<d3-group.*group>/, '<d3-group>$&</d3-group>'));
    expect(container.querySelector('d3-group > #filled')).to.equal(group);
  });

  it('names a typing mistake and changes nothing', () => {
    const { container, apply } = start();
    expect(() => apply(MARKUP.replace('"red"', '"red'))).to.throw('Line 2: <d3-box> lacks a quote');
    expect(() => apply(MARKUP.replace('></d3-cone>', '/>'))).to.throw('Line 3: <d3-cone> is not closed.');
    expect(() => apply(MARKUP.replace('</d3-cone>', '</d3-con>'))).to.throw('Line 3: </d3-con> closes nothing.');
    expect(() => apply(MARKUP.replaceAll('d3-cone', 'd3-con'))).to.throw('There is no <d3-con>.');
    expect(() => apply('')).to.throw('Keep 1 <d3-scene>');
    expect(container.innerHTML).to.equal(MARKUP);
  });

  it('returns to the very same elements after any edits', () => {
    collectErrors();
    const { container, apply, elements } = start();
    const [before, copy] = [elements(), container.cloneNode(true)];
    const pieces = MARKUP.match(/<(d3-box|d3-group|d3-cone).*?<\/\1>|\w+="\w+"|<[^>]*>|\s+|\w+/g);
    const edit = fc.tuple(fc.constantFrom(...pieces), fc.constantFrom('', '"', '<', '<b>', '$&$&', '<p>$&</p>', ...pieces));
    fc.assert(
      fc.property(fc.array(fc.array(edit, { maxLength: 3 }), { maxLength: 4 }), (versions) => {
        for (const edits of versions) {
          try {
            apply(edits.reduce((text, [from, to]) => text.replace(from, to), MARKUP));
          } catch (error) {
            expect(error).to.be.instanceOf(SyntaxError);
          }
        }
        apply(MARKUP);
        expect(container.isEqualNode(copy), container.innerHTML).to.equal(true);
        expect(elements()).to.have.ordered.members(before);
      }),
      { numRuns: 200 },
    );
  });
});
