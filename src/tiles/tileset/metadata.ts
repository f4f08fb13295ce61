// The property tables of EXT_structural_metadata. A feature's values are decoded only when it is hit.
import type { GLTF } from '@gltf-transform/core';
import type { Features } from '../../models/types.js';

type Nested = number | Nested[];

interface Definition {
  type: string;
  componentType?: string;
  enumType?: string;
  array?: boolean;
  count?: number;
  normalized?: boolean;
  offset?: Nested;
  scale?: Nested;
  noData?: unknown;
  default?: unknown;
}

/** Its first three are buffer views. */
interface Column extends Pick<Definition, 'offset' | 'scale'> {
  values: number;
  arrayOffsets?: number;
  stringOffsets?: number;
  arrayOffsetType?: string;
  stringOffsetType?: string;
}

interface Metadata {
  schema?: {
    classes: Record<string, { properties?: Record<string, Definition> }>;
    enums?: Record<string, { valueType?: string; values: { name: string; value: number }[] }>;
  };
  propertyTables?: { class: string; count: number; properties?: Record<string, Column> }[];
}

const bitsOf = (type: string): number => Number(/\d+/.exec(type));

/** `type` is such as UINT16 or FLOAT64. */
function numberAt({ buffer, byteOffset, length }: Uint8Array, type: string, index: number): number | bigint {
  const bits = bitsOf(type);
  const kind = type.startsWith('F') ? 'Float' : `${bits === 64 ? 'Big' : ''}${type.startsWith('U') ? 'Uint' : 'Int'}`;
  return new DataView(buffer, byteOffset, length)[`get${kind}${bits}` as 'getInt32']((index * bits) / 8, true);
}

/** `value × scale + offset`, where those two have the value's own shape. */
const rescaled = (value: Nested, scale: Nested = 1, offset: Nested = 0): Nested =>
  Array.isArray(value)
    ? value.map((part, at) => rescaled(part, Object(scale)[at], Object(offset)[at]))
    : value * (scale as number) + (offset as number);

function valueOf({ schema }: Metadata, views: Uint8Array[], definition: Definition, column: Column, id: number): unknown {
  const { type, componentType = '', enumType = '', array, count, normalized, noData } = definition;
  const { scale = definition.scale, offset = definition.offset } = column;
  const values = views[column.values];
  const spanAt = (view: number, offsetType = 'UINT32', index: number): number[] =>
    [index, index + 1].map((at) => Number(numberAt(views[view], offsetType, at)));
  /** An id too long for a number is given as text, and keeps its digits. */
  const componentAt = (index: number): number | string => {
    const value = numberAt(values, componentType, index);
    return typeof value === 'bigint' && !normalized && !Number.isSafeInteger(Number(value)) ? `${value}` : Number(value);
  };
  const itemAt = (index: number): unknown => {
    if (type === 'BOOLEAN') return !!((values[index >> 3] >> (index % 8)) & 1);
    if (type === 'STRING')
      return new TextDecoder().decode(values.subarray(...spanAt(column.stringOffsets!, column.stringOffsetType, index)));
    if (type === 'ENUM') {
      const { valueType = 'UINT16', values: names } = schema!.enums![enumType];
      return names.find(({ value }) => value === Number(numberAt(values, valueType, index)))?.name;
    }
    const size = bitsOf(type) ** (type.startsWith('MAT') ? 2 : 1);
    return size ? Array.from({ length: size }, (_, part) => componentAt(index * size + part)) : componentAt(index);
  };
  const [first, end] = !array
    ? []
    : count
      ? [id * count, (id + 1) * count]
      : spanAt(column.arrayOffsets!, column.arrayOffsetType, id);
  const raw = array
    ? Array.from({ length: Math.min(end - first, values.length * 8) }, (_, at) => itemAt(first + at))
    : itemAt(id);
  // JSON has more digits than a float, and fewer than a long integer.
  const stored = (part: unknown): unknown =>
    componentType === 'FLOAT32' ? Math.fround(part as number) : componentType ? Number(part) : part;
  const keyOf = (value: unknown): string => `${[value].flat(2).map(stored)}`;
  if (noData !== undefined && keyOf(raw) === keyOf(noData)) return undefined;
  const full = 2 ** (bitsOf(componentType) - +!componentType.startsWith('U')) - 1;
  const unit = (value: Nested): Nested => (Array.isArray(value) ? value.map(unit) : Math.max(value / full, -1));
  const value = normalized ? unit(raw as Nested) : raw;
  return scale === undefined && offset === undefined ? value : rescaled(value as Nested, scale, offset);
}

export function propertyTableOf(json: GLTF.IGLTF, allViews: Uint8Array[], index: number): Features['propertiesOf'] {
  const metadata: Metadata = Object(json.extensions?.EXT_structural_metadata);
  const table = metadata.propertyTables?.[index];
  const columns = table?.properties ?? {};
  // Copies, so that the rest of the file can be freed.
  const views: Uint8Array[] = [];
  for (const { values, arrayOffsets, stringOffsets } of Object.values(columns))
    for (const view of [values, arrayOffsets, stringOffsets]) if (view !== undefined) views[view] = allViews[view]?.slice();
  return propertiesIn.bind(null, metadata, views, index);
}

function propertiesIn(metadata: Metadata, views: Uint8Array[], index: number, id: number): Record<string, unknown> | undefined {
  const table = metadata.propertyTables?.[index];
  const definitions = table && id < table.count && metadata.schema?.classes[table.class].properties;
  if (!definitions) return undefined;
  const entries = Object.entries(definitions).map(([name, definition]) => {
    const column = table.properties?.[name];
    return [name, (column && valueOf(metadata, views, definition, column, id)) ?? definition.default];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
