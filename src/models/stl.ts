import type { Vec3 } from '../math/types.js';
import type { Slices } from '../slices.js';
import { createNode, Positions } from './builder.js';
import { checkCount, checkLength, MAX_NODES, MAX_TRIANGLES } from './limits.js';
import { keyword, Scanner } from './scanner.js';
import { gather } from './split.js';
import type { Model, ModelNode, Primitive, ReadContext } from './types.js';
import { weld } from './weld.js';

const HEADER = 84;
const FACET = 50;
const TOP_BIT = 0x8000;
const [SOLID, END_SOLID, VERTEX, END_LOOP] = ['solid', 'endsolid', 'vertex', 'endloop'].map(keyword);

// Facet normals are ignored: many exporters write zeros, and a mesh without normals is shaded flat anyway.
async function solid(triangles: DataView, count: number, stride: number, origin: Vec3, slices: Slices): Promise<Primitive> {
  return { topology: 'triangles', origin, ...(await weld(triangles, count, stride, slices)) };
}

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
    nodes.push(createNode(title, [await solid(new DataView(buffer, byteOffset), length / 9, 36, each.origin, slices)]));
  }
  return { nodes, images: [], clips: [] };
}

export async function readBinaryStl(bytes: Uint8Array, { slices }: ReadContext): Promise<Model> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const count = view.getUint32(80, true);
  checkCount(count, MAX_TRIANGLES, 'triangles');
  checkLength(HEADER + count * FACET, bytes, `its ${count} triangles need`);
  const corners = bytes.subarray(HEADER + 12);
  const welded = await solid(new DataView(corners.buffer, corners.byteOffset), count, FACET, [0, 0, 0], slices);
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
