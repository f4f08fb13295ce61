// Paints repeated surfaces: opaque copies in a few draws of their own, the others as one item of the translucent pass.
import type { Geometry } from '../../src/geometry/geometry.js';
import { type Copies, scaleOf } from '../../src/instances/copies.js';
import type { Repeated } from '../../src/instances/repeated.js';
import { determinant } from '../../src/math/affine.js';
import { isSeeThrough } from '../../src/scene/material.js';
import { viewTest } from '../../src/scene/measure.js';
import { MIRRORED, NO_CULL } from '../../src/scene/store.js';
import { alphaOf } from '../../src/values/color.js';
import { type Frame, OPAQUE, UNPAINTED } from '../frame.js';
import { Bindings, uniformEntry, VERTEX } from '../memory/bindings.js';
import { Mirror } from '../memory/mirror.js';
import { type Painter, paintKind } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { showsHalf } from '../surfaces/batches.js';
import type { Material } from '../surfaces/materials.js';
import { type Mesh, uploadMesh } from '../surfaces/meshes.js';
import { opaqueVariant, SHADOW, surfacePipeline, type Variant } from '../surfaces/pipeline.js';
import { INSIDE_OUT, NO_DECALS } from '../surfaces/surface.wgsl.js';
import { quadsOf } from '../surfaces/translucent.wgsl.js';
import type { Item } from '../translucent/chunk.js';
import { Translucent } from '../translucent/translucent.js';
import { Clusters, SMALLEST_CLUSTER } from './clusters.js';
import { CopyBlock } from './copy-block.js';
import { copiesChunk, copiesSourceWgsl } from './shapes.wgsl.js';

/** GPUs handle many tiny instances badly, so a run of copies is about this many triangles. */
const RUN_TRIANGLES = 2048;

/** What kinds of copy there are. */
const SOLID = 1;
const SEE_THROUGH = 2;
const CLEAR = 4;
const UPRIGHT = 8;
const FLIPPED = 16;

const KIND_BY_ALPHA = Uint8Array.of(CLEAR, ...Array<number>(254).fill(SEE_THROUGH), SOLID);

