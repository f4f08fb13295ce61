// What a file says of a part, as a list of names and values.
import { create } from './dom.js';

const NUMBER = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 12, useGrouping: false });

const isGroup = (value) => value instanceof Object && !(Array.isArray(value) && !value.some(isGroup));
const textOf = (value) =>
  Array.isArray(value) ? value.map(textOf).join(', ') : typeof value === 'number' ? NUMBER.format(value) : String(value);

/** Plain values come first, then each group under its own heading. */
export function listOf(properties, path = []) {
  const entries = Object.entries(properties).filter(([, value]) => value !== null && value !== undefined && value !== '');
  const { true: groups = [], false: plain = [] } = Object.groupBy(entries, ([, value]) => isGroup(value));
  const rows = plain.flatMap(([name, value]) => [create('dt', {}, name), create('dd', {}, textOf(value))]);
  return [
    ...(rows.length && path.length ? [create('h3', {}, path.join(' › '))] : []),
    ...(rows.length ? [create('dl', {}, ...rows)] : []),
    ...groups.flatMap(([name, group]) => listOf(group, [...path, Array.isArray(properties) ? +name + 1 : name])),
  ];
}
