// Paints repeated surfaces: opaque copies in batches, and each set's others as one item of the translucent pass.
import { frustumPlanes } from '../../src/camera/view.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { type Copies, scaleOf } from '../../src/instances/copies.js';
import { MANY, type Repeated } from '../../src/instances/repeated.js';
import { determinant } from '../../src/math/affine.js';
import { put } from '../../src/math/arrays.js';
import { isWithinSides } from '../../src/math/boxes.js';
import { STYLE } from '../../src/scene/changes.js';
import { drawTest } from '../../src/scene/drawn.js';
import { isSeeThrough } from '../../src/scene/material.js';
import { MIRRORED, NO_CULL } from '../../src/scene/store.js';
import { alphaOf, knownOpaque } from '../../src/values/color.js';
import { type Frame, OPAQUE, UNPAINTED } from '../frame.js';
import { Pool } from '../memory/pool.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import type { Material } from '../surfaces/materials.js';
import { type Mesh, uploadMesh } from '../surfaces/meshes.js';
import { opaqueVariant, type Variant } from '../surfaces/pipeline.js';
import { NO_DECALS } from '../surfaces/surface.wgsl.js';
import { Surfaces } from '../surfaces/surfaces.js';
import { quadsOf } from '../surfaces/translucent.wgsl.js';
import type { Item } from '../translucent/chunk.js';
import { Translucent } from '../translucent/translucent.js';
import { CopyBatches, FLIPPED, type Member, SIFTS, UPRIGHT } from './batches.js';
import { Clusters, SMALLEST_CLUSTER } from './clusters.js';
import { CopyBlock } from './copy-block.js';
import { copiesChunk, type Sharing } from './shapes.wgsl.js';

/** GPUs handle many tiny instances badly, so a run of copies is about this many triangles; or fewer, of a mesh that few show. */
const RUN_TRIANGLES = 2048;
const SHORT_RUN_TRIANGLES = 128;
/** A larger mesh may not fit the page that small sets share. */
const MOST_SHARED_TRIANGLES = 16_384;

/** A set with no more triangles is not worth a draw, unless many others show its mesh. */
const MOST_MIXED_TRIANGLES = 1024;

function sharingOf({ triangles, common }: Geometry, count: number): Sharing {
  if (count > MANY || triangles > MOST_SHARED_TRIANGLES) return 'alone';
  return common || triangles * count > MOST_MIXED_TRIANGLES ? 'alike' : 'mixed';
}

const runOf = ({ triangles }: Geometry, wanted: number, most = SMALLEST_CLUSTER): number =>
  2 ** Math.ceil(Math.log2(Math.max(1, Math.min(wanted / triangles, most, SMALLEST_CLUSTER))));

/** What kinds of copy there are, beside UPRIGHT and FLIPPED. */
const SOLID = 8;
const SEE_THROUGH = 16;
const CLEAR = 32;

const KIND_BY_ALPHA = Uint8Array.of(CLEAR, ...Array<number>(254).fill(SEE_THROUGH), SOLID);

function alphasOf({ colors }: Copies): number {
  if (!colors || knownOpaque.has(colors)) return SOLID;
  let kinds = 0;
  for (let index = 0; index < colors.length; index++) kinds |= KIND_BY_ALPHA[colors[index] >>> 24];
  return kinds;
}

function sidesOf(copies: Copies): number {
  let kinds = copies.scales ? 0 : UPRIGHT;
  for (let index = 0; copies.scales && index < copies.count; index++) {
    kinds |= scaleOf(copies, index, 0) * scaleOf(copies, index, 1) * scaleOf(copies, index, 2) < 0 ? FLIPPED : UPRIGHT;
  }
  return kinds;
}

/** Reads only the lists that have changed. */
const kindsOf = (copies: Copies, old?: Shapes): number =>
  (old?.repeated.copies.colors === copies.colors ? old.kinds & (SOLID | SEE_THROUGH | CLEAR) : alphasOf(copies)) |
  (old?.repeated.copies.scales === copies.scales ? old.kinds & (UPRIGHT | FLIPPED) : sidesOf(copies));

interface Shapes extends Member {
  readonly block: CopyBlock;
  /** The row's `data`. What is translucent finds its header from its mesh, and so has that in its own block. */
  readonly data: number;
  repeated: Repeated<Geometry>;
  kinds: number;
  material?: Material;
  features: number;
  item?: Item;
  /** Every copy is in `item`, whatever its own colour. */
  faded?: boolean;
}

