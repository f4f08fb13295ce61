import assert from 'node:assert/strict';
import { test } from 'node:test';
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
