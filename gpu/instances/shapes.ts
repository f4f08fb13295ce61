// Paints repeated surfaces: opaque copies in batches, and each set's others as one item of the translucent pass.
import { frustumPlanes } from '../../src/camera/view.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { type Copies, scaleOf } from '../../src/instances/copies.js';
import { MANY, type Repeated } from '../../src/instances/repeated.js';
import { determinant } from '../../src/math/affine.js';
import { put } from '../../src/math/arrays.js';
import { isWithinSides } from '../../src/math/boxes.js';
import { drawTest } from '../../src/scene/drawn.js';
import { isSeeThrough } from '../../src/scene/material.js';
import { GHOST, MIRRORED, NO_CULL } from '../../src/scene/store.js';
import { alphaOf, knownOpaque } from '../../src/values/color.js';
import { withCapFeatures } from '../clips/cap-features.js';
import type { Frame } from '../frame.js';
import { Billboards } from '../labels/billboards.js';
import { Pool } from '../memory/pool.js';
import type { Silhouette } from '../outlines/silhouette.js';
import { type Feature, type Painter, Subsystem } from '../painter.js';
import type { Material } from '../surfaces/materials.js';
import { type Mesh, uploadMesh } from '../surfaces/meshes.js';
import { COLORMAPPED, ghosted } from '../surfaces/surface.wgsl.js';
import { Surfaces } from '../surfaces/surfaces.js';
import { quadsOf } from '../surfaces/translucent.wgsl.js';
import type { TranslucentItem } from '../translucent/translucent.wgsl.js';
import { CopyBatches, type CopySet, FILTERED, FLIPPED, UPRIGHT } from './batches.js';
import { RepeatedBillboards } from './billboards.js';
import { Clusters, SMALLEST_CLUSTER } from './clusters.js';
import { CopyBlock } from './copy-block.js';
import { CopyColors } from './copy-colors.js';
import { copiesChunk, copiesSilhouette, type Sharing } from './shapes.wgsl.js';

/** GPUs handle many tiny instances badly, so each instance is copies of about this many triangles; or fewer, of a mesh that few show. */
const INSTANCE_TRIANGLES = 2048;
const SHORT_INSTANCE_TRIANGLES = 128;
/** A larger mesh may not fit the page that small sets share. */
const MAX_SHARED_TRIANGLES = 16_384;

/** A set with no more triangles is not worth a draw, unless many others show its mesh. */
const MAX_MIXED_TRIANGLES = 1024;

function sharingOf({ triangles, common }: Geometry, count: number): Sharing {
  if (count > MANY || triangles > MAX_SHARED_TRIANGLES) return 'alone';
  return common || triangles * count > MAX_MIXED_TRIANGLES ? 'alike' : 'mixed';
}

const copiesPerInstance = ({ triangles }: Geometry, wanted: number, most = SMALLEST_CLUSTER): number =>
  2 ** Math.ceil(Math.log2(Math.max(1, Math.min(wanted / triangles, most, SMALLEST_CLUSTER))));

/** What kinds of copy there are, beside UPRIGHT and FLIPPED. */
const SOLID = 8;
const SEE_THROUGH = 16;
const CLEAR = 32;

const KIND_BY_ALPHA = Uint8Array.of(CLEAR, ...Array<number>(254).fill(SEE_THROUGH), SOLID);