function alphasOf({ colors }: Copies): number {
  if (!colors) return SOLID;
  let common = ~0;
  for (let index = 0; index < colors.length; index++) common &= colors[index];
  if (common >>> 24 === 255) return SOLID;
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

interface Shapes {
  readonly row: number;
  readonly block: CopyBlock;
  readonly mesh: Mesh;
  readonly uniform: Mirror;
  readonly bindings: Bindings;
  repeated: Repeated<Geometry>;
  kinds: number;
  material: Material;
  features: number;
  /** The features of each opaque draw. */
  draws: number[];
  item?: Item;
  /** Every copy is in `item`, whatever its own colour. */
  faded: boolean;
  /** What the camera sees, as from `Clusters`. */
  ranges?: number[];
  readonly clusters: Clusters;
}

type Held = Pick<Shapes, 'block' | 'clusters' | 'mesh' | 'uniform' | 'bindings'>;

class RepeatedShapes implements Painter<Repeated<Geometry>> {
  private readonly byRow = new Map<number, Shapes>();
  private readonly layout: GPUBindGroupLayout;
  private readonly translucent: Translucent;

  constructor(private readonly renderer: Renderer) {
    this.layout = renderer.gpu.layout('repeats', () => [uniformEntry(VERTEX)]);
    this.translucent = renderer.painter(Translucent);
    renderer.lighting.casters.add(this);
  }

  cast(pass: GPURenderPassEncoder, variant: Variant): number {
    let draws = 0;
    for (const shapes of this.byRow.values())
      draws += this.draw(pass, shapes, variant, variant === SHADOW ? undefined : shapes.ranges);
    return draws;
  }

  set(row: number, repeated: Repeated<Geometry>): void {
    const { store, rows, materials } = this.renderer;
    const { one, copies } = repeated;
    const alpha = store.opacity[row] * alphaOf(store.colorOf(row));
    if (!alpha || !repeated.bounds) return this.remove(row);
    const old = this.byRow.get(row);
    const kinds = kindsOf(copies, old);
    const faded = alpha < 1 || isSeeThrough(store.style[row], one.translucent);
    const sorts = faded || !!(kinds & SEE_THROUGH);
    const kept = old?.mesh.geometry === one && old.block.fits(copies, sorts) ? old : undefined;
    let held: Held;
    try {
      held = kept ?? this.upload(row, one, copies, sorts);
    } catch (error) {
      this.remove(row);
      throw error;
    }
    const material = materials.hold(store.style[row]);
    this.remove(row, kept);
    const { block, mesh } = held;
    if (kept?.repeated !== repeated || kept.faded !== faded) block.show(repeated);

    const features = this.renderer.clips.mark(mesh.features | material.features, one);
    const mirrored = !!(store.flags[row] & MIRRORED) !== determinant(repeated.inner) < 0;
    const sides = faded || !(kinds & SOLID) ? [] : [UPRIGHT, FLIPPED].filter((side) => kinds & side);
    const draws = sides.map((side) => features | ((side === FLIPPED) !== mirrored ? INSIDE_OUT : 0));
    const item = sorts ? { chunk: copiesChunk, quads: 0, page: block.block.page, sheet: material.sheet } : undefined;
    this.byRow.set(row, { ...held, row, repeated, kinds, material, features, draws, item, faded });
    rows.setPainted(row, block.data, material.index, features);
    if (item) this.translucent.add(row, item);
  }

  private upload(row: number, one: Geometry, copies: Copies, sorts: boolean): Held {
    const { renderer } = this;
    const run = 2 ** Math.ceil(Math.log2(Math.max(1, Math.min(RUN_TRIANGLES / one.triangles, copies.count, SMALLEST_CLUSTER))));
    let block!: CopyBlock;
    const allocate = (words: number) => ({
      ...(block = new CopyBlock(renderer, copies, sorts, words)).block,
      address: block.data,
    });
    const mesh = uploadMesh({ allocate }, one, run);
    const uniform = new Mirror(renderer.resources, 'repeats', 8, GPUBufferUsage.UNIFORM);
    uniform.u32.set([row, mesh.vertexCount, run]);
    uniform.f32.set(
      one.bounds!.max.map((end, axis) => end - one.pivot![axis]),
      4,
    );
    uniform.touch(0, 8);
    return { block, clusters: new Clusters(block), mesh, uniform, bindings: new Bindings(renderer.gpu.device) };
  }

  remove(row: number, kept?: Shapes): void {
    const shapes = this.byRow.get(row);
    if (!shapes) return;
    this.byRow.delete(row);
    this.translucent.delete(row);
    this.renderer.materials.release(shapes.material);
    if (kept) return;
    shapes.block.free();
    shapes.uniform.destroy();
  }

  prepare(frame: Frame): void {
    if (!this.byRow.size) return;
    const { store } = this.renderer;
    const { view } = frame;
    const inView = viewTest(store, view);
    for (const shapes of this.byRow.values()) {
      const { row, item, block, mesh, material, features } = shapes;
      const culls = !(store.flags[row] & NO_CULL);
      shapes.ranges = [];
      if (culls && !inView(row)) continue;
      if (item) item.quads = block.sort(view.forward, shapes.faded) * quadsOf(mesh.geometry.triangles, features);
      if (!shapes.draws.length) continue;
      const variant = opaqueVariant(frame, material.features & NO_DECALS);
      shapes.ranges = culls ? shapes.clusters.rangesIn(view, store, shapes.repeated) : undefined;
      frame.steps.push({
        order: variant.only ? UNPAINTED : OPAQUE,
        depth: 'write',
        draw: (pass) => void (frame.drawCalls += this.draw(pass, shapes, variant, shapes.ranges)),
      });
    }
  }

  /** Returns the count of draws. */
  private draw(pass: GPURenderPassEncoder, shapes: Shapes, variant: Variant, ranges?: number[]): number {
    const {
      kinds,
      draws,
      block: { lists },
    } = shapes;
    const sifts = draws.length > 1 || !!(kinds & (SEE_THROUGH | CLEAR));
    let calls = 0;
    for (const features of ranges?.length === 0 ? [] : draws) {
      const half = showsHalf(shapes.mesh, features, variant === SHADOW);
      const wgsl = (): string => copiesSourceWgsl({ features, lists, nearby: !!ranges, sifts, half });
      const source = { key: `copies ${lists} ${!ranges} ${sifts} ${half}`, layout: this.layout, wgsl };
      const pipeline = surfacePipeline(this.renderer, features, source, variant);
      if (!pipeline) continue;
      pass.setPipeline(pipeline);
      calls += this.drawRanges(pass, shapes, ranges, half);
    }
    return calls;
  }

  private drawRanges(
    pass: GPURenderPassEncoder,
    shapes: Shapes,
    ranges = [0, shapes.repeated.copies.count],
    half = false,
  ): number {
    const {
      mesh: {
        geometry,
        indicesAt,
        copies: run,
        block: { page },
      },
    } = shapes;
    const indices = geometry.indices.length / (half ? 2 : 1);
    let calls = 0;
    pass.setBindGroup(1, this.renderer.sources(page, shapes.material.sheet));
    pass.setBindGroup(2, shapes.bindings.of(this.layout, shapes.uniform.buffer));
    pass.setIndexBuffer(page.buffer, 'uint32');
    for (let at = 0; at < ranges.length; at += 2) {
      for (let start = ranges[at], end = ranges[at + 1]; start < end; calls++) {
        const within = start % run;
        const copies = Math.min(run - within, end - start);
        const runs = copies === run ? Math.floor((end - start) / run) : 1;
        pass.drawIndexed(copies * indices, runs, indicesAt + within * indices, 0, (start - within) / run);
        start += copies * runs;
      }
    }
    return calls;
  }

  silhouette(
    pass: GPURenderPassEncoder,
    row: number,
    index: number | null,
    use: (source: string, layout: GPUBindGroupLayout) => void,
  ): void {
    const shapes = this.byRow.get(row);
    if (!shapes || (index ?? 0) >= shapes.repeated.copies.count) return;
    use(copiesSourceWgsl({ features: shapes.mesh.features, lists: shapes.block.lists }), this.layout);
    this.drawRanges(pass, shapes, index === null ? undefined : [index, index + 1]);
  }
}

paintKind('repeated surface', RepeatedShapes);
