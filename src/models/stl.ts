// Facet normals are ignored: many exporters write zeros, and a mesh without normals is shaded flat anyway.
import type { Slices } from '../slices.js';
import { Positions } from './builder.js';
import { dataViewOf } from './data-view.js';
import { createNode } from './node.js';
import { checkCount, checkLength, MAX_NODES, MAX_TRIANGLES } from './limits.js';
import { keyword, Scanner } from './scanner.js';
import { gather } from './split.js';
import type { Model, ModelNode, Primitive, ReadContext } from './types.js';

const HEADER = 84;
const FACET = 50;
const TOP_BIT = 0x8000;
const [SOLID, END_SOLID, VERTEX, END_LOOP] = ['solid', 'endsolid', 'vertex', 'endloop'].map(keyword);

export async function readTextStl(bytes: Uint8Array, { slices }: ReadContext): Promise<Model> {
  const text = new Scanner(bytes);
  const solids: [string, Positions][] = [];
  let [name, positions, open, corners, total] = ['', new Positions(), false, 0, 0];
  const close = (): void => {
    if (corners) text.fail('the file is cut short, within a facet');
    if (positions.length) checkCount(solids.push([name, positions]), MAX_NODES, 'solids');
    positions = new Positions();
  };
  await text.lines(slices, () => {
    // Some exporters put a whole facet on one line.
    while (text.more()) {
      const word = text.keyword();
      if (word === VERTEX) {
        positions.add(text.number(), text.number(), text.number());
        corners++;
      } else if (word === END_LOOP) {
        if (corners !== 3) text.fail(`a facet has ${corners} vertices; it must have 3`);
        corners = 0;
        checkCount(++total, MAX_TRIANGLES, 'or more triangles');
      } else if (word === SOLID || word === END_SOLID) {
        close();
        name = text.rest();
        open = word === SOLID;
      }
    }
  });
  if (open) text.fail('the file is cut short, before "endsolid"');
  close();
  const nodes: ModelNode[] = [];
  for (const [title, each] of solids) {
    const { buffer, byteOffset, length } = each.finish();
    const welded = await weld(new DataView(buffer, byteOffset), length / 9, 36, slices);
    nodes.push(createNode(title, [{ ...welded, origin: each.origin }]));
  }
  return { nodes, images: [], clips: [] };
}

export async function readBinaryStl(bytes: Uint8Array, { slices }: ReadContext): Promise<Model> {
  const view = dataViewOf(bytes);
  const count = view.getUint32(80, true);
  checkCount(count, MAX_TRIANGLES, 'triangles');
  checkLength(HEADER + count * FACET, bytes, `its ${count} triangles need`);
  const corners = bytes.subarray(HEADER + 12);
  const welded = await weld(new DataView(corners.buffer, corners.byteOffset), count, FACET, slices);
  const colors = await readColors(bytes, view, count, slices);
  // Facets of different colours share no corner.
  const primitive = colors ? { ...(await gather(welded, welded.indices!, slices)), colors } : welded;
  return { nodes: [createNode('', [primitive])], images: [], clips: [] };
}

/**
 * A facet's last two bytes may hold 5 bits a channel, by two conventions. Materialise's has a default after `COLOR=` in the header,
 * red in the low bits, and the top bit clear. VisCAM's and SolidView's has blue in the low bits, and the top bit set.
 */
async function readColors(bytes: Uint8Array, view: DataView, count: number, slices: Slices): Promise<Primitive['colors']> {
  const at = String.fromCharCode(...bytes.subarray(0, 76)).indexOf('COLOR=');
  const isMaterialise = at >= 0;
  const bitsOf = (facet: number): number => view.getUint16(HEADER + facet * FACET + 48, true);
  let hasColors = isMaterialise;
  // The top bit alone, on every facet, is not meant as black.
  for (let facet = 0; facet < count && !hasColors; facet++) hasColors = bitsOf(facet) > TOP_BIT;
  if (!hasColors) return undefined;
  const fallback = isMaterialise ? bytes.subarray(at + 6) : [255, 255, 255];
  const colors = new Uint8ClampedArray(count * 12).fill(255);
  await slices.each(count, (from, to) => {
    for (let facet = from; facet < to; facet++) {
      const bits = bitsOf(facet);
      // Exporters that write only the default leave every facet at zero, which is not meant as black either.
      const isOwn = isMaterialise ? bits > 0 && bits < TOP_BIT : bits >= TOP_BIT;
      for (let channel = 0; channel < 3; channel++) {
        const value = isOwn ? (((bits >> ((isMaterialise ? channel : 2 - channel) * 5)) & 31) * 255) / 31 : fallback[channel];
        for (let corner = 0; corner < 3; corner++) colors[facet * 12 + corner * 4 + channel] = value;
      }
    }
  });
  return colors;
}

/** Exporters write neighbouring triangles close together, and a table this small stays in the processor's cache. */
const SLOTS = 2 ** 16;
/** All ones in a float that is infinite or NaN. */
const EXPONENT = 0x7f800000;

/**
 * Shares the corners that repeat in a list of separate triangles, each nine little-endian floats, `stride` bytes apart. That leaves
 * about a sixth of the vertices to store and to shade. A repeat that has dropped out of the table just becomes another vertex.
 */
export async function weld(triangles: DataView, count: number, stride: number, slices: Slices): Promise<Primitive> {
  const bits = new Int32Array(count * 9);
  const indices = new Uint32Array(count * 3);
  const latest = new Int32Array(Math.min(SLOTS, 2 ** (33 - Math.clz32(indices.length)))).fill(-1);
  let total = 0;
  await slices.each(count, (from, to) => {
    let used = total;
    for (let triangle = from; triangle < to; triangle++) {
      for (let corner = 0, at = triangle * stride; corner < 3; corner++, at += 12) {
        const x = triangles.getInt32(at, true),
          y = triangles.getInt32(at + 4, true),
          z = triangles.getInt32(at + 8, true);
        const hash = Math.imul(x ^ Math.imul(y ^ (y >>> 15), 0x85ebca6b) ^ Math.imul(z ^ (z >>> 13), 0xc2b2ae35), 0x9e3779b1);
        const slot = (hash >>> 16) & (latest.length - 1);
        let vertex = latest[slot];
        if (vertex < 0 || bits[vertex * 3] !== x || bits[vertex * 3 + 1] !== y || bits[vertex * 3 + 2] !== z) {
          if (!(~x & EXPONENT && ~y & EXPONENT && ~z & EXPONENT))
            throw new Error(`triangle ${triangle + 1} has a corner that is not a number`);
          vertex = latest[slot] = used++;
          bits[vertex * 3] = x;
          bits[vertex * 3 + 1] = y;
          bits[vertex * 3 + 2] = z;
        }
        indices[triangle * 3 + corner] = vertex;
      }
    }
    total = used;
  });
  return { topology: 'triangles', origin: [0, 0, 0], positions: new Float32Array(bits.buffer.slice(0, total * 12)), indices };
}
