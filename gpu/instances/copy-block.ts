// One set of copies on the GPU: its lists, a header, then what is repeated, in one block of the heap so that one draw reads all.
import { type Copies, rangeOf, scaleOf } from '../../src/instances/copies.js';
import type { Repeated } from '../../src/instances/repeated.js';
import { AFFINE, IDENTITY, RADIANS, transform, transformTransposed } from '../../src/math/affine.js';
import { centreOf } from '../../src/math/boxes.js';
import { descendingKey, RadixSort } from '../../src/math/radix-sort.js';
import type { Vec3 } from '../../src/math/types.js';
import { subtract } from '../../src/math/vectors.js';
import type { Block } from '../memory/heap.js';
import type { Renderer } from '../renderer.js';
import { HEADER, NESTED, SCALED, TINTED, TURNED } from './copies.wgsl.js';

/** More translucent copies than this are sorted again only when the view has turned by some degrees. */
const MOST_SORTED_ALWAYS = 65_536;
const COS_SOME_DEGREES = 0.997;

type Part = 'positions' | 'rotations' | 'scales' | 'colors' | 'nearby' | 'sorted';

/** Words for each copy, by part. */
const stridesOf = ({ rotations, scales, colors }: Copies, sorts: boolean): Record<Part, number> => ({
  positions: 3,
  rotations: rotations ? 4 : 0,
  scales: scales ? 3 : 0,
  colors: +!!colors,
  nearby: 1,
  sorted: +sorts,
});

export class CopyBlock {
  /** The address of what is repeated. */
  readonly data: number;
  readonly block: Block;
  lists = 0;
  private readonly strides: Record<Part, number>;
  private readonly addresses = {} as Record<Part, number>;
  private shown?: Repeated;
  private readonly sorter = new RadixSort();
  private sortedAlong?: Vec3;
  private sorted = 0;

  /** `sorts` keeps room for a translucent order, and `words` for what is repeated. */
  constructor(
    private readonly renderer: Renderer,
    copies: Copies,
    sorts: boolean,
    words: number,
  ) {
    const strides = Object.entries((this.strides = stridesOf(copies, sorts))) as [Part, number][];
    const before = strides.reduce((sum, [, stride]) => sum + stride * copies.count, HEADER.words);
    this.block = renderer.heap.allocate(before + words);
    this.data = this.block.address + before;
    strides.reduce((address, [part, stride]) => (this.addresses[part] = address) + stride * copies.count, this.block.address);
  }

  fits(copies: Copies, sorts: boolean): boolean {
    return (
      copies.count === this.shown?.copies.count &&
      `${Object.values(stridesOf(copies, sorts))}` === `${Object.values(this.strides)}`
    );
  }

  write(address: number, words: number, fill: (u32: Uint32Array, f32: Float32Array) => void): void {
    const { page } = this.block;
    const kept = page.u32.length > 0;
    const u32 = kept ? page.u32.subarray(address, address + words) : new Uint32Array(words);
    fill(u32, new Float32Array(u32.buffer, u32.byteOffset, words));
    if (!kept) this.send(address, u32);
    else if (!page.disposable) page.touch(address, words);
  }

  writeList(part: Part, list: Uint32Array): void {
    if (this.block.page.u32.length) this.write(this.addresses[part], list.length, (u32) => u32.set(list));
    else this.send(this.addresses[part], list);
  }

  /** For a large block, which keeps no copy on the CPU once it has been sent. */
  private send(address: number, words: Uint32Array): void {
    const { resources } = this.renderer;
    resources.device.queue.writeBuffer(this.block.page.buffer, address * 4, words as Uint32Array<ArrayBuffer>);
    resources.uploaded += words.byteLength;
  }

