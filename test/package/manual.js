// The manual's snippets, as source files for a consumer to type-check and run.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/serve.mjs';

const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);
const IMPORTS = `import 'd3-scene-elements';\nimport type {} from 'd3-scene-elements/react';\n`;
/** What the fragments for Vue and Svelte take from their component. */
const STATE = `const bins: { id: string; position: [number, number, number] }[] = [];\nconst select = (bin: object) => bin;`;

function snippetsIn(language) {
  return PAGES.flatMap((page) => {
    const text = readFileSync(join(ROOT, page), 'utf8');
    return [...text.matchAll(new RegExp(`^ *\`\`\`${language}\\n(.*?)^ *\`\`\``, 'gms'))].map(({ 1: code, index }) => ({
      name: `${/\w+(?=\.md)/.exec(page)}-${text.slice(0, index).split('\n').length}`,
      code,
    }));
  });
}

/** Adds the `declare` lines that the manual asks of TypeScript, each with the type that its kind reads as. */
const withDeclarations = (script) =>
  script.replace(/static attributes = \{.*?\};/gs, (table) =>
    [...table.matchAll(/(\w+): \{ kind: (kinds\.\w+)/g)].reduce(
      (text, [, name, kind]) => `${text}\ndeclare ${name}: ReturnType<typeof ${kind}.read>;`,
      table,
    ),
  );

/** Each of our tags becomes a line of TSX, and each id a constant for the scripts. */
function tsxOf(html) {
  const tags = [...html.matchAll(/<([a-z][\w-]*)((?:\s+[\w-]+(?:="[^"]*"|='[^']*')?)*)\s*>/g)];
  const elements = tags
    .filter(([, tag]) => tag.startsWith('d3-'))
    .map(([, tag, attributes]) => `  <${tag}${attributes.replace(/\s(style|class|on\w+)="[^"]*"/g, '')} />,\n`);
  const ids = tags.flatMap(([, tag, attributes]) =>
    [...attributes.matchAll(/\sid="(\w+)"/g)].map(([, id]) => `declare const ${id}: HTMLElementTagNameMap['${tag}'];\n`),
  );
  const scripts = [...html.matchAll(/<script(?: type="module")?>(.*?)<\/script>/gs)].map(([, script]) =>
    withDeclarations(script),
  );
  return `${IMPORTS}export const markup = [\n${elements.join('')}];\n${ids.join('')}${scripts.join('\n')}`;
}

/** Scripts of HTML pages go to `manual/`, since they are not strict TypeScript; the rest joins its framework's app. */
export function writeSnippets(root) {
  const write = (path, text) => writeFileSync(join(root, path), text);
  mkdirSync(join(root, 'manual'));
  for (const { name, code } of snippetsIn('html')) write(`manual/${name}.tsx`, tsxOf(code));
  for (const { name, code } of snippetsIn('tsx')) write(`react/${/^\/\/ (\S+\.tsx)/.exec(code)?.[1] ?? `${name}.tsx`}`, code);
  for (const { name, code } of snippetsIn('vue'))
    write(`vue/${name}.vue`, `<script setup lang="ts">${STATE}</script><template>${code}</template>`);
  for (const { name, code } of snippetsIn('svelte')) write(`svelte/${name}.svelte`, `<script lang="ts">${STATE}</script>${code}`);
}
