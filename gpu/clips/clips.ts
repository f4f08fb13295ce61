import { cached } from '../../src/math/arrays.js';
import type { Vec3 } from '../../src/math/types.js';
import { type Changes, STYLE } from '../../src/scene/changes.js';
import { cutAbove, worldPlanes } from '../../src/scene/clip.js';
import { CELL, FRAME, ROW } from '../common.wgsl.js';
import type { Frame } from '../frame.js';
import { Slots } from '../memory/pool.js';
import { Subsystem } from '../painter.js';
import { clipsWgsl, CUT, CUT_SHIFT } from './clips.wgsl.js';

const noClipsWgsl = /* wgsl */ `fn isClipped(row: u32, position: vec3f) -> bool { return false; }`;

/** The GPU's copy of the scene's section cuts. */
export class Clips extends Subsystem {
  readonly table = this.createBuffer('cuts');
  /** By the row that has the `clip`. */
  readonly #slotOfRow = new Map<number, number>();
  readonly #slots = new Slots();
  readonly #stale = new Set<number>();
  #origin: Vec3 = [0, 0, 0];

  get #active(): boolean {
    return this.#slotOfRow.size > 0;
  }

  /** Gives `isClipped`, which costs nothing while the scene has no cut. Needs `commonWgsl`. */
  get wgsl(): string {
    return this.#active ? clipsWgsl : noClipsWgsl;
  }

  /** Slot 0 stands for no cut. */
  #slotOf(row: number): number {
    return cached(this.#slotOfRow, row, () => this.#slots.take() + 1);
  }

  sync(changes: Changes): void {
    // The rows under the last cut must forget it, though they come after its removal.
    const wasActive = this.#active;
    if (!wasActive && !(changes.union & STYLE)) return;
    const { store, rows } = this.scene;
    for (let index = 0; index < changes.count; index++) {
      const row = changes.rows[index];
      const cut = store.style[row].clip;
      if (!cut && !wasActive) continue;
      if (cut?.row === row) {
        this.#slotOf(row);
        this.#stale.add(row);
      } else if (this.#slotOfRow.has(row)) {
        this.#slots.free(this.#slotOf(row) - 1);
        this.#slotOfRow.delete(row);
        this.#stale.delete(row);
      }
      if (!store.shown(row)) continue;
      const at = row * ROW.words + ROW.at.flags;
      rows.u32[at] = (rows.u32[at] & (2 ** CUT_SHIFT - 1)) | (cut ? this.#slotOf(cut.row) << CUT_SHIFT : 0);
    }
  }

  prepare({ viewport }: Frame): void {
    if (!this.#active) return;
    const { table } = this;
    const { store } = this.scene;
    const cell = viewport.uniform.i32.subarray(FRAME.at.cell, FRAME.at.cell + 3);
    const origin: Vec3 = [cell[0] * CELL, cell[1] * CELL, cell[2] * CELL];
    const moved = origin.some((value, axis) => value !== this.#origin[axis]);
    this.#origin = origin;
    table.reserve((this.#slots.end + 1) * CUT.words);
    if (moved) {
      table.i32.set(cell, CUT.at.cell);
      table.touch(CUT.at.cell, 3);
    }
    for (const row of moved ? this.#slotOfRow.keys() : this.#stale) {
      const cut = store.style[row].clip!;
      const above = cutAbove(store, cut);
      const planes = worldPlanes(store, cut, origin);
      const next = above ? this.#slotOf(above.row) : 0;
      CUT.write(table, this.#slotOf(row) * CUT.words, { count: planes.length, next, planes: planes.flat() });
    }
    this.#stale.clear();
  }
}