export class RepeatedShapes implements Painter<Repeated<Geometry>> {
  readonly #byRow: (Shapes | undefined)[] = [];
  /** The sets that have an item, and those that are culled in clusters. */
  readonly #sorted = new Set<Shapes>();
  readonly #clustered = new Map<Shapes, Clusters>();
  readonly #meshes: Pool<Geometry, Mesh>;
  readonly #batches: CopyBatches;
  readonly #translucent: Translucent;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    const { heap } = renderer;
    this.#meshes = new Pool(
      (one) => uploadMesh(heap, one, runOf(one, one.common ? RUN_TRIANGLES : SHORT_RUN_TRIANGLES)),
      (mesh) => heap.free(mesh.block),
    );
    this.#batches = new CopyBatches(renderer);
    this.#translucent = renderer.painter(Translucent);
    renderer.lighting.casters.add(this);
  }

  cast(pass: GPURenderPassEncoder, variant: Variant): number {
    return this.#batches.draw(pass, variant);
  }

  set(row: number, repeated: Repeated<Geometry>, bits: number): void {
    const { store, rows, materials, clips } = this.#renderer;
    const { one, copies } = repeated;
    const alpha = store.opacity[row] * alphaOf(store.colorOf(row));
    if (!alpha || !repeated.bounds) return this.remove(row);
    let shapes = this.#byRow[row];
    const kinds = kindsOf(copies, shapes);
    const faded = alpha < 1 || isSeeThrough(store.style[row], one.translucent);
    const sorts = faded || !!(kinds & SEE_THROUGH);
    const held = shapes?.material;
    const material = held && !(bits & STYLE) ? held : materials.hold(store.style[row]);
    if (held && bits & STYLE) materials.release(held);
    if (shapes?.mesh.geometry !== one || !shapes.block.fits(copies, sorts)) {
      if (shapes) shapes.material = undefined;
      try {
        shapes = this.#upload(row, repeated, sorts, sharingOf(one, copies.count));
      } catch (error) {
        materials.release(material);
        throw error;
      } finally {
        this.remove(row);
      }
      put(this.#byRow, row, shapes);
      if (copies.count > MANY) this.#clustered.set(shapes, new Clusters(shapes.block));
      if (sorts) this.#sorted.add(shapes);
    }
    const { block, mesh } = shapes;
    if (shapes.repeated !== repeated || shapes.faded !== faded) block.show(repeated);
    const features = clips.mark(mesh.features | material.features, one);
    shapes.repeated = repeated;
    shapes.kinds = kinds;
    shapes.material = material;
    shapes.features = features;
    shapes.faded = faded;
    rows.setPainted(row, shapes.data, material.index, features);
    if (sorts)
      this.#translucent.add(row, (shapes.item = { chunk: copiesChunk, quads: 0, page: block.block.page, sheet: material.sheet }));

    const sides = faded || !(kinds & SOLID) ? 0 : kinds & (UPRIGHT | FLIPPED);
    const both = sides === (UPRIGHT | FLIPPED);
    const mirrored = !!(store.flags[row] & MIRRORED) !== determinant(repeated.inner) < 0;
    const passes =
      (mirrored && sides && !both ? sides ^ (UPRIGHT | FLIPPED) : sides) | (both || kinds & (SEE_THROUGH | CLEAR) ? SIFTS : 0);
    this.#batches.add(shapes, features, block.lists, passes, material.sheet);
  }

  /** A set that is `alone` has its mesh in its own block, and draws of its own. */
  #upload(row: number, repeated: Repeated<Geometry>, sorts: boolean, sharing: Sharing): Shapes {
    const alone = sharing === 'alone';
    const { one, copies } = repeated;
    const { count } = copies;
    let block!: CopyBlock;
    const allocate = (words: number) => ({
      ...(block = new CopyBlock(this.#renderer, copies, sorts, words)).block,
      address: block.data,
    });
    const own = alone || sorts ? uploadMesh({ allocate }, one, alone ? runOf(one, RUN_TRIANGLES, count) : 1) : undefined;
    block ??= new CopyBlock(this.#renderer, copies, sorts, 0);
    const mesh = alone ? own! : this.#poolOf(sharing).hold(one);
    if (mesh.block.page === block.block.page) {
      const { address: data } = (own ?? mesh).block;
      return {
        row,
        header: block.data,
        count,
        mesh,
        sharing,
        batch: undefined,
        place: 0,
        block,
        data,
        repeated,
        kinds: 0,
        material: undefined,
        features: 0,
        item: undefined,
        faded: undefined,
      };
    }
    // A draw reads one page.
    this.#poolOf(sharing).release(one);
    block.free();
    return this.#upload(row, repeated, sorts, 'alone');
  }

  #poolOf(sharing: Sharing): Pool<Geometry, Mesh> {
    return sharing === 'mixed' ? this.#renderer.painter(Surfaces).meshes : this.#meshes;
  }

  remove(row: number): void {
    const shapes = this.#byRow[row];
    if (!shapes) return;
    this.#byRow[row] = undefined;
    this.#batches.delete(shapes);
    if (shapes.count > MANY) this.#clustered.delete(shapes);
    if (shapes.item && this.#sorted.delete(shapes)) this.#translucent.delete(row);
    if (shapes.material) this.#renderer.materials.release(shapes.material);
    if (shapes.sharing !== 'alone') this.#poolOf(shapes.sharing).release(shapes.mesh.geometry);
    shapes.block.free();
  }

  prepare(frame: Frame): void {
    if (!this.#batches.all.size) return;
    const { store } = this.#renderer;
    const { view } = frame;
    const seen = isWithinSides(store.looseBounds!, frustumPlanes(view), view.eye) ? undefined : drawTest(store, view);
    this.#batches.list(seen);
    for (const { row, item, block, faded, mesh, features } of this.#sorted) {
      if (seen?.(row) ?? true) item!.quads = block.sort(view.forward, faded!) * quadsOf(mesh.geometry.triangles, features);
    }
    for (const [{ row, batch, repeated }, clusters] of this.#clustered) {
      const culled = seen && !(store.flags[row] & NO_CULL);
      batch!.nearby = culled && batch!.seen && batch!.passes ? clusters.rangesIn(view, store, repeated) : undefined;
    }
    for (const unpainted of this.#batches.unpainted ? [0, NO_DECALS] : [0]) {
      const draw = (pass: GPURenderPassEncoder): void =>
        void (frame.drawCalls += this.#batches.draw(pass, opaqueVariant(frame, unpainted)));
      frame.steps.push({ order: unpainted ? UNPAINTED : OPAQUE, depth: 'write', draw });
    }
  }

  silhouette(
    pass: GPURenderPassEncoder,
    row: number,
    index: number | null,
    use: (source: string, layout: GPUBindGroupLayout) => void,
  ): void {
    const shapes = this.#byRow[row];
    if (shapes && (index ?? 0) < shapes.count) this.#batches.silhouette(pass, shapes, index, use);
  }
}
