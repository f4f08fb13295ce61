// Faces in one plane. The rasteriser rounds their corners, which tilts each its own way, so the depth test cannot choose between
// them. Each face that lies on another is therefore painted again, in order: a little nearer, and writing no depth.
import type { Contacts } from '../../src/coplanar/contacts.js';
import { paintingOrder } from '../../src/coplanar/order.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { put } from '../../src/math/arrays.js';
import { FLAT_MARGIN, type Frame, ORDER, SLOPE_MARGIN } from '../frame.js';
import { readEntry, VERTEX } from '../layout.js';
import { memoize } from '../memoize.js';
import type { Page } from '../memory/heap.js';
import { Subsystem } from '../painter.js';
import type { GpuScene } from '../scene.js';
import type { TextureSet } from '../textures/textures.js';
import type { MeshBatch } from './batches.js';
import { requestOf, type SurfaceVariant } from './opaque.js';
import { GHOSTED, NO_DECALS } from './surface.wgsl.js';
import { Surfaces } from './surfaces.js';

const LAYOUT = [readEntry(VERTEX)];
const KEEP: GPUBlendComponent = { srcFactor: 'zero', dstFactor: 'one' };

const sourceWgsl = memoize(
  (features: number) => /* wgsl */ `
// Each triangle's row, and its three vertices.
@group(2) @binding(0) var<storage> triangles: array<vec4u>;

fn fetch(index: u32, instance: u32) -> Fetched {
  let triangle = triangles[index / 3u];
  return Fetched(triangle.x, rowVertex(triangle.x, triangle[1u + index % 3u], ${features}u));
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

/** `starts` has the first triangle of each of its faces, and then its end. */
type Run = ReturnType<typeof groupFor> & { readonly rows: number[]; readonly starts: number[] };

export class CoplanarFaces extends Subsystem {
  readonly #batcher = this.scene.shared(Surfaces).batches.batcher;
  readonly #triangles = this.createBuffer('coplanar triangles');
  /** The batch that each listed row was in. */
  #listedBatches: (MeshBatch | undefined)[] = [];
  #listedVersion = 0;
  #runs: Run[] = [];
  /** A face that takes decals lies on one that does not, which is drawn after it. */
  #coversLaterFaces = false;

  constructor(
    scene: GpuScene,
    readonly contacts: Contacts,
  ) {
    super(scene);
  }

  /** A row that has contacts has changed, and is now in this batch. */
  noteBatch(row: number, batch: MeshBatch | undefined): void {
    if (batch !== this.#listedBatches[row]) this.#listedVersion = -1;
  }

  prepare(frame: Frame): void {
    if (this.#listedVersion !== this.contacts.version) this.#list();
    if (!this.#runs.length) return;
    const early = this.#runs.filter(({ features }) => !(features & NO_DECALS));
    const late = this.#runs.filter(({ features }) => features & NO_DECALS);
    this.#draw(frame, ORDER.opaque + 1, early, 1);
    if (this.#coversLaterFaces) this.#draw(frame, ORDER.noDecals - 1, early, 1, true);
    this.#draw(frame, ORDER.noDecals + 1, late, this.#coversLaterFaces ? 2 : 1);
  }

  #list(): void {
    const { all, version } = this.contacts;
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
      const starts = [end];
      for (const { row, facet } of faces) {
        const { indices } = this.scene.store.content[row] as Geometry;
        list.reserve((end + facet.triangles.length) * 4);
        for (const triangle of facet.triangles) {
          for (let corner = 0; corner < 3; corner++) list.u32[end * 4 + 1 + corner] = indices[triangle * 3 + corner];
          list.u32[end++ * 4] = row;
        }
        starts.push(end);
      }
      return { ...group, rows: faces.map(({ row }) => row), starts };
    });
    list.touch(0, end * 4);
  }

  #draw(frame: Frame, order: number, runs: readonly Run[], margins: number, depthOnly = false): void {
    if (!runs.length) return;
    const { scene } = this;
    const requests = [false, true].map((back) => requestOf(frame, variantOf(back, margins, depthOnly)));
    const pipelines = runs.map(({ features, back }) => requests[+back].pipeline(features, sourceWgsl(features), LAYOUT));
    frame.draw(order, (pass) => {
      pass.setBindGroup(2, scene.gpu.bindGroup(LAYOUT, this.#triangles));
      runs.forEach(({ page, textures, rows, starts }, index) => {
        if (!pipelines[index]) return;
        pass.setPipeline(pipelines[index]);
        pass.setBindGroup(1, scene.drawData(page, textures));
        for (let from = 0, to = frame.sight ? 0 : rows.length; from < rows.length; from = ++to) {
          while (to < rows.length && !frame.sight!.hides(rows[to])) to++;
          if (to === from) continue;
          pass.draw((starts[to] - starts[from]) * 3, 1, starts[from] * 3);
          frame.drawCalls++;
        }
      });
    });
  }
}
