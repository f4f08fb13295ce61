import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import typescript from 'typescript-eslint';

const LIT = '^(lit|lit-html|lit-element|@lit|@lit-labs)([/]|$)';
const NO_PRIVATE = { selector: '[accessibility="private"]', message: 'Use a #private name, which holds at run time too.' };
const folders = (...names) => `^([.][.][/])+(${names.join('|')})[/]`;

/** Forbids static and dynamic imports that match a pattern. `[/]` is how a selector's pattern can hold a slash. */
const forbid = (files, message, pattern) => ({
  files,
  rules: {
    'no-restricted-syntax': [
      'error',
      NO_PRIVATE,
      {
        selector:
          `:matches(ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration, TSImportType)` +
          `[source.value=/${pattern}/]`,
        message,
      },
    ],
  },
});

export default defineConfig(
  { ignores: ['dist', 'site', 'shots'] },
  { linterOptions: { noInlineConfig: true } },
  js.configs.recommended,
  { files: ['**/*.ts', '**/*.tsx'], extends: [typescript.configs.recommended] },
  {
    languageOptions: {
      globals: {
        ...globals.browser,
        ...Object.fromEntries(
          ['GPUBufferUsage', 'GPUColorWrite', 'GPUMapMode', 'GPUShaderStage', 'GPUTextureUsage'].map((name) => [
            name,
            'readonly',
          ]),
        ),
      },
    },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-warning-comments': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
    },
  },
  { files: ['**/*.jsx'], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  {
    files: ['**/*.mjs', '*.js', '**/*.node.test.js', 'scripts/**', 'test/demo/**', 'test/package/*.js'],
    languageOptions: { globals: globals.node },
  },
  {
    files: ['{src,gpu,elements}/**/*.ts'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/resolver-next': [createNodeResolver({ extensionAlias: { '.js': ['.ts', '.js'] } })],
    },
    rules: {
      // A late module may import the one that loads it, which has run by then.
      'import-x/no-cycle': ['error', { ignoreExternal: true, allowUnsafeDynamicCyclicDependency: true }],
      // `import { type A }` would still load the module, unseen by the rule above.
      '@typescript-eslint/no-import-type-side-effects': 'error',
    },
  },
  forbid(['src/**'], 'src/ imports nothing from above it, nor Lit.', `${folders('gpu', 'elements', 'demo', 'test')}|${LIT}`),
  forbid(['gpu/**'], 'gpu/ imports only src/, and not Lit.', `${folders('elements', 'demo', 'test')}|${LIT}`),
  forbid(['elements/**'], 'elements/ imports only gpu/ and src/.', folders('demo', 'test')),
  forbid(
    ['elements/core/**'],
    'elements/core/ knows no tag and no event code.',
    `${folders('demo', 'test', 'events')}|^[.][.][/]d3-`,
  ),
  forbid(['demo/**'], 'A demo imports the library by its package name.', folders('src', 'gpu', 'elements', 'test')),
);
