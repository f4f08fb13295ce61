// What every declared attribute of every tag promises.
import { expect } from 'chai';
import * as library from 'd3-scene-elements';
import { nextFrame } from '../support/browser.js';
import { collectErrors, fixture } from '../support/scene.js';

const CANDIDATES = [
  '0.25',
  '2',
  '3px',
  '2 3',
  '1 2 3',
  '1 2 3 4',
  '-1 1 -1 1',
  '1 0 0 0 0 1 0 0 0 0 1 0 4 5 6 1',
  '0 0 0 1 1 1',
  '1 0 0 2',
  'teal',
  'teal red',
  '',
  'M0 0L1 1',
  'top',
  '12px serif',
  'hatch',
  'underline',
  'outline',
  'data:,',
];
const BAD = [NaN, 'no such', '1 2 3 4 5', -1, { toString: () => '{' }];

const tags = Object.values(library).flatMap((Class) => (Class.declarations && customElements.getName(Class)) || []);
const plain = (value) => (ArrayBuffer.isView(value) ? [...value] : value);

function tryRead({ read }, value) {
  try {
    return read(value);
  } catch {
    return undefined;
  }
}

for (const tag of tags) {
  describe(`<${tag}>`, () => {
    const declared = Object.values(customElements.get(tag).declarations.byName).filter(({ native }) => !native);

    it('reads the same through attribute and property, and returns to its default', () => {
      for (const { name, attribute, kind, doc } of declared) {
        const element = document.createElement(tag);
        const initial = plain(element[name]);
        const isNews = (text) => ![undefined, JSON.stringify(initial)].includes(JSON.stringify(plain(tryRead(kind, text))));
        const text = [...(kind.keywords ?? []), ...CANDIDATES].filter((candidate) => candidate || kind.readsEmpty).find(isNews);
        expect([name, typeof text, doc.at(-1)]).to.deep.equal([name, 'string', '.']);
        element.setAttribute(attribute, text);
        const written = element[name];
        expect(plain(written), name).to.not.deep.equal(initial);
        if (Array.isArray(written)) expect(written, name).to.be.frozen;
        const resets = [
          () => element.removeAttribute(attribute),
          () => element.removeAttribute(attribute),
          () => (element[name] = null),
          () => (element[name] = false),
        ];
        for (const [index, reset] of resets.entries()) {
          element[name] = index % 2 ? text : written;
          expect(plain(element[name]), name).to.deep.equal(plain(written));
          reset();
          expect(plain(element[name]), name).to.deep.equal(initial);
        }
      }
    });

    it('answers a bad value with its default and one error', async () => {
      const errors = collectErrors();
      const element = document.createElement(tag);
      fixture().append(tag === 'd3-scene' ? element : Object.assign(document.createElement('d3-scene'), { hidden: true }));
      if (tag !== 'd3-scene') document.querySelector('d3-scene').append(element);
      await nextFrame();
      for (const { name, attribute, kind } of declared) {
        const bad = BAD.find((value) => tryRead(kind, value) === undefined);
        if (bad === undefined) continue;
        const initial = plain(element[name]);
        errors.length = 0;
        element[name] = bad;
        await Promise.resolve();
        expect(plain(element[name]), name).to.deep.equal(initial);
        expect(errors, name).to.have.length(1);
        expect(errors[0]).to.contain(`<${tag}>: ${attribute}=`);
      }
    });
  });
}
