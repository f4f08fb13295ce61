import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ESLint } from 'eslint';

test('the linter holds imports to demo → elements → gpu → src', async () => {
  const linter = new ESLint();
  const cases = [
    ['src/a/b.ts', `import '../../gpu/c.js';`, 1],
    ['src/b.ts', `export * from 'lit/html.js';`, 1],
    ['gpu/b.ts', `await import('../elements/c.js');`, 1],
    ['demo/a/b.js', `import '../../elements/index.js';`, 1],
    ['elements/core/b.ts', `export type { C } from '../d3-box.js';`, 1],
    ['elements/core/b.ts', `import '../events/c.js';`, 1],
    ['src/b.ts', `export class B { private c = 1; }`, 1],
    ['gpu/b.ts', `import '../src/c.js';`, 0],
    ['elements/b.ts', `import 'lit'; import '../gpu/c.js';`, 0],
  ];
  for (const [filePath, code, errors] of cases) {
    const [{ messages }] = await linter.lintText(code, { filePath });
    assert.deepEqual(
      messages.map(({ ruleId }) => ruleId),
      Array(errors).fill('no-restricted-syntax'),
      `${filePath}: ${code}`,
    );
  }
});

test('the linter refuses a cycle of values, and allows one of types', async () => {
  const rulesBrokenBy = async (code) =>
    (await new ESLint().lintText(code, { filePath: 'src/message.ts' }))[0].messages.map(({ ruleId }) => ruleId);
  assert.deepEqual(await rulesBrokenBy(`import { lazyImport } from './lazy-import.js'; lazyImport();`), ['import-x/no-cycle']);
  assert.deepEqual(
    await rulesBrokenBy(`import type { lazyImport } from './lazy-import.js'; export type A = typeof lazyImport;`),
    [],
  );
});

test('the lockfile names no registry but the public one', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const elsewhere = Object.values(packages).filter(({ resolved }) => resolved && new URL(resolved).host !== 'registry.npmjs.org');
  assert.deepEqual(elsewhere, []);
});
