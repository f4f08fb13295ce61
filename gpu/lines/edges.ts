// Draws `edges` on rows that show a Geometry. Silhouettes are found by the vertex shader, so a camera move costs nothing.
import type { Geometry } from '../../src/geometry/geometry.js';
import { findEdges } from '../../src/lines/edges.js';
import { createSlices } from '../../src/models/slices.js';
import { type Changes, TRANSFORM } from '../../src/scene/changes.js';
import { alphaOf } from '../../src/values/color.js';
import { amountOf, inPixels } from '../../src/values/kinds.js';
import type { Block } from '../memory/heap.js';
import { Pool } from '../memory/pool.js';
import { paintAlways, type Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { StripList } from './opaque.js';
import type { StripSource } from './opaque.wgsl.js';
import { field, LINE } from './strip.wgsl.js';

/** So much may be spent on finding edges within a frame. The rest is done between frames. */
const BUDGET_MS = 10;

const EDGES: StripSource = {
  name: 'edge',
  wgsl: /* wgsl */ `
fn edgeStrip(row: u32, line: u32, quad: u32) -> Strip {
  let at = ${field('edgesAt')} + quad * 4u;
  let axes = rowAxes(row);
  let start = linePoint(line, i32(heap[at]));
  let run = axes * (linePoint(line, i32(heap[at + 1u])) - start);
  let a = axes * start + rowOrigin(row);
  if (heap[at + 2u] != heap[at + 3u]) {
    let side = normalize(cross(run, towardEye(a))) * axes;
    let heights = side * mat2x3f(linePoint(line, i32(heap[at + 2u])) - start, linePoint(line, i32(heap[at + 3u])) - start);
    if (!(heights.x * heights.y >= 0.0)) { return Strip(); }
  }
  var strip = stripOf(row, line, spanOf(toClip(a), toClip(a + run), WHOLE), faded(row, look.x), bitcast<f32>(look.y));
  // On a curved surface, a silhouette is under the plane of each face that it covers, by as much as that face is from it.
  strip.depth.z = select(1.2 + 2.0 / strip.size.y, 0.5, heap[at + 2u] == heap[at + 3u]);
  return strip;
}
`,
};

/** Kept for as long as the geometry is, so that edges can be switched on and off freely. */
const found = new WeakMap<Geometry, Uint32Array>();

export class Edges implements Painter {
  private readonly solid: StripList;
  private readonly seeThrough: StripList;
  private readonly blocks: Pool<Geometry, Block>;
  private readonly geometryOfRow = new Map<number, Geometry>();
  private readonly searches = new Map<Geometry, Generator<void, Uint32Array>>();
  private readonly waiting = new Set<number>();
  private searching = false;

  constructor(private readonly renderer: Renderer) {
    this.solid = new StripList(renderer, EDGES, {});
    this.seeThrough = new StripList(renderer, EDGES, { blends: true });
    this.blocks = new Pool((geometry) => this.upload(geometry), (block) => renderer.heap.free(block));
  }

  private upload(geometry: Geometry): Block {
    const { positions, centre, pivot } = geometry;
    const edges = found.get(geometry)!;
    const block = this.renderer.heap.allocate(LINE.words + positions.length + edges.length);
    const { page: { u32, f32 }, address } = block;
    const pointsAt = (u32[address + LINE.at.pointsAt] = address + LINE.words);
    u32[address + LINE.at.quads] = edges.length / 4;
    u32.set(edges, (u32[address + LINE.at.edgesAt] = pointsAt + positions.length));
    for (let axis = 0; axis < 3; axis++) {
      const shift = centre[axis] - pivot![axis];
      for (let at = axis; at < positions.length; at += 3) f32[pointsAt + at] = positions[at] + shift;
    }
    return block;
  }

  sync({ rows, bits, count, union }: Changes): void {
    if (union === TRANSFORM) return;
    for (let index = 0; index < count; index++) if (bits[rows[index]] !== TRANSFORM) this.update(rows[index]);
  }

  private update(row: number): void {
    const { store, onRowError } = this.renderer;
    const { edges, edgeWidth } = store.style[row];
    const old = this.geometryOfRow.get(row);
    if (!edges && !old) return;
    const content = store.shown(row);
    const geometry = content?.kind === 'surface' && content.bounds && (content as Geometry);
    const alpha = amountOf(edgeWidth) && alphaOf(edges ?? 0) * store.opacity[row];
    let list: StripList | undefined;
    this.geometryOfRow.delete(row);
    if (geometry && alpha && !found.has(geometry)) {
      this.waiting.add(row);
      if (!this.searches.has(geometry)) this.searches.set(geometry, findEdges(geometry));
    } else if (geometry && alpha) {
      try {
        const { page, address } = this.blocks.hold(geometry);
        const half = amountOf(edgeWidth) / (inPixels(edgeWidth) ? -2 : 2);
        list = alpha < 1 ? this.seeThrough : this.solid;
        list.set(row, { line: address, quads: found.get(geometry)!.length / 4, page, color: edges!, half });
        this.geometryOfRow.set(row, geometry);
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
    const wanted = new Set(rows.map((row) => this.renderer.store.shown(row)));
    for (const geometry of this.searches.keys()) if (!wanted.has(geometry)) this.searches.delete(geometry);
    if (!this.searching && this.search(BUDGET_MS)) this.renderer.onWork?.(this.searchOn());
    this.waiting.clear();
    for (const row of rows) this.update(row);
  }
}

paintAlways(Edges);
