import type { NamedTicks } from '../../src/charts/ticks.js';
import type { Vec2 } from '../../src/math/types.js';
import { count, keyword, type Kind, number, text, vector2 } from '../../src/values/kinds.js';

const MAX_TICKS = 200;

/** A date stands for its epoch milliseconds. Like the ticks, one with no zone is in UTC. */
const withTimes = (value: unknown): unknown =>
  value instanceof Date
    ? +value
    : typeof value === 'string'
      ? value.replace(/\d{4}-\d\d(?:-\d\d)?(T[\d:.]+)?(Z|[+-]\d\d:\d\d)?/g, (date, time, zone) =>
          String(Date.parse(time && !zone ? `${date}Z` : date)),
        )
      : Array.isArray(value)
        ? value.map(withTimes)
        : value;

const domain: Kind<Vec2> = { ...vector2, expected: 'two numbers or ISO dates', read: (value) => vector2.read(withTimes(value)) };

export const ticks: Kind<number | NamedTicks> = {
  type: 'ticks',
  input: 'string | number | readonly (readonly [number | Date, string])[]',
  expected: `a count, or value:text pairs such as "0:Oslo, 1:Rome"; the limit is ${MAX_TICKS}`,
  read(value) {
    const amount = Array.isArray(value) ? undefined : count.read(value);
    if (amount !== undefined) return amount <= MAX_TICKS ? amount : undefined;
    // A comma within a text is followed by no value.
    const pairs: unknown =
      typeof value === 'string'
        ? value.split(/,(?=[^,:]*\d\s*:|\s*$)/).flatMap((pair) => (pair.trim() ? [pair.split(/:(.*)/s)] : []))
        : value;
    if (!Array.isArray(pairs) || !pairs.length || pairs.length > MAX_TICKS) return undefined;
    const read = pairs.map((pair) => [
      number.read(withTimes(pair?.[0])),
      Array.isArray(pair) ? text.read(pair[1])?.trim() : undefined,
    ]);
    return read.flat().includes(undefined) ? undefined : (read as unknown as NamedTicks);
  },
};

const type = keyword('linear', 'time');

const tableOf = (name: string) => ({
  '': { kind: domain, doc: `The values at the two ends of its ${name} side. Default: the children's bounds, rounded.` },
  Label: { kind: text, doc: `The title of the ${name} axis.` },
  Format: { kind: text, doc: 'How its ticks are written: a d3-format specifier, or for times a d3-time-format one.' },
  Type: { kind: type, initial: 'linear' as const, doc: '`time` reads its values as epoch milliseconds, in UTC.' },
  Ticks: { kind: ticks, doc: 'About how many ticks it has, or `value:text` pairs split by commas.' },
});

type AxisTable = ReturnType<typeof tableOf>;

/** `x`, `xLabel`, `xFormat`, `xType` and `xTicks`, and the same for y and z. */
export const axisAttributes = Object.fromEntries(
  [...'xyz'].flatMap((name) => Object.entries(tableOf(name)).map(([suffix, attribute]) => [name + suffix, attribute])),
) as { [Suffix in keyof AxisTable as `${'x' | 'y' | 'z'}${Suffix}`]: AxisTable[Suffix] };
