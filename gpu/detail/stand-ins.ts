// Translucent things and edges are not drawn in batches, so no culling pass chooses their level. For round shapes, this does.
import { weightedError } from '../../src/detail/level.js';
import { type KnownShape, knownShape } from '../../src/detail/round-levels.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { H } from '../../src/geometry/patches.js';
import { meshOf, type Shape } from '../../src/instances/repeated.js';
import { type Changes, CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import type { Frame } from '../frame.js';
import { type Pass, Subsystem } from '../painter.js';
import type { GpuScene } from '../scene.js';
import { pixelsPerUnit } from './error-scale.js';

interface RoundRow {
  readonly full: Geometry;
  readonly known: KnownShape;
  shown: Geometry;
}

export class StandIns extends Subsystem implements Pass {
  static readonly id = 'StandIns';
  /** The rows that have another stand-in in this frame. Their painters have been told. */
  readonly changed: number[] = [];
  readonly #rows = new Map<number, RoundRow>();

  constructor(scene: GpuScene) {
    super(scene);
    scene.standIns = this;
  }

  /** What to draw in place of a row's mesh, which may be that mesh. */
  of(row: number, full: Geometry): Geometry {
    const round = this.#rows.get(row);
    return round?.full === full ? round.shown : full;
  }

  sync({ rows, bits, count, union }: Changes): void {
    for (let index = 0; union !== TRANSFORM && index < count; index++) {
      const row = rows[index];
      if (bits[row] === TRANSFORM) continue;
      const shape = this.scene.store.shown(row) as Shape | undefined;
      const full = shape && meshOf(shape);
      const known = full && knownShape(full);
      if (!known?.levels.length) this.#rows.delete(row);
      else if (this.#rows.get(row)?.full !== full) this.#rows.set(row, { full: full!, known, shown: full! });
    }
  }

  begin(frame: Frame): void {
    const { store, report } = this.scene;
    const { usedDetail: detail, viewport } = frame;
    this.changed.length = 0;
    for (const [row, round] of this.#rows) {
      const painter = frame.painterOf(row);
      if (painter?.isOpaque?.(row) && !store.style[row].edges) {
        this.#rows.delete(row);
        continue;
      }
      const { levels, errorAxes } = round.known;
      const scale = pixelsPerUnit(store, row, errorAxes, viewport);
      const shown = levels.findLast(({ error }) => weightedError(error, H) * scale < detail)?.geometry ?? round.full;
      if (shown === round.shown) continue;
      round.shown = shown;
      this.changed.push(row);
      try {
        painter?.set(row, store.shown(row)!, CONTENT);
      } catch (error) {
        report(row, error);
      }
    }
  }
}
