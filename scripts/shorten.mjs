// A build plugin that shortens the names of class members, alike in every chunk. A minifier cannot tell which of them are safe.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import MagicString from 'magic-string';
import { normalizePath, parseAst, Visitor } from 'vite';
import { surveyMembers } from './members.mjs';
import { ROOT } from './serve.mjs';

/** The commonest first, as the minifier gives them out. Those of vectors, colours and uvs are left for those. */
const LETTERS = [...'etniosclfdpmkjq', ...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const PAIRS = [...'$_', ...LETTERS.slice(-26)].flatMap((first) => LETTERS.map((letter) => first + letter));

const isThis = (node) => node?.type === 'ThisExpression';

/** Every place under `node` that names a member. It is `own` where that is surely a member of the class round it. */
function usesIn(node) {
  const uses = [];
  const ofThis = new Set();
  const add = ({ key, computed, shorthand }, own) => key && !computed && uses.push({ key, shorthand, own });
  new Visitor({
    ClassBody: ({ body }) => body.forEach((member) => add(member, true)),
    MemberExpression: ({ object, property, computed }) => add({ key: property, computed }, isThis(object)),
    VariableDeclarator: ({ id, init }) => isThis(init) && ofThis.add(id),
    ObjectPattern: (pattern) => pattern.properties.forEach((property) => add(property, ofThis.has(pattern))),
  }).visit({ type: 'Program', body: [node] });
  return uses;
}

/** A bare declaration adds nothing to a field that the constructor always sets. */
function redundantFields({ body: { body } }) {
  const statements = body.find(({ kind }) => kind === 'constructor')?.value.body.body ?? [];
  const set = statements.flatMap(({ expression }) =>
    expression?.operator === '=' && isThis(expression.left.object) ? expression.left.property.name : [],
  );
  return body.filter((member) => member.type === 'PropertyDefinition' && !member.value && set.includes(member.key.name));
}

/** Returns a function that edits the JavaScript compiled from one of `sources`. The arguments are those of `surveyMembers`. */
export function shortener(sources, core) {
  const { members, unique, privates } = surveyMembers(sources, core);
  const [letters, pairs] = [LETTERS, PAIRS].map((names) => names.filter((name) => !members.has(name)));
  const everywhere = new Map(unique.map((name, index) => [name, pairs[index]]));
  return (code, path) => {
    const edited = new MagicString(code);
    for (const statement of parseAst(code).body) {
      const node = statement.declaration ?? statement;
      const uses = usesIn(statement);
      // Each class starts again from the first letter, so classes look alike and compress well.
      const inside = (privates.get(`${path} ${node.id?.name}`) ?? []).filter((name) =>
        uses.every(({ key, own }) => own || key.name !== name),
      );
      for (const { key, shorthand } of uses) {
        const short = letters[inside.indexOf(key.name)] ?? everywhere.get(key.name);
        if (short) edited.update(key.start, key.end, shorthand ? `${short}: ${key.name}` : short);
      }
      if (node.type === 'ClassDeclaration') for (const { start, end } of redundantFields(node)) edited.remove(start, end);
    }
    return { code: edited.toString(), map: edited.generateMap({ hires: 'boundary' }) };
  };
}

/** The library's TypeScript, by path. */
export function readSources() {
  const paths = ['src', 'gpu', 'elements'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => normalizePath(join(ROOT, folder, name))),
  );
  const modules = paths.filter((path) => path.endsWith('.ts')).sort();
  return new Map(modules.map((path) => [path, readFileSync(path, 'utf8')]));
}

/** `core` is a module that the build exports with its classes, whose users see every member that is not private. */
export function shorten({ core } = {}) {
  let sources, edit;
  return {
    name: 'shorten',
    apply: ({ build }) => build.minify !== false,
    buildStart() {
      sources = readSources();
      edit = shortener(sources, core && normalizePath(join(ROOT, core)));
    },
    transform: { filter: { id: /\.ts$/ }, handler: (code, path) => (sources.has(path) ? edit(code, path) : undefined) },
  };
}
