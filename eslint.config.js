import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const LIT = '^(lit|lit-html|lit-element|@lit|@lit-labs)([/]|$)';
const folders = (...names) => `^([.][.][/])+(${names.join('|')})[/]`;

/** Forbids static and dynamic imports that match a pattern. `[/]` is how a selector's pattern can hold a slash. */
const forbid = (files, message, pattern) => ({
  files,
  rules: {
    'no-restricted-syntax': [
      'error',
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
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
  {
    files: ['**/*.mjs', '*.js', '**/*.node.test.js', 'scripts/**', 'test/demo/**', 'test/package/*.js'],
    languageOptions: { globals: globals.node },
  },
  forbid(['src/**'], 'src/ imports nothing from above it, nor Lit.', `${folders('gpu', 'elements', 'demo', 'test')}|${LIT}`),
  forbid(['gpu/**'], 'gpu/ imports only src/, and not Lit.', `${folders('elements', 'demo', 'test')}|${LIT}`),
  forbid(['elements/**'], 'elements/ imports only gpu/ and src/.', folders('demo', 'test')),
  forbid(['demo/**'], 'A demo imports the library by its package name.', folders('src', 'gpu', 'elements', 'test')),
);
