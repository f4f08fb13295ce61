// Draws `edges` on a Geometry or its copies. Silhouettes are found by the vertex shader, so a camera move costs nothing.
import type { Geometry } from '../../src/geometry/geometry.js';
import { meshOf, type Shape } from '../../src/instances/repeated.js';
import { markCreases, edgeSourceOf } from '../../src/lines/creases.js';
import { findEdges, type MeshEdges } from '../../src/lines/edges.js';
import { AFFINE, transform } from '../../src/math/affine.js';
import { resized } from '../../src/math/arrays.js';
import { subtract } from '../../src/math/vectors.js';
import { type Changes, TRANSFORM } from '../../src/scene/changes.js';
import { GHOST } from '../../src/scene/store.js';
import { DEFAULT_STYLE } from '../../src/scene/style.js';
import { createSlices, finish } from '../../src/slices.js';
import { alphaOf } from '../../src/values/color.js';
import { amountOf, formatCount, inPixels } from '../../src/values/kinds.js';
import type { Frame } from '../frame.js';
import { memoize } from '../memoize.js';
import type { Block } from '../memory/heap.js';
import { Pool } from '../memory/pool.js';
import { type Feature, type Pass, Subsystem } from '../painter.js';
import type { ShaderChunk, TranslucentItem } from '../translucent/translucent.wgsl.js';
import { type EdgeItem, EdgeSieve } from './edge-sieve.js';
import { EdgeTable } from './edge-table.js';
import { edgesWgsl, outlinesWgsl, translucentEdgesWgsl } from './edges.wgsl.js';
import { LINE } from './strip.wgsl.js';
import { StripList } from './strips.js';
import { stripsChunk } from './strips.wgsl.js';

/** So much may be spent on finding edges within a frame. The rest is done between frames. */
const BUDGET_MS = 10;
const MAX_COPIED = 16_000_000;
/** In degrees: how much the sides of a round shape turn, and more than those of its stand-ins do. */
const FACET_ANGLE = { full: 7.5, standIn: 60 };

type Creased = Readonly<{ shape: Shape; angle: number }>;
const creasedOf = memoize((shape: Shape, angle: number): Creased => ({ shape, angle }));

const edgesChunk: ShaderChunk = {
  ...stripsChunk,
  name: 'edges',
  vertexBindings: ({ scene }) => ({ 'var<storage> edgeTable: array<u32>': scene.shared(EdgePass).table }),
  wgsl: translucentEdgesWgsl,
};

/** Kept for as long as the geometry is, so that edges can be switched on and off freely. */
const found = new WeakMap<Geometry, MeshEdges>();

