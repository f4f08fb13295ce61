// docs/reference.md. What several tags share is listed once.
import { defaultOf } from './describe.mjs';

const code = (text) => (text === undefined ? '' : `\`${text}\``);
const cell = (text) => text.replaceAll('|', '\\|').replace(/`[^`]*`|</g, (match) => (match === '<' ? '&lt;' : match));
const table = (headings, rows) =>
  rows.length ? [[headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n')] : [];

const valuesOf = ({ type, keywords, expected }) =>
  type === 'keyword' && keywords
    ? keywords.map(code).join(', ')
    : ({ color: 'colour', colors: 'colours', image: type, boolean: type }[type] ?? expected);

function tablesOf(attributes, members) {
  const signature = ({ name, parameters }) =>
    code(
      parameters
        ? `${name}(${parameters.map((parameter) => parameter.name + (parameter.optional ? '?' : '')).join(', ')})`
        : name,
    );
  return [
    ...table(
      ['Attribute', 'Takes', 'Default', 'Meaning'],
      attributes.map((a) => [code(a.attribute), valuesOf(a.kind), code(defaultOf(a)), a.doc]),
    ),
    ...table(
      ['Member', 'Meaning'],
      members.map((member) => [signature(member), member.doc]),
    ),
  ];
}

export function referenceOf({ elements, events, cssProperties }) {
  const byTag = Object.fromEntries(elements.map((element) => [element.tag, element]));
  const declaredOn = (tag) => byTag[tag].attributes.filter(({ name }) => name !== 'style');
  const shares = (tag, { declared }) => byTag[tag].attributes.some((other) => other.declared === declared);
  const node = declaredOn('d3-group').filter((attribute) => shares('d3-line', attribute) || shares('d3-light', attribute));
  const surface = declaredOn('d3-group').filter((attribute) => !node.includes(attribute) && shares('d3-box', attribute));
  const shape = declaredOn('d3-box').filter((attribute) => !shares('d3-group', attribute));
  const groups = [
    ['Every node', node],
    ['Surfaces', surface],
    ['Shapes', shape],
  ];
  const isCommon = ({ owner }) => owner === 'D3Node';

  /** The group of tags that takes a CSS property, and then any others. */
  const takersOf = (name, tags) => {
    const [title, attributes] = groups.find(([, all]) => all.some(({ css }) => css === name)) ?? [];
    const others =
      attributes === node ? [] : tags.filter((tag) => !attributes?.some((one) => one.css === name && shares(tag, one)));
    return [title ?? [], others.map((tag) => code(`<${tag}>`))].flat().join(', ');
  };

  const sectionOf = ({ tag, doc, members }) => {
    const inherited = groups.filter(([, attributes]) => attributes.some((attribute) => shares(tag, attribute)));
    const own = declaredOn(tag).filter((attribute) => !shares('d3-box', attribute));
    const links = inherited.map(([title]) => `[${title.toLowerCase()}](#${title.toLowerCase().replace(' ', '-')})`);
    const also = links.length ? ` See also: ${links.join(', ')}.` : '';
    return [
      `## \`<${tag}>\``,
      cell(doc) + also,
      ...tablesOf(
        own,
        members.filter((member) => !isCommon(member)),
      ),
    ];
  };
  return `${[
    '# Reference',
    'Every tag, attribute and event. Each attribute is also a camelCase property; [Scenes and shapes](shapes.md) says how values are written.',
    '<!-- Written by `npm run docs` from the declarations in elements/. -->',
    ...groups.flatMap(([title, attributes]) => [
      `## ${title}`,
      ...tablesOf(attributes, attributes === node ? byTag['d3-group'].members.filter(isCommon) : []),
    ]),
    ...[byTag['d3-scene'], ...elements.filter(({ tag }) => tag !== 'd3-scene')].flatMap(sectionOf),
    '## CSS properties',
    'Each overrides the attribute of its name, and takes the same values. See [Styling with CSS](styling.md).',
    ...table(
      ['Property', 'On'],
      cssProperties.map(({ name, tags }) => [code(name), takersOf(name, tags)]),
    ),
    '## Events',
    'These bubble and are composed. For pointer events on shapes, see [Events and picking](events.md).',
    ...table(
      ['Event', 'Meaning'],
      events.map(({ name, doc }) => [code(name), doc]),
    ),
  ].join('\n\n')}\n`;
}
