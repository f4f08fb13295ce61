import { expect } from 'chai';
import fc from 'fast-check';
import { readPlainColor, unpackColor, splitColors } from '../../src/values/color.js';
import * as kinds from '../../src/values/kinds.js';
import { readNumbers } from '../../src/values/numbers.js';

const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
const decimal = fc.tuple(fc.integer(), fc.nat(9)).map(([whole, places]) => (whole / 10 ** places).toFixed(places));

describe('lists of numbers', () => {
  it('reads exactly what Number() does, however they are separated', () => {
    const separator = fc.constantFrom(' ', ',', ', ', '\r\n', '\t', '\u00a0', '], [', '; ');
    const token = fc.oneof(decimal, finite.map(String));
    fc.assert(
      fc.property(fc.array(token), separator, (tokens, between) => {
        expect(readNumbers(`\ufeff[${tokens.join(between)}]`)).to.deep.equal(tokens.map(Number));
      }),
    );
  });

  it('takes the ways people write a number', () => {
    expect(readNumbers('1e3 .5 +2 −3 4. 1E-2')).to.deep.equal([1000, 0.5, 2, -3, 4, 0.01]);
    expect(readNumbers('90deg 0.5TURN 45°', { angles: true })).to.deep.equal([90, 180, 45]);
    expect(readNumbers(`${Math.PI}rad`, { angles: true })[0]).to.be.closeTo(180, 1e-9);
  });

  it('refuses what is not a finite number', () => {
    const cycle = [];
    cycle.push(cycle);
    for (const bad of ['1.2.3', '-', '.', '1e', '0x10', '1px', '90deg', 'NaN', '1e999', '1-2', [NaN], [null], {}, true, cycle]) {
      expect(readNumbers(bad), typeof bad === 'string' ? bad : '').to.equal(undefined);
    }
  });

  it('does not read pairs as triples', () => {
    const points = kinds.numberList(3, 'points', 10);
    expect(
      points.read([
        [1, 2],
        [3, 4],
        [5, 6],
      ]),
    ).to.equal(undefined);
    expect([...points.read([[1, 2, 3], new Float32Array([4, 5, 6])])]).to.deep.equal([1, 2, 3, 4, 5, 6]);
  });

  it('copies typed arrays, and checks them', () => {
    const list = kinds.numberList(1, 'values', 10);
    const given = new Float64Array([1, 2]);
    const read = list.read(given);
    given[0] = 9;
    expect([...read]).to.deep.equal([1, 2]);
    expect(list.read(new Float32Array([1, Infinity]))).to.equal(undefined);
  });

  it('names the limit, and stops reading there', () => {
    const list = kinds.numberList(2, 'pairs', 1000);
    expect(list.read('1 '.repeat(2000))).to.have.length(2000);
    expect(() => list.read(`${'1 '.repeat(2002)} unread`)).to.throw('1,000 pairs');
  });
});

describe('kinds', () => {
  it('fills a size from one number, and no other vector', () => {
    expect(kinds.size3.read('2')).to.deep.equal([2, 2, 2]);
    expect([kinds.size3.read('1 2'), kinds.vector3.read(2), kinds.vector3.read('1 2 3 4')]).to.deep.equal([
      undefined,
      undefined,
      undefined,
    ]);
  });

  it('reads lengths, fractions, keywords and booleans', () => {
    expect(['2', ' 2.50PX ', 3, '-1px', 'px', '2em'].map(kinds.length.read)).to.deep.equal([
      2,
      '2.5px',
      3,
      undefined,
      undefined,
      undefined,
    ]);
    expect(['50%', 2, '-1'].map(kinds.fraction.read)).to.deep.equal([0.5, 1, 0]);
    expect(kinds.keyword('self').read(' SELF ')).to.equal('self');
    expect(['', 'unlit', 'False', false, true].map(kinds.boolean.read)).to.deep.equal([true, true, false, false, true]);
  });
});

describe('colours', () => {
  it('reads hex as the browser does', () => {
    const probe = document.createElement('i');
    const hex = fc.constantFrom(3, 4, 6, 8).chain((size) => fc.stringMatching(new RegExp(`^#[0-9a-fA-F]{${size}}$`)));
    fc.assert(
      fc.property(hex, (css) => {
        probe.style.color = css;
        const [r, g, b, a = 1] = probe.style.color.match(/[\d.]+/g).map(Number);
        expect(unpackColor(readPlainColor(css)).map((part) => Math.round(part * 255))).to.deep.equal([
          r,
          g,
          b,
          Math.round(a * 255),
        ]);
      }),
    );
    expect(['#12', '#12345', '#ggg', '#`12'].map(readPlainColor)).to.deep.equal([undefined, undefined, undefined, undefined]);
  });

  it('splits a list outside parentheses', () => {
    expect(splitColors('["red", rgb(1, 2, 3)\nvar(--a, hsl(0 0% 0%))]')).to.deep.equal([
      'red',
      'rgb(1, 2, 3)',
      'var(--a, hsl(0 0% 0%))',
    ]);
  });
});
