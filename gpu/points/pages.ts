// A cloud on the GPU. Point n lies in page n / PAGE_POINTS, so points come and go without moving the rest.
// A page holds each list in one piece, so that a new list of colours is sent alone, and straight from its array.
import { subtract } from '../../src/math/vectors.js';
import type { PointCloud } from '../../src/points/cloud.js';
import type { Floats, PointPositions } from '../../src/points/positions.js';
import type { GrowingList } from '../../src/values/growing-list.js';
import type { Resources } from '../memory/resources.js';

export const PAGE_POINTS = 2 ** 18;
/** A page starts with its capacity. Then come that many positions, that many colours or values, and any sizes or readings. */
export const PAGE_HEADER = 1;

/** Points that one draw serves. */
export interface PointPart {
  readonly page: PointPage;
  readonly quads: number;
}

interface PointPage {
  readonly buffer: GPUBuffer;
  readonly capacity: number;
  /** Words for each point. */
  readonly stride: number;
  /** What it holds, for the points before `end`. */
  columns: readonly Column[];
  end: number;
}

/** Floats that need no shift are sent as they are. */
function wordsOf(items: Floats | Uint32Array, shift: readonly number[]): Uint32Array {
  if (items instanceof Uint32Array) return items;
  const moved = shift.some(Boolean);
  const floats = moved ? new Float32Array(items.length) : items instanceof Float32Array ? items : new Float32Array(items);
  for (let part = 0, stride = shift.length; moved && part < stride; part++)
    for (let at = part, by = shift[part]; at < items.length; at += stride) floats[at] = items[at] + by;
  return new Uint32Array(floats.buffer, floats.byteOffset, floats.length);
}

/** A list, and what is added to each of its items' numbers on the way to the GPU. */
type Column = readonly [list: GrowingList<Floats> | GrowingList<Uint32Array> | undefined, shift: readonly number[]];

/** Where each column starts, in capacities. */
const COLUMN_STARTS = [0, 3, 4];

export class PointPages {
  /** In the order of their points. */
  parts: PointPart[] = [];
  readonly #pages = new Map<number, PointPage>();

  constructor(
    readonly resources: Resources,
    readonly positions: PointPositions,
  ) {}

  /** Takes the buffers that suit it from pages that are about to be destroyed, which costs less than making new ones. */
  inherit(old: PointPages): void {
    for (const [number, page] of old.#pages) {
      if (this.#pages.has(number) || page.capacity > 2 * (this.positions.end - number * PAGE_POINTS)) continue;
      this.#pages.set(number, { ...page, columns: [], end: 0 });
      old.#pages.delete(number);
    }
  }

  /** Sends what the GPU lacks of a cloud that has these positions. */
  update({ pivot, look, values, isScan }: PointCloud): void {
    const { positions, resources } = this;
    const { first, end } = positions;
    const columns: Column[] = [
      [positions, subtract(positions.origin, pivot)],
      [look.values ?? look.colors, [look.values ? -values!.origin : 0]],
      [look.sizes ?? look.readings, [0]],
    ];
    for (const number of this.#pages.keys()) if ((number + 1) * PAGE_POINTS <= first) this.#free(number);
    this.parts = [];
    for (let number = Math.floor(first / PAGE_POINTS); number * PAGE_POINTS < end; number++) {
      const base = number * PAGE_POINTS;
      const [from, to] = [Math.max(first, base), Math.min(end, base + PAGE_POINTS)];
      const page = this.#pageFor(number, to - base, columns[2][0] ? 5 : 4, !isScan);
      columns.forEach(([list, shift], column) => {
        const [oldList, oldShift] = page.columns[column] ?? [];
        const isKept = list === oldList && shift.every((by, part) => by === oldShift?.[part]);
        const at = PAGE_HEADER + page.capacity * COLUMN_STARTS[column];
        list?.forEach(isKept ? Math.max(page.end, from) : from, to, (items, start) =>
          resources.send(page.buffer, at + (start - base) * list.stride, wordsOf(items, shift)),
        );
      });
      Object.assign(page, { columns, end: to });
      this.parts.push({ page, quads: to - from });
    }
  }

  #pageFor(number: number, count: number, stride: number, mayGrow: boolean): PointPage {
    const old = this.#pages.get(number);
    if (old && old.capacity >= count && old.stride >= stride) return old;
    if (old) this.#free(number);
    const { resources } = this;
    // With room to spare, since growing sends all of the page again. A small cloud gets more once it has shown that it grows.
    const capacity = mayGrow ? Math.min(Math.ceil(count * 1.5) + (old || number ? 1024 : 0), PAGE_POINTS) : count;
    const buffer = resources.buffer(
      'heap',
      (PAGE_HEADER + capacity * stride) * 4,
      GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST,
    );
    resources.contentBytes += buffer.size;
    resources.send(buffer, 0, Uint32Array.of(capacity));
    const page = { buffer, capacity, stride, columns: [], end: 0 };
    this.#pages.set(number, page);
    return page;
  }

  #free(number: number): void {
    const { buffer } = this.#pages.get(number)!;
    this.resources.contentBytes -= buffer.size;
    this.resources.release(buffer);
    this.#pages.delete(number);
  }

  destroy(): void {
    for (const number of this.#pages.keys()) this.#free(number);
  }
}
