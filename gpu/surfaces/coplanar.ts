// Faces in one plane. The rasteriser rounds their corners, which tilts each its own way, so the depth test cannot choose between
// them. Each face that lies on another is therefore painted again, in order: a little nearer, and writing no depth.
import { Contacts } from '../../src/coplanar/contacts.js';
import { paintingOrder } from '../../src/coplanar/order.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { put } from '../../src/math/arrays.js';
import { type Changes, CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import { createSlices } from '../../src/slices.js';
import { type Frame, ORDER, SLOPE_MARGIN } from '../frame.js';
import { readEntry, VERTEX } from '../layout.js';
import { memoize } from '../memoize.js';
import type { Page } from '../memory/heap.js';
import { type Pass, Subsystem } from '../painter.js';
import type { TextureSet } from '../textures/textures.js';
import type { MeshBatch } from './batches.js';
import { requestOf, type SurfaceVariant } from './opaque.js';
import { GHOSTED, GLASS, NO_DECALS } from './surface.wgsl.js';
import { Surfaces } from './surfaces.js';

/** In the depth's last bits: what rounding costs a face that is seen square on, and so has no slope. */
export const FLAT_MARGIN = 64;
/** How long a search may hold up its frame. */
const SEARCH_MS = 4;
/** A frame in which more rows come or move leaves them to a later one, so that a crowd in motion is not searched again and again. */
const MAX_ROWS_AT_ONCE = 2048;
const REST_MS = 200;

const LAYOUT = [readEntry(VERTEX)];
const KEEP: GPUBlendComponent = { srcFactor: 'zero', dstFactor: 'one' };

const sourceWgsl = memoize(
  (features: number) => /* wgsl */ `
// Each triangle's row, and its number in the row's mesh.
@group(2) @binding(0) var<storage> triangles: array<vec2u>;

fn fetch(index: u32, instance: u32) -> Fetched {
  let triangle = triangles[index / 3u];
  let vertex = meshIndex(rows[triangle.x].data, triangle.y * 3u + index % 3u);
  return Fetched(triangle.x, rowVertex(triangle.x, vertex, ${features}u));
}`,
);

const variantOf = memoize((back: boolean, margins: number, depthOnly: boolean): SurfaceVariant => ({
  without: 0,
  only: 0,
  state: () => ({
    cullMode: back ? 'front' : 'back',
    depthSlopeBias: SLOPE_MARGIN * margins,
    depthBias: FLAT_MARGIN * margins,
    depthWrite: depthOnly,
    blend: depthOnly ? { color: KEEP, alpha: KEEP } : undefined,
  }),
}));

/** What faces must have in common to share a draw. */
const groupFor = memoize((page: Page, textures: TextureSet | undefined, features: number, back: boolean) => ({
  page,
  textures,
  features,
  back,
}));

type Run = ReturnType<typeof groupFor> & { readonly first: number; readonly count: number };

export class CoplanarPass extends Subsystem implements Pass {
  readonly #batcher = this.scene.shared(Surfaces).batches.batcher;
  readonly #contacts = new Contacts(this.scene.store);
  readonly #triangles = this.createBuffer('coplanar triangles');
  /** The batch that each listed row was in. */
  #listedBatches: (MeshBatch | undefined)[] = [];
  #listedVersion = 0;
  #runs: Run[] = [];
  /** A face that takes decals lies on one that does not, which is drawn after it. */
  #coversLaterFaces = false;
  #searching?: Promise<void>;
  #hasCrowdMoved = false;

  sync({ rows, bits, count }: Changes): void {
    const contacts = this.#contacts;
    const { content } = this.scene.store;
    let moved = 0;
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      const batch = this.#batcher.batchOf(row);
      const geometry = batch && !(batch.features & GLASS) ? (content[row] as Geometry) : undefined;
      if (contacts.set(row, geometry?.rest ? undefined : geometry, !!(bits[row] & (TRANSFORM | CONTENT)))) moved++;
      if (contacts.involves(row) && batch !== this.#listedBatches[row]) this.#listedVersion = -1;
    }
    if (moved > MAX_ROWS_AT_ONCE) this.#hasCrowdMoved = true;
  }

  prepare(frame: Frame): void {
    const contacts = this.#contacts;
    // A preview's contacts would be found and drawn again with each batch, and then thrown away.
    const mayWait = this.scene.store.previews > 0;
    if (contacts.needsSearch && !mayWait && !this.#searching && !this.#hasCrowdMoved) this.#search();
    // The crowd's own picture comes first, and this frame may not be drawn.
    if (this.#hasCrowdMoved) frame.encode(ORDER.cull, () => (this.#hasCrowdMoved = false));
    // Work would show the scene as loading, which a search that follows every move must not.
    if (this.#searching && frame.request.final) frame.work.push(this.#searching);
    else if (this.#searching || (contacts.needsSearch && !mayWait)) frame.refineIn = Math.min(frame.refineIn, REST_MS);
    contacts.followDocument();
    if (this.#listedVersion !== contacts.version) this.#list();
    if (!this.#runs.length) return;
    const early = this.#runs.filter(({ features }) => !(features & NO_DECALS));
    const late = this.#runs.filter(({ features }) => features & NO_DECALS);
    this.#draw(frame, ORDER.opaque + 1, early, 1);
    if (this.#coversLaterFaces) this.#draw(frame, ORDER.noDecals - 1, early, 1, true);
    this.#draw(frame, ORDER.noDecals + 1, late, this.#coversLaterFaces ? 2 : 1);
  }

  #search(): void {
    const start = performance.now();
    const steps = this.#contacts.search();
    let done: boolean | undefined;
    do ({ done } = steps.next());
    while (!done && performance.now() < start + SEARCH_MS);
    if (done) return;
    const finish = async (): Promise<void> => {
      const slices = createSlices();
      do await slices.yieldIfDue();
      while (!steps.next().done);
      this.#searching = undefined;
    };
    this.#searching = finish();
  }

  #list(): void {
    const { all, version } = this.#contacts;
    const list = this.#triangles;
    const batches: (MeshBatch | undefined)[] = (this.#listedBatches = []);
    const isLate = (row: number): number => batches[row]!.features & NO_DECALS;
    this.#listedVersion = version;
    for (const { lower, upper } of all.values())
      for (const { row } of [lower, upper]) put(batches, row, this.#batcher.batchOf(row));
    // Ghosts keep their contacts, so that making them solid again needs no search.
    const solid = [...all.values()].filter(
      ({ lower, upper }) => !((batches[lower.row]!.features | batches[upper.row]!.features) & GHOSTED),
    );
    this.#coversLaterFaces = solid.some(({ lower, upper }) => isLate(lower.row) > isLate(upper.row));
    let end = 0;
    this.#runs = paintingOrder(solid, ({ row, back }) => {
      const { page, textures, features } = batches[row]!;
      return groupFor(page, textures, features, back);
    }).map(([group, faces]) => {
      const first = end;
      for (const { row, facet } of faces) {
        list.reserve((end + facet.triangles.length) * 2);
        for (const triangle of facet.triangles) {
          list.u32[end * 2] = row;
          list.u32[end++ * 2 + 1] = triangle;
        }
      }
      return { ...group, first, count: end - first };
    });
    list.touch(0, end * 2);
  }

  #draw(frame: Frame, order: number, runs: readonly Run[], margins: number, depthOnly = false): void {
    if (!runs.length) return;
    const { scene } = this;
    const requests = [false, true].map((back) => requestOf(frame, variantOf(back, margins, depthOnly)));
    const pipelines = runs.map(({ features, back }) => requests[+back].pipeline(features, sourceWgsl(features), LAYOUT));
    frame.draw(order, (pass) => {
      pass.setBindGroup(2, scene.gpu.bindGroup(LAYOUT, this.#triangles));
      runs.forEach(({ page, textures, first, count }, index) => {
        if (!pipelines[index]) return;
        pass.setPipeline(pipelines[index]);
        pass.setBindGroup(1, scene.drawData(page, textures));
        pass.draw(count * 3, 1, first * 3);
        frame.drawCalls++;
      });
    });
  }
}
