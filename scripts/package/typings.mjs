// Declaration files: TypeScript's own, with what it cannot infer added, and one for each framework.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const INPUTS = /\b(\w+Input|Vec\d|Length|Range|NamedTicks|TransformRequest)\b/g;
const qualified = (type) => type.replace(INPUTS, 'Inputs.$1');
/** What a property reads as may be written back. */
const writtenTypeOf = ({ inputType, outputType }) => qualified(`${outputType} | ${inputType} | false | null | undefined`);
const comment = (doc) => `/** ${doc.replaceAll('*/', '*\\/')} */`;
const own = (attributes) => attributes.filter(({ native }) => !native);
const lines = (items, line) => items.map(line).join('\n');

/** A mapped type cannot give a property a wider type for writing than for reading, so these replace `Properties`. */
const accessors = ({ tag, className, attributes }) => `
import type * as Inputs from '${tag ? '.' : '..'}/inputs.js';
export interface ${className} {
${lines(
  own(attributes).filter(({ typedByHand }) => !typedByHand),
  (attribute) => `  ${comment(attribute.doc)}
  get ${attribute.name}(): ${qualified(attribute.outputType)};
  set ${attribute.name}(value: ${writtenTypeOf(attribute)});`,
)}
}
`;

const tagMap = ({ tag, className }) => `import './globals.js';
declare global {
  interface HTMLElementTagNameMap {
    '${tag}': ${className};
  }
}
`;

const GLOBALS = `import type { D3EventMap } from './event-map.js';
import './events/input.js';
declare global {
  interface GlobalEventHandlersEventMap extends D3EventMap {}
}
`;

// React writes an inline array again at each render, which would snap a camera back.
const propTypeOf = (tag, attribute) =>
  tag === 'd3-camera' && attribute.kind.type === 'vector' ? 'string | false | null' : writtenTypeOf(attribute);

const props = (elements) => `import type * as Inputs from './elements/inputs.js';
import './elements/index.js';
/** The attributes of each tag, as templates write them. */
export interface D3Attributes {
${lines(
  elements,
  ({ tag, attributes }) => `  '${tag}': {
${lines(own(attributes), (attribute) => `    ${comment(attribute.doc)}\n    '${attribute.attribute}'?: ${propTypeOf(tag, attribute)};`)}
  };`,
)}
}
`;

const IMPORTS = `import type { D3Attributes } from './attributes.js';
import type { D3EventMap } from './elements/event-map.js';`;

const FRAMEWORKS = {
  react: `import type { DetailedHTMLProps, HTMLAttributes } from 'react';
${IMPORTS}
type Listeners = { [Type in keyof D3EventMap as \`on\${Type}\`]?: (event: D3EventMap[Type]) => void };
type Tags = {
  [Tag in keyof D3Attributes]: Omit<DetailedHTMLProps<HTMLAttributes<HTMLElementTagNameMap[Tag]>, HTMLElementTagNameMap[Tag]>, keyof D3Attributes[Tag]>
    & D3Attributes[Tag] & Listeners;
};
declare module 'react' {
  namespace JSX {
    interface IntrinsicElements extends Tags {}
  }
}
`,
  vue: `import type { HTMLAttributes, PublicProps } from 'vue';
${IMPORTS}
type Camel<Name> = Name extends \`\${infer Head}-\${infer Tail}\` ? \`\${Head}\${Capitalize<Camel<Tail>>}\` : Name & string;
type Listeners = { [Type in keyof D3EventMap as Camel<\`on-\${Type}\`>]?: (event: D3EventMap[Type]) => void };
type Props<Own> = Omit<HTMLAttributes, keyof Own> & { [Name in keyof Own as Camel<Name>]: Own[Name] } & Listeners & PublicProps;
type Tags = { [Tag in keyof D3Attributes]: new () => HTMLElementTagNameMap[Tag] & { $props: Props<D3Attributes[Tag]> } };
declare module 'vue' {
  interface GlobalComponents extends Tags {}
}
`,
  svelte: `import type { HTMLAttributes } from 'svelte/elements';
${IMPORTS}
type Listeners = { [Type in keyof D3EventMap as \`on\${Type}\`]?: (event: D3EventMap[Type]) => void };
type Tags = { [Tag in keyof D3Attributes]: Omit<HTMLAttributes<HTMLElementTagNameMap[Tag]>, keyof D3Attributes[Tag]> & D3Attributes[Tag] & Listeners };
declare module 'svelte/elements' {
  interface SvelteHTMLElements extends Tags {}
}
`,
};

export function writeTypings(folder, program, { elements, bases }) {
  const { diagnostics } = program.emit();
  if (diagnostics.length)
    throw new Error(
      diagnostics.map(({ file, messageText }) => `${file?.fileName}: ${messageText.messageText ?? messageText}`).join('\n'),
    );
  const mixin = join(folder, 'elements/core/attributes.d.ts');
  writeFileSync(mixin, readFileSync(mixin, 'utf8').replace(/(export type Properties<.*?> = )\{[^]*?\n\};/, '$1unknown;'));
  for (const element of [...bases, ...elements]) {
    appendFileSync(join(folder, 'elements', `${element.path}.d.ts`), accessors(element) + (element.tag ? tagMap(element) : ''));
  }
  writeFileSync(join(folder, 'elements/globals.d.ts'), GLOBALS);
  writeFileSync(join(folder, 'attributes.d.ts'), props(elements));
  for (const [name, text] of Object.entries(FRAMEWORKS)) writeFileSync(join(folder, `${name}.d.ts`), text);
}
