// Paints endless grids, each as one triangle over the whole picture.
import { worldPerPixel } from '../../../src/camera/view.js';
import { AFFINE, invert, normalized, originOf, transform } from '../../../src/math/affine.js';
import type { Vec3 } from '../../../src/math/types.js';
import { dot, scale, subtract } from '../../../src/math/vectors.js';
import type { Grid } from '../../../src/scene/grid.js';
import { BLEND_OVER, type Frame, ORDER } from '../../frame.js';
import { type Painter, Subsystem } from '../../painter.js';
import { program } from '../../program.js';
import { GRID, gridWgsl, LEVELS } from './grids.wgsl.js';

export class Grids extends Subsystem implements Painter<Grid> {
  readonly #grids = new Map<number, Grid>();
  readonly #table = this.createBuffer('grids');

  set(row: number, grid: Grid): void {
    this.#grids.set(row, grid);
  }

  remove(row: number): void {
    this.#grids.delete(row);
  }

  prepare(frame: Frame): void {
    if (!this.#grids.size) return;
    const order = this.#grids.size > 1 ? this.scene.store.order.byRow() : [];
    let count = 0;
    for (const row of [...this.#grids.keys()].sort((a, b) => order[a] - order[b])) count += +this.#write(count, row, frame);
    const bindings = { 'var<storage> grids: array<Grid>': this.#table };
    const use = count && program(frame, { label: 'grids', wgsl: gridWgsl, bindings, blend: BLEND_OVER, fogged: true });
    if (!use) return;
    frame.draw(ORDER.ground + 1, (pass) => {
      use(pass);
      pass.draw(3, count);
      frame.drawCalls++;
    });
  }

  /** False if its transform has flattened it. */
  #write(index: number, row: number, { view }: Frame): boolean {
    const { world } = this.scene.store;
    const { step } = this.#grids.get(row)!;
    const inverse = new Float64Array(AFFINE);
    if (!invert(inverse, world, row * AFFINE)) return false;
    const [toX, toY, toZ] = [0, 1, 2].map((axis): Vec3 => [inverse[axis], inverse[axis + 3], inverse[axis + 6]]);
    const normal = normalized(toY);
    const height = dot(normal, subtract(view.eye, originOf(world, row * AFFINE)));
    // No part of it is nearer than the eye's height, so no finer level can show.
    const pixel = worldPerPixel(view, Math.abs(height) || 1) * Math.sqrt(Math.hypot(...toX) * Math.hypot(...toZ));
    const finer = Math.floor(Math.log10(pixel / (step ?? 1)));
    const side = step ? step * 10 ** Math.max(finer, 0) : 10 ** finer;
    const [x, , z] = transform(inverse, 0, view.eye);
    const phases = Array.from({ length: LEVELS }, (_, level) => [x, z, 0, 0].map((part) => (part / (side * 10 ** level)) % 1));
    const toCells = { toX: scale(toX, 1 / side), toZ: scale(toZ, 1 / side) };
    GRID.write(this.#table, index * GRID.words, {
      plane: [...normal, height],
      ...toCells,
      row,
      fixed: +!!step,
      phases: phases.flat(),
    });
    return true;
  }
}
