// Narrows each projector, along its Y, to the surfaces under it, so that its rectangle holds fewer pixels that it cannot paint.
// It only saves time, so it is left undone while much is moving, and a frame does a bounded share of it.
import type { Decal } from '../../src/decals/decal.js';
import { takesDecals } from '../../src/decals/receivers.js';
import { AFFINE, invert, multiply } from '../../src/math/affine.js';
import { boundsOfBox, BOX } from '../../src/math/boxes.js';
import type { Bounds } from '../../src/math/types.js';
import { clamp } from '../../src/math/vectors.js';
import { type Changes, LOOK } from '../../src/scene/changes.js';
import { measureBox } from '../../src/scene/measure.js';
import { type HeightField, isHeightField } from '../../src/terrain/height-field.js';
import type { UploadedDecal } from './batches.js';
import type { Decals } from './decals.js';
import { FAR } from './header.js';

const MAX_RECEIVERS = 256;
const MAX_CHANGED_DECALS = 32;
const MAX_PAIRS_PER_FRAME = 2048;
const MAX_HEIGHTS_READ = 1024;

const [toField, matrix, box] = [AFFINE, AFFINE, BOX].map((length) => new Float64Array(length));

function transformed(bounds: Bounds): Bounds {
  measureBox(box, 0, matrix, bounds);
  return boundsOfBox(box) ?? bounds;
}

/** The bounds of the part of a terrain's geometry that lies over or under these. */
function patchOf({ columns, rows, positions, centre, bounds }: HeightField, { min, max }: Bounds): Bounds {
  const lineAt = (place: number, lines: number): number => clamp(place + 0.5, 0, 1) * (lines - 1);
  const [west, east] = [Math.floor(lineAt(min[0], columns)), Math.ceil(lineAt(max[0], columns))];
  const [north, south] = [Math.floor(lineAt(min[2], rows)), Math.ceil(lineAt(max[2], rows))];
  if ((east - west + 1) * (south - north + 1) > MAX_HEIGHTS_READ) return bounds!;
  let [lowest, highest] = [Infinity, -Infinity];
  for (let row = north; row <= south; row++) {
    for (let column = west; column <= east; column++) {
      const y = positions[(row * columns + column) * 3 + 1] + centre[1];
      lowest = Math.min(lowest, y);
      highest = Math.max(highest, y);
    }
  }
  return { min: [min[0], lowest, min[2]], max: [max[0], highest, max[2]] };
}

export class DepthRanges {
  readonly #narrowed = new Set<number>();
  readonly #waiting: Set<number>;
  #receivers?: number[];
  #busy: boolean;

  constructor(
    readonly painter: Decals,
    readonly decals: ReadonlyMap<number, UploadedDecal>,
  ) {
    this.#waiting = new Set(decals.keys());
    this.#busy = decals.size > MAX_CHANGED_DECALS;
  }

  #widen(row: number): void {
    this.painter.setDepthRange(row, -FAR, FAR);
    this.#narrowed.delete(row);
    this.#waiting.add(row);
  }

  delete(row: number): void {
    this.#narrowed.delete(row);
    this.#waiting.delete(row);
  }

  sync({ rows, bits, count }: Changes): void {
    if (!this.decals.size) return (this.#receivers = undefined);
    let changed = 0;
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      if (bits[row] === LOOK) continue;
      if (this.decals.has(row)) {
        this.#widen(row);
        this.#busy ||= ++changed > MAX_CHANGED_DECALS;
      } else if (this.#receives(row)) {
        // One that has gone can stay in the list: a range that is too long is harmless.
        this.#receivers = undefined;
        this.#busy = true;
        if (this.#narrowed.size) this.#narrowed.forEach((decal) => this.#widen(decal));
      }
    }
  }

  #receives(row: number): boolean {
    const { store } = this.painter.scene;
    return !!store.shown(row)?.bounds && takesDecals(store, row);
  }

  prepare(): void {
    const busy = this.#busy;
    this.#busy = false;
    if (busy || !this.#waiting.size) return;
    if (!this.#receivers) {
      this.#receivers = [];
      const { size } = this.painter.scene.store;
      for (let row = 0; row < size && this.#receivers.length <= MAX_RECEIVERS; row++)
        if (this.#receives(row)) this.#receivers.push(row);
    }
    if (this.#receivers.length > MAX_RECEIVERS) return;
    let pairs = 0;
    for (const row of this.#waiting) {
      if ((pairs += this.#receivers.length) > MAX_PAIRS_PER_FRAME) break;
      this.#narrow(row, this.decals.get(row)!.decal);
      this.#waiting.delete(row);
      this.#narrowed.add(row);
    }
  }

  #narrow(row: number, decal: Decal): void {
    const { store } = this.painter.scene;
    let [low, high] = [FAR, -FAR];
    for (const receiver of this.#receivers!) {
      if (!this.#receives(receiver)) continue;
      let shared = decal.within(store, row, boundsOfBox(store.boxes, receiver * BOX));
      const field = store.content[receiver];
      if (shared && isHeightField(field) && invert(toField, store.contentMatrix(receiver, toField, 1e-9))) {
        multiply(matrix, 0, toField, 0, store.world, row * AFFINE);
        const patch = patchOf(field, transformed(shared));
        if (invert(matrix, matrix)) shared = transformed(patch);
      }
      low = Math.min(low, shared?.min[1] ?? FAR);
      high = Math.max(high, shared?.max[1] ?? -FAR);
    }
    this.painter.setDepthRange(row, low, high);
  }
}
