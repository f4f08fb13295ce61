// Finds the class members whose names the build may shorten. A doubt keeps the name, which costs bytes and breaks nothing.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, posix } from 'node:path';
import { parseAst, Visitor } from 'vite';

const { resolve } = createRequire(import.meta.url);

/** Every member of JavaScript, the DOM and WebGPU. */
function platformNames() {
  const folder = dirname(resolve('typescript'));
  const libraries = readdirSync(folder).flatMap((name) => (/^lib\.(dom|es)/.test(name) ? join(folder, name) : []));
  return [...libraries, resolve('@webgpu/types/dist/index.d.ts')].flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(/^[ \t]+(?:readonly |get )?(\w+)\??[(:<]/gm)].map(([, name]) => name),
  );
}

const membersOf = ({ body }) =>
  body.body
    .flatMap((member) => (member.kind === 'constructor' ? member.value.params.filter(({ parameter }) => parameter) : member))
    .map(({ key, parameter, accessibility }) => ({
      name: (key ?? parameter?.left ?? parameter)?.name,
      isPrivate: accessibility === 'private',
    }))
    .filter(({ name }) => name);

/** The path `root`, and those that it imports at any depth, if only for their types. */
function importedBy(root, sources) {
  const found = new Set([root]);
  for (const path of found) {
    for (const [, name] of sources.get(path)?.matchAll(/'(\.[^']*)\.js'/g) ?? []) found.add(posix.join(path, '..', `${name}.ts`));
  }
  return found;
}

/**
 * `sources` maps paths to TypeScript. In the module at `core` and all that it imports, only private members count. Returns:
 * - `members`: the name of every class member;
 * - `unique`: those that the sources use for nothing else, and so may change wherever they appear;
 * - `privates`: by path and name of a class that extends nothing, its private members, which may change inside it.
 */
export function surveyMembers(sources, core) {
  const exposed = importedBy(core, sources);
  const [members, kept, privates] = [new Set(), new Set(platformNames()), new Map()];
  const keep = ({ key }) => kept.add(key?.name);
  for (const [path, code] of sources) {
    // What a library or a model's file gives may have members of any name.
    const foreign = path.includes('/src/models/') || /(from |import\()'[^.]/.test(code);
    const visitClass = (node) => {
      // Pages extend elements, and frameworks look for properties on them. The classes with no name are their mixins.
      const isElement = !node.id || node.id.name.startsWith('D3');
      const own = [];
      for (const { name, isPrivate } of membersOf(node)) {
        members.add(name);
        if (isElement || (exposed.has(path) && !isPrivate)) kept.add(name);
        else if (isPrivate && !node.superClass) own.push(name);
      }
      privates.set(`${path} ${node.id?.name}`, own);
    };
    new Visitor({
      ClassDeclaration: visitClass,
      ClassExpression: visitClass,
      TSPropertySignature: keep,
      TSMethodSignature: keep,
      ObjectExpression: ({ properties }) => properties.forEach(keep),
      ObjectPattern: ({ properties }) => foreign && properties.forEach(keep),
      MemberExpression: ({ property }) => foreign && kept.add(property.name),
      Literal: ({ value }) => kept.add(value),
      // `import()` gives these as members.
      ExportNamedDeclaration({ declaration, specifiers }) {
        const exports = [...specifiers, ...(declaration?.declarations ?? [declaration])];
        for (const node of exports) kept.add((node?.id ?? node?.exported)?.name);
      },
    }).visit(parseAst(code, { lang: 'ts' }));
  }
  return { members, unique: [...members].filter((name) => !kept.has(name)), privates };
}
