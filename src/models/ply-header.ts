import { dataViewOf } from './data-view.js';
import { Scanner } from './scanner.js';

export interface PlyType {
  size: number;
  /** The value that means full brightness in a colour. */
  full: number;
  get(view: DataView, at: number, littleEndian: boolean): number;
}

export interface PlyProperty {
  name: string;
  type: PlyType;
  /** The type of the length, if the property is a list. */
  countType?: PlyType;
}

export interface PlyElement {
  name: string;
  count: number;
  properties: PlyProperty[];
}

/** Gives the next value of the body, in whichever of the three encodings the file has. */
export type ReadValue = (type: PlyType) => number;

const MAX_HEADER = 2 ** 20;
const TYPES: [names: RegExp, type: PlyType][] = [
  [/^(char|int8)$/, { size: 1, full: 127, get: (view, at) => view.getInt8(at) }],
  [/^(uchar|uint8)$/, { size: 1, full: 255, get: (view, at) => view.getUint8(at) }],
  [/^(short|int16)$/, { size: 2, full: 255, get: (view, at, little) => view.getInt16(at, little) }],
  [/^(ushort|uint16)$/, { size: 2, full: 65535, get: (view, at, little) => view.getUint16(at, little) }],
  [/^int(32)?$/, { size: 4, full: 255, get: (view, at, little) => view.getInt32(at, little) }],
  [/^uint(32)?$/, { size: 4, full: 255, get: (view, at, little) => view.getUint32(at, little) }],
  [/^float(32)?$/, { size: 4, full: 1, get: (view, at, little) => view.getFloat32(at, little) }],
  [/^(double|float64)$/, { size: 8, full: 1, get: (view, at, little) => view.getFloat64(at, little) }],
];

/** `leastBytes` is the length of the shortest file that could hold what the header lists. */
export function readPlyHeader(bytes: Uint8Array) {
  const text = new Scanner(bytes);
  const typeNamed = (name = ''): PlyType =>
    TYPES.find(([names]) => names.test(name))?.[1] ?? text.fail(`"${name.slice(0, 40)}" is not a PLY type`);
  const elements: PlyElement[] = [];
  let [format, texture] = ['', ''];
  for (;;) {
    if (!text.seek() || text.at > MAX_HEADER) throw new Error('it is cut short, or its header has no "end_header"');
    const line = text.rest();
    const [key, first = '', ...words] = line.toLowerCase().split(/\s+/);
    if (key === 'end_header') break;
    if (key === 'format') format = first;
    else if (key === 'comment' && first === 'texturefile') texture ||= line.replace(/^(\S+\s*){2}/, '');
    else if (key === 'element') {
      if (!/^\d+$/.test(words[0])) text.fail(`the element "${first.slice(0, 40)}" has no count`);
      elements.push({ name: first, count: Number(words[0]), properties: [] });
    } else if (key === 'property') {
      const { properties } = elements.at(-1) ?? text.fail('a property comes before any element');
      const list = first === 'list';
      const [countType, type] = list ? [typeNamed(words[0]), typeNamed(words[1])] : [undefined, typeNamed(first)];
      properties.push({ countType, type, name: words[list ? 2 : 0] ?? '' });
    }
  }
  if (!/^(ascii|binary_(little|big)_endian)$/.test(format)) throw new Error(`"${format.slice(0, 40)}" is not a PLY format`);

  // A lone carriage return may be followed by a body that starts with byte 10; the first line shows which ending is used.
  let at = text.at + (bytes[text.at] === 13 && bytes[bytes.indexOf(13) + 1] === 10 ? 2 : 1);
  const ascii = format === 'ascii';
  const rowBytes = ({ properties }: PlyElement): number =>
    properties.reduce((sum, { type, countType }) => sum + (ascii ? 2 : (countType ?? type).size), 0);
  const leastBytes = elements.reduce((sum, element) => sum + element.count * rowBytes(element), ascii ? at - 1 : at);

  const view = dataViewOf(bytes);
  const littleEndian = format === 'binary_little_endian';
  const readText: ReadValue = () => {
    text.seek();
    return text.number(true);
  };
  const readBinary: ReadValue = (type) => {
    at += type.size;
    if (at > bytes.length) throw new Error('it is cut short, before the last of the elements that its header lists');
    return type.get(view, at - type.size, littleEndian);
  };
  return { elements, read: ascii ? readText : readBinary, texture, leastBytes };
}
