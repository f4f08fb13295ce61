// A subtree file of implicit tiling: which tiles, contents and further subtrees exist in a few levels.
import { startOf } from '../../models/files.js';
import { checkLength } from '../../models/limits.js';
import type { Bytes, OpenFile } from '../../models/types.js';
import { headerOf, parseJson } from './bytes.js';

/** In the extension for 1.0, `bitstream` was `bufferView`. */
type Availability = { constant?: number; bitstream?: number; bufferView?: number };

interface SubtreeJson {
  buffers?: { uri?: string }[];
  bufferViews?: { buffer: number; byteOffset?: number; byteLength: number }[];
  tileAvailability: Availability;
  contentAvailability?: Availability | Availability[];
  childSubtreeAvailability: Availability;
}

/** Tiles are numbered level by level, in Morton order within each. */
type Bits = (index: number) => boolean;

export interface Subtree {
  readonly hasTile: Bits;
  /** One for each of the tile's contents. */
  readonly hasContents: Bits[];
  readonly hasSubtree: Bits;
}

const HEADER_WORDS = 6;

export async function readSubtree(bytes: Bytes, open: OpenFile): Promise<Subtree> {
  const isBinary = startOf(bytes, 4) === 'subt';
  const [start, end] = isBinary ? [HEADER_WORDS * 4, HEADER_WORDS * 4 + headerOf(bytes, HEADER_WORDS)[2]] : [0, bytes.length];
  const json = parseJson<SubtreeJson>(bytes.subarray(start, end));
  const buffers = await Promise.all((json.buffers ?? []).map(({ uri }) => (uri ? open(uri) : bytes.subarray(end))));
  const bitsOf = (availability?: Availability): Bits => {
    if (!availability) throw new Error('it does not say which tiles there are');
    const { constant, bitstream, bufferView } = availability;
    if (constant !== undefined) return () => !!constant;
    const { buffer, byteOffset = 0, byteLength } = json.bufferViews![(bitstream ?? bufferView)!];
    checkLength(byteOffset + byteLength, buffers[buffer], 'its bits need');
    const bits = buffers[buffer].subarray(byteOffset, byteOffset + byteLength);
    return (index) => !!((bits[Math.floor(index / 8)] >> (index % 8)) & 1);
  };
  return {
    hasTile: bitsOf(json.tileAvailability),
    hasContents: [json.contentAvailability ?? []].flat().map(bitsOf),
    hasSubtree: bitsOf(json.childSubtreeAvailability),
  };
}