  /** Sends the lists that have changed. */
  show(repeated: Repeated): void {
    const { addresses } = this;
    const { copies, one, pivot } = repeated;
    const { count, positions, rotations, scales, colors } = copies;
    const old = this.shown?.copies;
    const centre = centreOf(rangeOf(positions));
    this.shown = repeated;
    this.sortedAlong = undefined;
    if (positions !== old?.positions) this.write(addresses.positions, count * 3, (_, out) => writeAbout(out, positions, centre));
    if (rotations && rotations !== old?.rotations)
      this.write(addresses.rotations, count * 4, (_, out) => writeQuaternions(out, rotations));
    if (scales && scales !== old?.scales) this.write(addresses.scales, count * 3, (_, out) => writeScales(out, copies));
    if (colors && colors !== old?.colors) this.writeList('colors', colors);
    // Vertices on the GPU are measured from their content's pivot.
    const inner = [...repeated.inner.subarray(0, 9), ...transform(repeated.inner, 0, ('pivot' in one && one.pivot) || [0, 0, 0])];
    const nested = inner.some((part, at) => part !== IDENTITY[at]);
    this.lists = (rotations ? TURNED : 0) | (scales ? SCALED : 0) | (colors ? TINTED : 0) | (nested ? NESTED : 0);
    this.write(this.data - HEADER.words, HEADER.words, (u32, f32) => {
      u32.set([...Object.values(addresses), this.lists]);
      f32.set(
        centre.map((part, axis) => part - pivot[axis]),
        HEADER.at.shift,
      );
      f32.set(inner, HEADER.at.inner);
      if (one.bounds) f32.set(subtract(one.bounds.max, centreOf(one.bounds)), HEADER.at.extent);
    });
  }

  /** Lists copies from far to near: all that can be seen, or only those whose own colour is translucent. Returns how many. */
  sort(forward: Vec3, all: boolean): number {
    const { sorter, sortedAlong, renderer } = this;
    const { count, positions, colors, row: space } = this.shown!.copies;
    const along = transformTransposed(renderer.store.world, space * AFFINE, forward);
    const [x, y, z] = along.map((part) => part / Math.hypot(...along));
    const cos = sortedAlong ? x * sortedAlong[0] + y * sortedAlong[1] + z * sortedAlong[2] : 0;
    if (cos > (this.sorted > MOST_SORTED_ALWAYS ? COS_SOME_DEGREES : 1 - 1e-12)) return this.sorted;
    this.sortedAlong = [x, y, z];
    const [centreX, centreY, centreZ] = this.shown!.pivot;
    sorter.reserve(count);
    const { keys, values } = sorter;
    let found = 0;
    for (let index = 0, at = 0; index < count; index++, at += 3) {
      const alpha = colors ? colors[index] >>> 24 : 255;
      if (!alpha || (alpha === 255 && !all)) continue;
      keys[found] = descendingKey(
        x * (positions[at] - centreX) + y * (positions[at + 1] - centreY) + z * (positions[at + 2] - centreZ),
      );
      values[found++] = index;
    }
    sorter.sort(found);
    this.writeList('sorted', sorter.values.subarray(0, found));
    return (this.sorted = found);
  }

  free(): void {
    this.renderer.heap.free(this.block);
  }
}

function writeAbout(out: Float32Array, points: Float64Array, [x, y, z]: Vec3): void {
  for (let at = 0; at < points.length; at += 3) {
    out[at] = points[at] - x;
    out[at + 1] = points[at + 1] - y;
    out[at + 2] = points[at + 2] - z;
  }
}

function writeScales(out: Float32Array, copies: Copies): void {
  if (copies.scales!.length === out.length) return out.set(copies.scales!);
  for (let at = 0; at < out.length; at++) out[at] = scaleOf(copies, (at / 3) | 0, 0);
}

/** Turns about X, then Y, then Z. */
function writeQuaternions(out: Float32Array, degrees: Float64Array): void {
  for (let from = 0, at = 0; at < out.length; from += 3, at += 4) {
    const x = (degrees[from] * RADIANS) / 2,
      y = (degrees[from + 1] * RADIANS) / 2,
      z = (degrees[from + 2] * RADIANS) / 2;
    const sx = x && Math.sin(x),
      sy = y && Math.sin(y),
      sz = z && Math.sin(z);
    const cx = x ? Math.cos(x) : 1,
      cy = y ? Math.cos(y) : 1,
      cz = z ? Math.cos(z) : 1;
    out[at] = sx * cy * cz - cx * sy * sz;
    out[at + 1] = cx * sy * cz + sx * cy * sz;
    out[at + 2] = cx * cy * sz - sx * sy * cz;
    out[at + 3] = cx * cy * cz + sx * sy * sz;
  }
}
