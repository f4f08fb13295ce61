// Paints point clouds: opaque ones with a draw for each page, the others through the translucent pass.
import { takesDecals } from '../../src/decals/receivers.js';
import { cached, floatBits } from '../../src/math/arrays.js';
import type { PointCloud } from '../../src/points/cloud.js';
import type { PointPositions } from '../../src/points/positions.js';
import '../../src/points/picking.js';
import { SYMBOLS } from '../../src/points/symbols.js';
import { drawTest } from '../../src/scene/drawn.js';
import { GHOST } from '../../src/scene/store.js';
import { alphaOf } from '../../src/values/color.js';
import { amountOf, inPixels } from '../../src/values/kinds.js';
import { type Draw, type Frame, ORDER } from '../frame.js';
import { Pool } from '../memory/pool.js';
import type { Silhouette } from '../outlines/silhouette.js';
import { type Feature, type Painter, Subsystem } from '../painter.js';
import type { RenderState } from '../pipelines.js';
import { program } from '../program.js';
import { drawDense } from './dense.js';
import { type Cloud, LEAST_POINTS } from './grids.js';
import { addEyeDome } from './eye-dome.js';
import { PAGE_POINTS, PointPages } from './pages.js';
import { FIELDS, FITTED, HAS_COLORS, HAS_SIZES, HAS_VALUES, IN_PIXELS, SHADED, SHOWS_UNKNOWN } from './points.wgsl.js';
import { pointsChunk, pointsSilhouette, pointsWgsl, SNAPPED, TINTED, VEILED } from './points.wgsl.js';

/** After the surfaces' ambient occlusion, which does not darken points. */
const BEFORE_DECALS = ORDER.decals - 3;

export class Points extends Subsystem implements Painter<PointCloud> {
  readonly #pages = new Pool<PointPositions, PointPages>(
    (positions) => new PointPages(this.scene.resources, positions),
    (pages) => pages.destroy(),
  );
  readonly #shown = new Map<number, { pages: PointPages; features: number; size: number; solid: boolean }>();

  set(row: number, cloud: PointCloud): void {
    const { store, rows, translucent } = this.scene;
    const { positions, look } = cloud;
    const pages = this.#pages.acquire(positions);
    const fitted = cloud.fittedSizeIn?.(store.style[row]);
    const size = fitted ?? cloud.sizeIn(store.style[row]);
    const features =
      SYMBOLS.indexOf(cloud.symbol) |
      (inPixels(size) ? IN_PIXELS : 0) |
      (store.flags[row] & GHOST ? VEILED : look.readings && !store.style[row].unlit ? SHADED : 0) |
      (look.sizes ? HAS_SIZES : 0) |
      (fitted ? FITTED : 0) |
      (cloud.field ? FIELDS[cloud.field] : look.values ? HAS_VALUES : look.colors ? HAS_COLORS : 0) |
      (look.values && store.mapping.rows.get(row)!.colormap.showsUnknown ? SHOWS_UNKNOWN : 0) |
      (cloud.isScan || look.values || !look.colors ? TINTED : 0);
    const alpha = store.opacity[row] * (features & TINTED ? alphaOf(store.colorOf(row)) : 1);
    // Ghosts need no sorting, and so are drawn as solid points are.
    const solid = features & VEILED ? alpha > 0 : alpha === 1 && !cloud.translucent;
    const old = this.#shown.get(row)?.pages;
    if (old && this.#pages.usersOf(old.positions) === 1) pages.inherit(old);
    this.#release(row);
    this.#shown.set(row, { pages, features, size: amountOf(size), solid });
    pages.update(cloud);
    rows.setPainterData(row, positions.first % PAGE_POINTS, floatBits(amountOf(size)), features);
    const blends = alpha > 0 && !solid && positions.length > 0;
    translucent.add(row, blends ? { chunk: pointsChunk, quads: positions.length, parts: pages.parts } : undefined);
  }

  /** Sends a cloud ahead of the frame that shows it, and holds it until the result is called. */
  preload(cloud: PointCloud): () => void {
    this.#pages.acquire(cloud.positions).update(cloud);
    return () => this.#pages.release(cloud.positions);
  }

  #release(row: number): void {
    const shown = this.#shown.get(row);
    if (shown) this.#pages.release(shown.pages.positions);
  }

  remove(row: number): void {
    this.#release(row);
    this.#shown.delete(row);
    this.scene.translucent.delete(row);
  }

  silhouette(_: Frame, row: number, index: number | null): Silhouette[] {
    let end = 0;
    return (this.#shown.get(row)?.pages.parts ?? []).flatMap(({ page, quads }) => {
      const start = (end += quads) - quads;
      if (index !== null && (index < start || index >= end)) return [];
      return { shader: pointsSilhouette, page, vertices: (index === null ? quads : 1) * 6, data: [index ?? start, 0] };
    });
  }

  prepare(frame: Frame): void {
    if (!this.#shown.size) return void drawDense(frame, []);
    const { store, hasDecals } = this.scene;
    const isDrawn = drawTest(store, frame.view);
    const canShade = new Map<number, boolean>();
    const inView: Cloud[] = [];
    let points = 0;
    for (const { pages } of this.#shown.values()) points += pages.positions.length;
    const snapped = points >= LEAST_POINTS ? SNAPPED : 0;
    for (const [row, { pages, features: wanted, size, solid }] of this.#shown) {
      if (!solid) continue;
      const order = hasDecals && takesDecals(store, row) ? BEFORE_DECALS : ORDER.unlit;
      // While the lighting compiles the frame is not drawn, so only a refusal calls for the shader without it.
      const shaded = wanted & SHADED && (cached(canShade, order, () => addEyeDome(frame, order)) || frame.compiling.length);
      const cloud = { row, parts: pages.parts, features: (shaded ? wanted : wanted & ~SHADED) | snapped, size, order };
      if (wanted & VEILED) frame.ghosts.push((state) => planTriangles(frame, cloud, isDrawn(row), state));
      else if (isDrawn(row)) inView.push(cloud);
      else planTriangles(frame, cloud, false);
    }
    for (const cloud of drawDense(frame, inView)) {
      const draw = planTriangles(frame, cloud, true);
      if (draw) frame.draw(cloud.order, draw);
    }
  }
}

/** A triangle for each point. A cloud that is out of view only has its pipeline made ready. */
function planTriangles(frame: Frame, { row, parts, features }: Cloud, isDrawn: boolean, state?: RenderState): Draw | undefined {
  const use = program(frame, { label: 'points', wgsl: pointsWgsl(features), ...state });
  if (!use || !isDrawn) return;
  return (pass) => {
    let start = 0;
    for (const { page, quads } of parts) {
      use(pass, page);
      pass.draw(quads * 3, 1, start * 3, row);
      start += quads;
      frame.drawCalls++;
    }
  };
}

export const pointFeature: Feature = { painters: { points: Points } };