function alphasOf({ colors, values, hasGaps }: Copies): number {
  if (values) return hasGaps ? SOLID | CLEAR : SOLID;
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
  (copies.colors && old?.repeated.copies.colors === copies.colors
    ? old.kinds & (SOLID | SEE_THROUGH | CLEAR)
    : alphasOf(copies)) | (old?.repeated.copies.scales === copies.scales ? old.kinds & (UPRIGHT | FLIPPED) : sidesOf(copies));

interface Shapes extends CopySet {
  /** The row's `data`. What is translucent finds its header from its mesh, and so has that in its own block. */
  readonly data: number;
  repeated: Repeated<Geometry>;
  kinds: number;
  material?: Material;
  features: number;
  item?: TranslucentItem;
  /** Every copy is in `item`, whatever its own colour. */
  faded?: boolean;
}

/** Every set has every field from the start, so that all have one hidden class. */
const UNSET = { material: undefined, item: undefined, faded: undefined };

class RepeatedShapes extends Subsystem implements Painter<Repeated<Geometry>> {
  readonly #byRow: (Shapes | undefined)[] = [];
  /** The sets that have an item, and those that are culled in clusters. */
  readonly #sorted = new Set<Shapes>();
  readonly #clustered = new Map<Shapes, Clusters>();
  readonly #meshes = new Pool<Geometry, Mesh>(
    (one) => uploadMesh(this.scene.heap, one, copiesPerInstance(one, one.common ? INSTANCE_TRIANGLES : SHORT_INSTANCE_TRIANGLES)),
    (mesh) => this.scene.heap.free(mesh.block),
  );
  readonly #batches = new CopyBatches(this.scene, this.#byRow);

  set(row: number, repeated: Repeated<Geometry>): void {
    const { store, rows, materials, standIns } = this.scene;
    const { copies } = repeated;
    const alpha = store.opacity[row] * alphaOf(store.colorOf(row));
    if (!alpha || !repeated.bounds) return this.remove(row);
    let shapes = this.#byRow[row];
    const kinds = kindsOf(copies, shapes);
    const ghost = store.flags[row] & GHOST;
    const faded = !ghost && (alpha < 1 || isSeeThrough(store.style[row], repeated.one.translucent));
    const sorts = faded || (!ghost && !!(kinds & SEE_THROUGH));
    const one = standIns && (faded || (sorts && !(kinds & SOLID))) ? standIns.of(row, repeated.one) : repeated.one;
    const oldMaterial = shapes?.material;
    const material = materials.acquire(store.style[row], one);
    if (oldMaterial) materials.release(oldMaterial);
    if (shapes?.mesh.geometry !== one || !shapes.block.fits(copies, sorts)) {
      if (shapes) shapes.material = undefined;
      try {
        shapes = this.#upload(row, repeated, one, sorts, sharingOf(one, copies.count));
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
    const own = (mesh.features & ~(copies.values ? COLORMAPPED : 0)) | material.features;
    const features = ghost ? ghosted(own) : withCapFeatures(own, one);
    shapes.repeated = repeated;
    shapes.kinds = kinds;
    shapes.material = material;
    shapes.features = features;
    shapes.faded = faded;
    rows.setPainterData(row, shapes.data, material.index, features);
    const ranks = copies.count * quadsOf(one.triangles, features);
    if (sorts)
      shapes.item = {
        chunk: this.scene.materials.chunkFor(copiesChunk, features),
        quads: 0,
        ranks,
        page: block.block.page,
        textures: material.textures,
      };
    if (sorts) this.scene.translucent.add(row, shapes.item);

    const sides = faded || !(ghost || kinds & SOLID) ? 0 : kinds & (UPRIGHT | FLIPPED);
    const both = sides === (UPRIGHT | FLIPPED);
    const mirrored = !!(store.flags[row] & MIRRORED) !== determinant(repeated.inner) < 0;
    const drawn =
      (mirrored && sides && !both ? sides ^ (UPRIGHT | FLIPPED) : sides) | (both || kinds & (SEE_THROUGH | CLEAR) ? FILTERED : 0);
    this.#batches.add(shapes, features, drawn, material.textures);
  }

  /** A set that is `alone` has its mesh in its own block, and draws of its own. */
  #upload(row: number, repeated: Repeated<Geometry>, one: Geometry, sorts: boolean, sharing: Sharing): Shapes {
    const alone = sharing === 'alone';
    const { copies } = repeated;
    const { count } = copies;
    let block!: CopyBlock;
    const allocate = (words: number) => ({
      ...(block = new CopyBlock(this.scene, row, copies, sorts, words)).block,
      address: block.data,
    });
    const repeats = alone ? copiesPerInstance(one, INSTANCE_TRIANGLES, count) : 1;
    const own = alone || sorts ? uploadMesh({ allocate }, one, repeats) : undefined;
    block ??= new CopyBlock(this.scene, row, copies, sorts, 0);
    const mesh = alone ? own! : this.#poolOf(sharing).acquire(one);
    if (mesh.block.page === block.block.page) {
      const { address: data } = (own ?? mesh).block;
      return { row, count, mesh, sharing, block, data, repeated, kinds: 0, features: 0, ...UNSET };
    }
    // A draw reads one page.
    this.#poolOf(sharing).release(one);
    block.free();
    return this.#upload(row, repeated, one, sorts, 'alone');
  }

  #poolOf(sharing: Sharing): Pool<Geometry, Mesh> {
    return sharing === 'mixed' ? this.scene.shared(Surfaces).meshes : this.#meshes;
  }

  remove(row: number): void {
    const shapes = this.#byRow[row];
    if (!shapes) return;
    this.#byRow[row] = undefined;
    this.#batches.batcher.delete(row);
    if (shapes.count > MANY) this.#clustered.delete(shapes);
    if (shapes.item && this.#sorted.delete(shapes)) this.scene.translucent.delete(row);
    if (shapes.material) this.scene.materials.release(shapes.material);
    if (shapes.sharing !== 'alone') this.#poolOf(shapes.sharing).release(shapes.mesh.geometry);
    shapes.block.free();
  }

  isOpaque(row: number): boolean {
    const shapes = this.#byRow[row];
    return !!shapes && !shapes.faded && !(shapes.kinds & (SEE_THROUGH | CLEAR));
  }

  prepare(frame: Frame): void {
    const { batcher } = this.#batches;
    if (!batcher.all.length) return;
    const { store } = this.scene;
    const { view, sight } = frame;
    const seen =
      !sight && isWithinSides(store.looseBounds!, frustumPlanes(view), view.eye) ? undefined : drawTest(store, view, sight);
    this.#batches.list(seen);
    for (const { rows, slots, corners, sides } of batcher.all) if (sides) frame.weigh((rows.length * slots * corners) / 3);
    for (const { row, item, block, faded, mesh, features } of this.#sorted) {
      if (seen?.(row) ?? true) item!.quads = block.sort(view.forward, faded!) * quadsOf(mesh.geometry.triangles, features);
    }
    for (const [{ row, repeated }, clusters] of this.#clustered) {
      const batch = batcher.batchOf(row)!;
      const culled = seen && !(store.flags[row] & NO_CULL);
      batch.visibleRanges = culled && batch.seen && batch.sides ? clusters.rangesIn(view, store, repeated) : undefined;
    }
    frame.surfaces.push({ features: batcher.features, plan: (request) => this.#batches.plan(frame, request) });
  }

  silhouette(_: Frame, row: number, instance: number | null): Silhouette | undefined {
    const shapes = this.#byRow[row];
    if (!shapes || (instance ?? 0) >= shapes.count) return;
    const { block, count, mesh } = shapes;
    const corners = mesh.geometry.triangles * 3;
    const vertices = Math.min(corners * (instance === null ? count : 1), 2 ** 32 - 1);
    return { shader: copiesSilhouette, page: block.block.page, data: [block.data, instance ?? 0], vertices };
  }
}

export const instanceFeature: Feature = {
  painters: { billboard: Billboards, 'repeated surface': RepeatedShapes, 'repeated billboard': RepeatedBillboards },
  passes: [CopyColors],
};
