import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shortenLocals, shrinkSource, shrinkWgsl } from '../../scripts/shrink.mjs';

const shrunkModule = (source) => import(`data:text/javascript,${encodeURIComponent(shrinkSource(source).code)}`);

test('shrinking WGSL keeps tokens apart', () => {
  assert.equal(shrinkWgsl('fn f ( ) -> f32 { // why\n  return a - -b / *p; /* c */ }'), 'fn f()->f32{return a- -b/ *p;}');
  assert.equal(shrinkWgsl('var/* é */x : array<vec2<f32> > = y;'), 'var x:array<vec2<f32> > =y;');
});

test('a local is shortened only where it is in scope, and never to a name that its function uses', () => {
  const shortened = (text) => shortenLocals(shrinkWgsl(text));
  assert.equal(
    shortened('fn f(@builtin(position) position: vec4f) { let step = step(a, position.x); { var x = step; } return x.step; }'),
    'fn f(@builtin(position)b:vec4f){let c=step(a,b.x);{var d=c;}return x.step;}',
  );
  assert.equal(shortened('fn f(row: u32) { return row + \0u; }'), 'fn f(a:u32){return a+ \0u;}');
  assert.equal(shortened('fn f(row:u32){\0}fn g(row:u32){'), 'fn f(row:u32){\0}fn g(row:u32){');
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
