// Reads the elements' attribute declarations and doc comments into one description, from which everything else is written.
import { join } from 'node:path';
import ts from 'typescript';
import { createServer } from 'vite';
import { decoders } from '../decoders.mjs';
import { tags } from '../names.mjs';
import { ROOT } from '../serve.mjs';

const docOf = (symbol, checker) => ts.displayPartsToString(symbol.getDocumentationComment(checker)).replace(/\s+/g, ' ');

export function createProgram(options = {}) {
  const config = ts.parseJsonConfigFileContent(
    ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile).config,
    ts.sys,
    ROOT,
  );
  return ts.createProgram(config.fileNames, { ...config.options, incremental: false, tsBuildInfoFile: undefined, ...options });
}

function accepts(kind, value) {
  try {
    return kind.read(value) !== undefined;
  } catch {
    return false;
  }
}

/** The TypeScript type of what may be written. The names are those of elements/inputs.ts. */
function inputTypeOf(kind) {
  if (kind.keywords && kind.type === 'keyword') {
    return [...kind.keywords.map((word) => `'${word}'`), ...(accepts(kind, true) ? ['BooleanInput'] : [])].join(' | ');
  }
  if (kind.type === 'number') return accepts(kind, '1deg') ? 'AngleInput' : accepts(kind, '1%') ? 'FractionInput' : 'NumberInput';
  if (kind.type === 'vector') {
    const samples = [[1], [1, 2], [1, 2, 3], [-1, 1, -1, 1], [0, 0, 1, 1], [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]];
    const sizes = new Set(samples.filter((sample) => accepts(kind, sample)).map((sample) => sample.length));
    const shapes = [...sizes].map((size) => ({ 1: 'number', 16: 'readonly number[]' })[size] ?? `Vec${size}`);
    return ['VectorInput', ...shapes].join(' | ');
  }
  const named = {
    length: 'LengthInput',
    boolean: 'BooleanInput',
    list: 'ListInput',
    color: 'ColorInput',
    colors: 'ColorsInput',
    image: 'ImageInput',
    range: 'string | number | Vec2',
    model: 'string | URL | FileList',
  };
  return kind.input ?? named[kind.type] ?? 'string | number';
}

/** The type that a property reads as. A union is spelt out, since the names of most are not published. */
function outputTypeOf(property, checker) {
  const type = checker.getTypeOfSymbol(property);
  return (type.isUnion() ? type.types : [type]).map((member) => checker.typeToString(member)).join(' | ');
}

/** Members are public if their doc comment is tagged `@public`. */
function membersOf(type, checker) {
  return type.getProperties().flatMap((symbol) => {
    if (!symbol.getJsDocTags(checker).some(({ name }) => name === 'public')) return [];
    const [declaration] = symbol.declarations;
    const parameters = ts.isMethodDeclaration(declaration)
      ? declaration.parameters.map(({ name, initializer, questionToken }) => ({
          name: ts.isIdentifier(name) ? name.text : `{ ${name.elements.map((element) => element.name.getText()).join(', ')} }`,
          optional: !!(initializer ?? questionToken),
        }))
      : undefined;
    return { name: symbol.name, doc: docOf(symbol, checker), parameters, owner: declaration.parent.name?.text };
  });
}

/** Each CSS property, with the tags that take it. Its commonest declaration describes it. */
function cssPropertiesOf(elements) {
  const uses = elements.flatMap(({ tag, attributes }) =>
    attributes.filter(({ css }) => css).map((attribute) => ({ ...attribute, tag })),
  );
  return [...new Set(uses.map(({ css }) => css))].sort().map((name) => {
    const own = uses.filter(({ css }) => css === name);
    const countOf = ({ doc }) => own.filter((other) => other.doc === doc).length;
    const [{ doc, kind }] = own.toSorted((a, b) => countOf(b) - countOf(a));
    return { name, doc, kind, tags: own.map(({ tag }) => tag) };
  });
}

export async function describeElements(program = createProgram()) {
  const checker = program.getTypeChecker();
  const server = { middlewareMode: true, ws: false, watch: null };
  const vite = await createServer({
    root: ROOT,
    configFile: false,
    optimizeDeps: { noDiscovery: true },
    plugins: [decoders()],
    server,
  });
  const exported = (path, name) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(join(ROOT, 'elements', `${path}.ts`))))
      .find((symbol) => symbol.name === name);

  async function describe(path, name) {
    const exports = Object.entries(await vite.ssrLoadModule(`/elements/${path}.ts`));
    const [className, Class] = exports.find(([key, value]) => (name ? key === name : value.declarations));
    const symbol = exported(path, className);
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    const attributes = Object.values(Class.declarations.byName).map((declared) => ({
      ...declared,
      declared,
      inputType: inputTypeOf(declared.kind),
      outputType: outputTypeOf(type.getProperty(declared.name), checker),
      typedByHand:
        Object.hasOwn(Class.prototype, declared.name) && type.getProperty(declared.name).declarations.some(ts.isAccessor),
    }));
    const members = membersOf(type, checker);
    return { path, tag: name ? undefined : path, className, doc: docOf(symbol, checker), attributes, members };
  }

  const events = checker
    .getDeclaredTypeOfSymbol(exported('event-map', 'D3EventMap'))
    .getProperties()
    .map((symbol) => ({ name: symbol.name, doc: docOf(symbol, checker) }));
  try {
    const [elements, bases] = [[], [await describe('core/node', 'D3Node'), await describe('core/shape', 'D3Shape')]];
    for (const tag of tags()) elements.push(await describe(tag));
    return { elements, bases, events, cssProperties: cssPropertiesOf(elements) };
  } finally {
    await vite.close();
  }
}

/** A default as it would be written in markup; undefined where there is none. */
export const defaultOf = ({ initial }) => (initial === null || initial === false ? undefined : [initial].flat().join(' '));
