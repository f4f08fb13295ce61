import { withRoom } from '../../src/math/arrays.js';
import type { Draw, Frame } from '../frame.js';
import { memoize } from '../memoize.js';
import type { Program } from '../program.js';
import { meshChunk } from '../surfaces/mesh-chunk.wgsl.js';
import { planMesh } from '../surfaces/meshes.js';
import type { DrawOrder } from './order.js';
import type { ItemTable } from './table.js';
import type { ShaderChunk } from './translucent.wgsl.js';

let firstRanks = new Uint32Array(0);

/** By slot: the first of its item's ranks, which run through all items as ties are broken. It lasts until the next call. */
function firstRanksOf(order: DrawOrder): Uint32Array {
  firstRanks = withRoom(firstRanks, order.items.length);
  let rank = 0;
  for (const slot of order.breakTies()) {
    firstRanks[slot] = rank;
    const { indexed, ranks, quads } = order.items[slot]!;
    rank += indexed?.mesh.vertexCount ?? ranks ?? quads;
  }
  return firstRanks;
}

/** After the table's `write`, adds what the lists need: the ranks of its `slots`, and an entry for each of `meshes`. Returns the draws of those. */
export function writeForLists(
  frame: Frame,
  table: ItemTable,
  order: DrawOrder,
  slots: Uint32Array,
  meshes: Uint32Array,
  programOf: (chunk: ShaderChunk) => Program | undefined,
): Draw {
  const ranks = firstRanksOf(order);
  const ranksAt = slots.length * 2 + 2;
  const firstMesh = Math.ceil((ranksAt + slots.length) / 2);
  const u32 = table.words(ranksAt, (firstMesh + meshes.length) * 2);
  for (let index = 0; index < slots.length; index++) u32[ranksAt + index] = ranks[slots[index]];
  const programFor = memoize((features: number) => programOf(frame.scene.materials.chunkFor(meshChunk(features), features)));
  const draws = Array.from(meshes, (slot, index) => {
    u32.set([slot >> 1, ranks[slot]], (firstMesh + index) * 2);
    const { page, textures, indexed } = order.items[slot]!;
    const { features, mesh } = indexed!;
    frame.weigh(mesh.geometry.triangles);
    return { page, textures, draw: planMesh(frame, mesh, slot >> 1, frame.sight), use: programFor(features) };
  });
  return (pass) =>
    draws.forEach(({ page, textures, draw, use }, index) => {
      if (!use) return;
      use(pass, page, textures);
      draw(pass, firstMesh + index);
    });
}
