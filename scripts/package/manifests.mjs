// What editors and documentation tools read.
import { defaultOf } from './describe.mjs';

const documented = (attributes) => attributes.filter(({ name }) => name !== 'style');

const STATES = [
  { name: 'hover', description: 'The pointer is on it, or on a shape inside it.' },
  { name: 'active', description: 'It, or a shape inside it, is pressed.' },
  { name: 'focus', description: 'The keyboard is on it.' },
];

function moduleOf({ tag, className, doc, attributes, members }, events) {
  const path = `dist/lib/${tag}.js`;
  const declaration = { name: className, module: path };
  const typed = (attribute) => ({
    description: attribute.doc,
    type: { text: attribute.inputType },
    default: defaultOf(attribute),
  });
  return {
    kind: 'javascript-module',
    path,
    declarations: [
      {
        kind: 'class',
        name: className,
        description: doc,
        customElement: true,
        tagName: tag,
        attributes: documented(attributes).map((attribute) => ({
          name: attribute.attribute,
          fieldName: attribute.name,
          ...typed(attribute),
        })),
        members: [
          ...documented(attributes).map((attribute) => ({
            kind: 'field',
            name: attribute.name,
            attribute: attribute.attribute,
            ...typed(attribute),
          })),
          ...members.map(({ name, doc: description, parameters }) => ({
            kind: parameters ? 'method' : 'field',
            name,
            description,
            parameters,
          })),
        ],
        cssProperties: attributes.filter(({ css }) => css).map(({ css, doc: description }) => ({ name: css, description })),
        cssStates: attributes.some(({ name }) => name === 'pickMode') ? STATES : undefined,
        // Every event bubbles to the scene.
        events: events
          .filter(({ name }) => tag === 'd3-scene' || (tag === 'd3-view' && /render|hover/.test(name)) || name === 'd3-error')
          .map(({ name, doc: description }) => ({ name, description, type: { text: `D3EventMap['${name}']` } })),
      },
    ],
    exports: [
      { kind: 'js', name: className, declaration },
      { kind: 'custom-element-definition', name: tag, declaration },
    ],
  };
}

export const customElementsManifest = ({ elements, events }) => ({
  schemaVersion: '2.1.0',
  modules: elements.map((element) => moduleOf(element, events)),
});

/** VS Code's custom data for CSS. */
export const cssEditorData = ({ cssProperties }) => ({
  version: 1.1,
  properties: cssProperties.map(({ name, doc, kind }) => ({ name, description: `${doc} Takes ${kind.expected}.` })),
});

/** VS Code's custom data for HTML. */
export const editorData = ({ elements }) => ({
  version: 1.1,
  tags: elements.map(({ tag, doc, attributes }) => ({
    name: tag,
    description: doc,
    attributes: documented(attributes).map(({ attribute, doc: description, kind }) => ({
      name: attribute,
      description,
      values: kind.keywords?.map((name) => ({ name })),
      valueSet: kind.type === 'boolean' ? 'v' : undefined,
    })),
  })),
});