class EdgePass extends Subsystem implements Pass {
  static readonly id = 'EdgePass';
  readonly first = true;
  readonly table = new EdgeTable(this.scene.resources, 'edge table');
  readonly #solid = new StripList(this.scene, { label: 'edges', name: 'edge', wgsl: edgesWgsl }, { withinRows: true });
  readonly #sieve = new EdgeSieve(this.scene);
  /** The last frame had `detail`. */
  #sifts = true;
  /** One row has the whole outline of a solid that several make up. */
  readonly #outlines = new StripList(this.scene, { label: 'cut outlines', name: 'outline', wgsl: outlinesWgsl('heap') });
  readonly #blocks = new Pool<Creased, Block>(
    (creased) => this.#upload(creased),
    (block) => this.scene.heap.free(block),
  );
  readonly #shapeOfRow = new Map<number, Creased>();
  readonly #searches = new Map<Geometry, Generator<void, MeshEdges>>();
  readonly #waiting = new Set<number>();
  /** The search that goes on between frames. */
  #searching?: Promise<void>;

  /** A header, points, edges, and the transform of each copy if there are any. */
  #upload({ shape, angle }: Creased): Block {
    const { positions: own, centre, pivot } = meshOf(shape);
    const { indices: edges, extraPoints } = found.get(edgeSourceOf(meshOf(shape)))!;
    const positions = extraPoints.length ? resized(own, own.length + extraPoints.length) : own;
    positions.set(extraPoints, own.length);
    const copies = 'one' in shape ? shape.copies.count : 0;
    if (copies * edges.length > MAX_COPIED * 4) throw new RangeError(`the limit is ${formatCount(MAX_COPIED)} for all copies`);
    const block = this.scene.heap.allocate(LINE.words + positions.length + edges.length + copies * AFFINE);
    const { address } = block;
    const { u32, f32 } = block.page;
    const pointsAt = (u32[address + LINE.at.pointsAt] = address + LINE.words);
    u32[address + LINE.at.quads] = (edges.length / 4) * (copies || 1);
    u32[address + LINE.at.edgesPerCopy] = copies && edges.length / 4;
    const edgesAt = (u32[address + LINE.at.edgesAt] = pointsAt + positions.length);
    u32.set(edges, edgesAt);
    if (angle !== DEFAULT_STYLE.edgeAngle) markCreases(u32.subarray(edgesAt, edgesAt + edges.length), positions, angle);
    for (let axis = 0; axis < 3; axis++) {
      const shift = centre[axis] - pivot![axis];
      for (let at = axis; at < positions.length; at += 3) f32[pointsAt + at] = positions[at] + shift;
    }
    for (let index = 0; 'one' in shape && index < copies; index++) {
      const at = pointsAt + positions.length + edges.length + index * AFFINE;
      const place = shape.place(index);
      f32.set(place, at);
      f32.set(subtract(transform(place, 0, pivot!), shape.pivot), at + 9);
    }
    return block;
  }

  sync({ rows, bits, count, union }: Changes): void {
    if (union === TRANSFORM) return;
    for (let index = 0; index < count; index++) if (bits[rows[index]] !== TRANSFORM) this.#update(rows[index]);
  }

  #shapeAt(row: number): Shape | undefined {
    const content = this.scene.store.shown(row);
    if (content?.bounds && (content.kind === 'surface' || content.kind === 'repeated surface')) return content as Shape;
  }

  /** A stand-in is small, and is searched at once, so that no frame lacks its edges. */
  #standIn(row: number, full: Shape): Shape {
    if ('one' in full) return full;
    const mesh = this.scene.standIns?.of(row, full) ?? full;
    if (mesh !== full && !found.has(mesh)) found.set(mesh, finish(findEdges(mesh)));
    return mesh;
  }

  #update(row: number): void {
    const { store, report } = this.scene;
    const { edges, edgeWidth, edgeAngle } = store.style[row];
    const old = this.#shapeOfRow.get(row);
    if (!edges && !old) return;
    const full = this.#shapeAt(row);
    const shape = full && edges && edgeAngle > FACET_ANGLE.full ? this.#standIn(row, full) : full;
    const geometry = shape && edgeSourceOf(meshOf(shape));
    const alpha = store.flags[row] & GHOST ? 0 : amountOf(edgeWidth) && alphaOf(edges ?? 0) * store.opacity[row];
    let item: EdgeItem | undefined;
    this.#shapeOfRow.delete(row);
    if (geometry && alpha && !found.has(geometry)) {
      this.#waiting.add(row);
      if (!this.#searches.has(geometry)) this.#searches.set(geometry, findEdges(geometry));
    } else if (geometry && alpha) {
      try {
        const creased = creasedOf(shape, shape === full ? edgeAngle : Math.max(edgeAngle, FACET_ANGLE.standIn));
        const { page, address } = this.#blocks.acquire(creased);
        const half = amountOf(edgeWidth) / (inPixels(edgeWidth) ? -2 : 2);
        const quads = (found.get(geometry)!.indices.length / 4) * ('one' in shape ? shape.copies.count : 1);
        item = { line: address, quads, page, color: edges!, half };
        this.#shapeOfRow.set(row, creased);
      } catch (error) {
        report(row, new RangeError(`edges: ${(error as Error).message}`));
      }
    }
    const sifted = this.#sieve.set(row, alpha === 1 && this.#sifts ? item : undefined);
    if (item && alpha === 1 && !sifted) this.#solid.set(row, item);
    else this.#solid.delete(row);
    const outline = this.table.outlines.get(row);
    if (item && outline && alpha === 1) this.#outlines.set(row, { ...item, ...outline, page: this.table });
    else this.#outlines.delete(row);
    this.scene.translucent.add(row, item && alpha < 1 ? this.#seeThrough(row, item) : undefined, true);
    if (old) this.#blocks.release(old);
  }

  #seeThrough(row: number, { line, color, half, quads, page }: EdgeItem): TranslucentItem {
    this.table.setStyle(row, line, color, half);
    const outline = this.table.outlines.get(row);
    quads += outline?.quads ?? 0;
    // Its width is not in its row's box.
    return { chunk: edgesChunk, quads, page, form: 'ordered', unbounded: true, outsideRow: !!outline };
  }

  /** True while there is more to do. */
  #search(ms: number): boolean {
    const deadline = performance.now() + ms;
    for (const [geometry, steps] of this.#searches) {
      for (let step = steps.next(); ; step = steps.next()) {
        if (step.done) found.set(geometry, step.value);
        if (step.done) this.#searches.delete(geometry);
        if (performance.now() > deadline) return this.#searches.size > 0;
        if (step.done) break;
      }
    }
    return false;
  }

  async #searchOn(): Promise<void> {
    const slices = createSlices();
    do await slices.yieldIfDue();
    while (this.#search(1));
    this.#searching = undefined;
  }

  prepare(frame: Frame): void {
    const { sections } = this.scene.store;
    for (const row of this.scene.standIns?.changed ?? []) this.#update(row);
    if (sections) for (const row of this.table.writeOutlines(sections)) this.#update(row);
    if (this.#sifts !== frame.detail > 0) {
      this.#sifts = !this.#sifts;
      for (const row of [...this.#shapeOfRow.keys()]) this.#update(row);
    }
    if (!this.#waiting.size && !this.#searches.size) return;
    const rows = [...this.#waiting];
    // A mesh that is replaced at every frame must not leave a backlog.
    const wanted = new Set(rows.map((row) => this.#shapeAt(row)).map((shape) => shape && edgeSourceOf(meshOf(shape))));
    for (const geometry of this.#searches.keys()) if (!wanted.has(geometry)) this.#searches.delete(geometry);
    if (!this.#searching && this.#search(BUDGET_MS)) this.#searching = this.#searchOn();
    if (this.#searching) frame.work.push(this.#searching);
    this.#waiting.clear();
    for (const row of rows) this.#update(row);
  }
}

export const edgeFeature: Feature = { passes: [EdgePass] };
