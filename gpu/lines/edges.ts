// Draws `edges` on a Geometry or its copies. Silhouettes are found by the vertex shader, so a camera move costs nothing.
import type { Geometry } from '../../src/geometry/geometry.js';
import type { Repeated } from '../../src/instances/repeated.js';
import { findEdges, SHARP } from '../../src/lines/edges.js';
import { AFFINE, transform } from '../../src/math/affine.js';
import { createSlices } from '../../src/models/slices.js';
import { type Changes, TRANSFORM } from '../../src/scene/changes.js';
import { alphaOf } from '../../src/values/color.js';
import { amountOf, formatCount, inPixels } from '../../src/values/kinds.js';
import type { Block } from '../memory/heap.js';
import { Pool } from '../memory/pool.js';
import { paintAlways, type Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { CLIPPED, DOUBLE_SIDED, MASKED } from '../surfaces/surface.wgsl.js';
import { StripList } from './opaque.js';
import type { StripSource } from './opaque.wgsl.js';
import { field, LINE } from './strip.wgsl.js';

/** So much may be spent on finding edges within a frame. The rest is done between frames. */
const BUDGET_MS = 10;
/** A posed mesh with more triangles is too slow to search at every frame, and keeps the edges that it has at rest. */
const MOST_POSED = 5000;
const MOST_COPIED = 16_000_000;

type Shape = Geometry | Repeated<Geometry>;

const meshOf = (shape: Shape): Geometry => ('one' in shape ? shape.one : shape);

function searchedFor(shape: Shape): Geometry {
  const mesh = meshOf(shape);
  return mesh.triangles > MOST_POSED ? (mesh.rest ?? mesh) : mesh;
}

const EDGES: StripSource = {
  name: 'edge',
  wgsl: /* wgsl */ `
fn edgeStrip(row: u32, line: u32, quad: u32) -> Strip {
  var at = ${field('edgesAt')} + quad * 4u;
  var axes = rowAxes(row);
  var origin = rowOrigin(row);
  let each = ${field('edgesPerCopy')};
  if (each != 0u) {
    let copy = ${field('edgesAt')} + each * 4u + quad / each * ${AFFINE}u;
    at = ${field('edgesAt')} + quad % each * 4u;
    origin += axes * heapVec3(copy + 9u);
    axes *= mat3x3f(heapVec3(copy), heapVec3(copy + 3u), heapVec3(copy + 6u));
  }
  let start = linePoint(line, i32(heap[at]));
  let run = axes * (linePoint(line, i32(heap[at + 1u])) - start);
  let a = axes * start + origin;
  let sharp = heap[at + 3u] >= ${SHARP}u;
  let capped = (rows[row].extra & ${CLIPPED | DOUBLE_SIDED | MASKED}u) == ${CLIPPED}u && rowColor(row).a == 1.0;
  if (!sharp || capped) {
    let side = normalize(cross(run, towardEye(a))) * axes;
    let across = linePoint(line, i32(heap[at + 3u] % ${SHARP}u));
    let heights = side * mat2x3f(linePoint(line, i32(heap[at + 2u])) - start, across - start);
    // A cut's face has the depth of the back faces behind it, so it cannot hide the creases between those.
    let behind = heights.x * heights.y < 0.0 && heights.x * determinant(axes) > 0.0;
    if (select(!(heights.x * heights.y >= 0.0), behind, sharp)) { return Strip(); }
  }
  var strip = stripOf(row, line, spanOf(toClip(a), toClip(a + run), WHOLE), faded(row, look.x), bitcast<f32>(look.y));
  // On a curved surface, a silhouette is under the plane of each face that it covers, by as much as that face is from it.
  strip.depth.z = select(1.2 + 2.0 / strip.size.y, 0.5, sharp);
  return strip;
}
`,
};

/** Kept for as long as the geometry is, so that edges can be switched on and off freely. */
const found = new WeakMap<Geometry, Uint32Array>();

export class Edges implements Painter {
  private readonly solid: StripList;
  private readonly seeThrough: StripList;
  private readonly blocks: Pool<Shape, Block>;
  private readonly shapeOfRow = new Map<number, Shape>();
  private readonly searches = new Map<Geometry, Generator<void, Uint32Array>>();
  private readonly waiting = new Set<number>();
  private searching = false;

  constructor(private readonly renderer: Renderer) {
    this.solid = new StripList(renderer, EDGES, {});
    this.seeThrough = new StripList(renderer, EDGES, { blends: true });
    this.blocks = new Pool(
      (shape) => this.upload(shape),
      (block) => renderer.heap.free(block),
    );
  }

  /** A header, points, edges, and the transform of each copy if there are any. */
  private upload(shape: Shape): Block {
    const { positions, centre, pivot } = meshOf(shape);
    const edges = found.get(searchedFor(shape))!;
    const copies = 'one' in shape ? shape.copies.count : 0;
    if (copies * edges.length > MOST_COPIED * 4) throw new RangeError(`the limit is ${formatCount(MOST_COPIED)} for all copies`);
    const block = this.renderer.heap.allocate(LINE.words + positions.length + edges.length + copies * AFFINE);
    const {
      page: { u32, f32 },
      address,
    } = block;
    const pointsAt = (u32[address + LINE.at.pointsAt] = address + LINE.words);
    u32[address + LINE.at.quads] = (edges.length / 4) * (copies || 1);
    u32[address + LINE.at.edgesPerCopy] = copies && edges.length / 4;
    u32.set(edges, (u32[address + LINE.at.edgesAt] = pointsAt + positions.length));
    for (let axis = 0; axis < 3; axis++) {
      const shift = centre[axis] - pivot![axis];
      for (let at = axis; at < positions.length; at += 3) f32[pointsAt + at] = positions[at] + shift;
    }
    for (let index = 0; 'one' in shape && index < copies; index++) {
      const at = pointsAt + positions.length + edges.length + index * AFFINE;
      const place = shape.place(index);
      f32.set(place, at);
      f32.set(
        transform(place, 0, pivot!).map((part, axis) => part - shape.pivot[axis]),
        at + 9,
      );
    }
    return block;
  }

  sync({ rows, bits, count, union }: Changes): void {
    if (union === TRANSFORM) return;
    for (let index = 0; index < count; index++) if (bits[rows[index]] !== TRANSFORM) this.update(rows[index]);
  }

  private shapeAt(row: number): Shape | undefined {
    const content = this.renderer.store.shown(row);
    return content?.bounds && (content.kind === 'surface' || content.kind === 'repeated surface')
      ? (content as Shape)
      : undefined;
  }

  private update(row: number): void {
    const { store, onRowError } = this.renderer;
    const { edges, edgeWidth } = store.style[row];
    const old = this.shapeOfRow.get(row);
    if (!edges && !old) return;
    const shape = this.shapeAt(row);
    const geometry = shape && searchedFor(shape);
    const alpha = amountOf(edgeWidth) && alphaOf(edges ?? 0) * store.opacity[row];
    let list: StripList | undefined;
    this.shapeOfRow.delete(row);
    if (geometry && alpha && !found.has(geometry)) {
      this.waiting.add(row);
      if (!this.searches.has(geometry)) this.searches.set(geometry, findEdges(geometry));
    } else if (geometry && alpha) {
      try {
        const { page, address } = this.blocks.hold(shape);
        const half = amountOf(edgeWidth) / (inPixels(edgeWidth) ? -2 : 2);
        list = alpha < 1 ? this.seeThrough : this.solid;
        const quads = (found.get(geometry)!.length / 4) * ('one' in shape ? shape.copies.count : 1);
        list.set(row, { line: address, quads, page, color: edges!, half });
        this.shapeOfRow.set(row, shape);
      } catch (error) {
        onRowError?.(row, new RangeError(`edges: ${(error as Error).message}`));
      }
    }
    for (const other of [this.solid, this.seeThrough]) if (other !== list) other.delete(row);
    if (old) this.blocks.release(old);
  }

  /** True while there is more to do. */
  private search(ms: number): boolean {
    const deadline = performance.now() + ms;
    for (const [geometry, steps] of this.searches) {
      for (let step = steps.next(); ; step = steps.next()) {
        if (step.done) found.set(geometry, step.value);
        if (step.done) this.searches.delete(geometry);
        if (performance.now() > deadline) return this.searches.size > 0;
        if (step.done) break;
      }
    }
    return false;
  }

  private async searchOn(): Promise<void> {
    const slices = createSlices();
    this.searching = true;
    do await slices.breathe();
    while (this.search(1));
    this.searching = false;
  }

  prepare(): void {
    const rows = [...this.waiting];
    // A mesh that is replaced at every frame must not leave a backlog.
    const wanted = new Set(rows.map((row) => this.shapeAt(row)).map((shape) => shape && searchedFor(shape)));
    for (const geometry of this.searches.keys()) if (!wanted.has(geometry)) this.searches.delete(geometry);
    if (!this.searching && this.search(BUDGET_MS)) this.renderer.onWork?.(this.searchOn());
    this.waiting.clear();
    for (const row of rows) this.update(row);
  }
}

paintAlways(Edges);
