// The creases and silhouettes of a batch's mesh. A ghost always has them, since its veil has no shape.
import type { Geometry } from '../../src/geometry/geometry.js';
import { markCreases, edgeSourceOf } from '../../src/lines/creases.js';
import { findEdges, type MeshEdges, SHARP } from '../../src/lines/edges.js';
import { createSlices, finish } from '../../src/slices.js';
import { DEFAULT_STYLE } from '../../src/scene/style.js';
import { alphaOf } from '../../src/values/color.js';
import { ORDER } from '../frame.js';
import type { Batch } from './batch.js';
import type { Look } from './materials.js';
import type { GlFrame, Stage } from './stage.js';
import { createTable, SEGMENT, strokeMaterial } from './strokes.js';

const GHOST_INK = 0xff707070;
/** A ghost's edges are as opaque as so many veils. */
const EDGE_VEILS = 2.5;

/** What a frame may search. The rest is done between frames. */
const AT_ONCE = { triangles: 5000, ms: 10 };

const found = new WeakMap<Geometry, MeshEdges>();

export class Edges {
  /** What to do for each batch once its mesh has been searched. */
  readonly #waiting = new Map<Batch, { mesh: Geometry; draw(): void }>();
  #searching?: Promise<void>;

  constructor(readonly stage: Stage) {}

  /** The result gives back what it took. */
  add(batch: Batch, look: Look): (() => void) | undefined {
    if (look.mode !== 'ghost' && !alphaOf(look.style.edges ?? 0)) return;
    this.#waiting.set(batch, { mesh: edgeSourceOf(look.mesh), draw: () => this.#draw(batch, look) });
    return () => {
      if (!this.#waiting.delete(batch)) this.stage.remove(batch.meshes[1]);
    };
  }

  #draw(batch: Batch, { mesh, style, mode }: Look): void {
    const { indices, extraPoints } = found.get(edgeSourceOf(mesh))!;
    const points = new Float32Array(mesh.positions.length + extraPoints.length);
    points.set(mesh.positions);
    points.set(extraPoints, mesh.positions.length);
    const edges = indices.slice();
    if (style.edgeAngle !== DEFAULT_STYLE.edgeAngle) markCreases(edges, points, style.edgeAngle);
    const table = createTable(this.stage, edges.length / 4);
    edges.forEach((vertex, at) => {
      for (let axis = 0; axis < 3; axis++) table.floats[at * 4 + axis] = points[(vertex % SHARP) * 3 + axis];
      if (vertex >= SHARP) table.floats[(at >> 2) * SEGMENT + 11] = 1;
    });
    const isGhost = mode === 'ghost';
    const material = strokeMaterial(this.stage, table, isGhost ? GHOST_INK : style.edges!, isGhost ? '1px' : style.edgeWidth);
    material.defines.EDGES = '';
    if (isGhost) material.uniforms.color.value[3] = EDGE_VEILS;
    Object.assign(material, { clippingPlanes: this.stage.planesOf(style.clip), depthWrite: !isGhost, transparent: isGhost });
    batch.add(table.geometry, material, isGhost ? ORDER.ghosts + 1 : ORDER.lines);
  }

  prepare(frame: GlFrame): void {
    const deadline = performance.now() + AT_ONCE.ms;
    for (const [batch, { mesh, draw }] of this.#waiting) {
      if (!found.has(mesh) && mesh.triangles <= AT_ONCE.triangles && performance.now() < deadline)
        found.set(mesh, finish(findEdges(mesh)));
      if (found.has(mesh) && this.#waiting.delete(batch)) draw();
    }
    if (this.#waiting.size) frame.work.push((this.#searching ??= this.#search()));
  }

  async #search(): Promise<void> {
    const slices = createSlices();
    for (const { mesh } of this.#waiting.values()) {
      const steps = findEdges(mesh);
      while (!found.has(mesh)) {
        await slices.yieldIfDue();
        const step = steps.next();
        if (step.done) found.set(mesh, step.value);
      }
    }
    await undefined;
    this.#searching = undefined;
  }
}
