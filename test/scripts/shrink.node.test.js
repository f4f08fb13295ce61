import assert from 'node:assert/strict';
import { test } from 'node:test';
import { transformWithOxc } from 'vite';
import { shortener } from '../../scripts/shorten.mjs';
import { shrinkSource, shrinkWgsl } from '../../scripts/shrink.mjs';

const shrunkModule = (source) => import(`data:text/javascript,${encodeURIComponent(shrinkSource(source).code)}`);

test('shrinking WGSL keeps tokens apart', () => {
  assert.equal(shrinkWgsl('fn f ( ) -> f32 { // why\n  return a - -b / *p; /* c */ }'), 'fn f()->f32{return a- -b/ *p;}');
  assert.equal(shrinkWgsl('var/* é */x : array<vec2<f32> > = y;'), 'var x:array<vec2<f32> > =y;');
});

test('only tagged templates shrink, and what is spliced in keeps its own lines', async () => {
  const { tagged, plain, commented } = await shrunkModule(`
    const part = 'let b = 1; // last';
    export const tagged = /* wgsl */ \`let a = \${(1 + 1)} ; // é \\\`x\\\`\n  \${part}\n  f( \${/* wgsl */ \`1 + 2\`} );\`;
    export const plain = \`a = 1\`;
    export const commented = /* wgsl */ \`a = 1; // \${2}\`;`);
  assert.equal(tagged, 'let a= 2 ;\nlet b = 1; // last\nf( 1+2 );');
  assert.equal(plain, 'a = 1');
  assert.equal(commented, 'a = 1; // 2');
});

test('doc strings are dropped wherever they stand in a declaration', async () => {
  const { all } = await shrunkModule(`const doc = 1;
    export const all = [{ doc: 'é', a: 1 }, { a: 2, doc: 'x' + 'y', }, { doc: \`z\` }, { doc }];`);
  assert.deepEqual(all, [{ a: 1 }, { a: 2 }, {}, { doc: 1 }]);
});

test('styles lose only the white space that means nothing', () => {
  assert.equal(
    shrinkSource('css`\n  a :hover,\n  b c {\n    margin: 0 1px;\n  }\n`').code,
    'css`\n  a :hover,b c{margin:0 1px;}`',
  );
});

test('members are shortened only where nothing else can name them', async () => {
  const source = `
    class Tally {
      readonly grandTotal: number;
      namedInText = 1;
      alsoAKey = 2;
      private width = 3;
      private length = 4;
      constructor(private readonly hiddenStep: number) {
        this.grandTotal = hiddenStep;
      }
      sumOf(list: number[]) {
        const { width, hiddenStep } = this;
        return width + hiddenStep + this.length + list.length + this['namedInText'] + this.alsoAKey;
      }
    }
    class D3Thing { ownField = 1; }
    const tally = new Tally(10);
    export const result = [tally.sumOf([0]), tally.grandTotal, { width: 5, alsoAKey: 6 }];
    export const names = [tally, new D3Thing()].flatMap(Object.keys).filter((name) => name.length > 2);`;
  const { code } = await transformWithOxc(source, 'a.ts');
  const always = ['namedInText', 'alsoAKey', 'length'];
  for (const exposed of [false, true]) {
    const edited = shortener(new Map([['a.ts', source]]), exposed ? 'a.ts' : undefined)(code, 'a.ts').code;
    const { result, names } = await import(`data:text/javascript,${encodeURIComponent(edited)}`);
    assert.deepEqual(result, [21, 10, { width: 5, alsoAKey: 6 }]);
    assert.deepEqual(names, [...always, ...(exposed ? ['grandTotal'] : []), 'ownField']);
  }
});
