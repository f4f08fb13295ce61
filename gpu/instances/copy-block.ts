// One set of copies on the GPU: its lists, a header, then any words of what is repeated, in one block of the heap.
import { offsetOf } from '../../src/data/values.js';
import { type Copies, scaleOf } from '../../src/instances/copies.js';
import { MANY, type Repeated } from '../../src/instances/repeated.js';
import { AFFINE, IDENTITY, normalized, RADIANS, transformTransposed } from '../../src/math/affine.js';
import { centreOf } from '../../src/math/boxes.js';
import { descendingKey, RadixSort } from '../../src/math/radix-sort.js';
import type { Vec3 } from '../../src/math/types.js';
import { dot } from '../../src/math/vectors.js';
import type { Block } from '../memory/heap.js';
import type { GpuScene } from '../scene.js';
import { HAS_COLORS, HAS_COPY_VALUES, HAS_ROTATIONS, HAS_SCALES, HEADER, NESTED } from './copies.wgsl.js';
import { CopyColors, MISSING } from './copy-colors.js';

/** More translucent copies than this are sorted again only when the view has turned by some degrees. */
export const MAX_SORTED_ALWAYS = 65_536;
const COS_SOME_DEGREES = 0.997;

const { at: field } = HEADER;
const header = new Uint32Array(HEADER.words);
const headerFloats = new Float32Array(header.buffer);
const smallSorter = new RadixSort();

const listsOf = ({ rotations, scales, colors, values }: Copies): number =>
  (rotations ? HAS_ROTATIONS : 0) |
  (scales ? HAS_SCALES : 0) |
  (colors || values ? HAS_COLORS : 0) |
  (values ? HAS_COPY_VALUES : 0);

export class CopyBlock {
  readonly block: Block;
  /** The address of what follows the header. */
  readonly data: number;
  /** The address of the copies' numbers in their hierarchy's order, if there are many. */
  readonly clusterOrder: number;
  lists = 0;
  readonly #rotations: number;
  readonly #scales: number;
  readonly #colors: number;
  readonly #values: number;
  readonly #sorted: number;
  #shown?: Repeated = undefined;
  #sorter?: RadixSort = undefined;
  #sortedAlong?: Vec3 = undefined;
  #sortedCount = 0;

  /** `sorts` keeps room for a translucent order, and `words` for what is repeated. */
  constructor(
    readonly scene: GpuScene,
    readonly row: number,
    { count, rotations, scales, colors, values }: Copies,
    readonly sorts: boolean,
    words: number,
  ) {
    const colorWords = values ? 2 : +!!colors;
    const perCopy = 3 + (rotations ? 4 : 0) + (scales ? 3 : 0) + colorWords + +(count > MANY) + +sorts;
    this.block = scene.heap.allocate(perCopy * count + HEADER.words + words);
    this.#rotations = this.block.address + count * 3;
    this.#scales = this.#rotations + (rotations ? count * 4 : 0);
    this.#colors = this.#scales + (scales ? count * 3 : 0);
    this.#values = this.#colors + count;
    this.clusterOrder = this.#colors + colorWords * count;
    this.#sorted = this.clusterOrder + (count > MANY ? count : 0);
    this.data = this.block.address + perCopy * count + HEADER.words;
  }

  fits(copies: Copies, sorts: boolean): boolean {
    const old = this.#shown?.copies;
    return copies.count === old?.count && sorts === this.sorts && listsOf(copies) === (this.lists & ~NESTED);
  }

  /** A large block keeps no copy on the CPU once it has been sent, so its words then go straight to the GPU. */
  put(address: number, words: Uint32Array, count = words.length): void {
    const { page } = this.block;
    const { resources } = this.scene;
    if (page.u32.length) {
      page.u32.set(count < words.length ? words.subarray(0, count) : words, address);
      return page.touch(address, count);
    }
    resources.send(page.buffer, address, words, 0, count);
  }

  #write(address: number, words: number, copies: Copies, fill: (out: Float32Array, at: number, copies: Copies) => void): void {
    const { page } = this.block;
    if (page.u32.length) {
      fill(page.f32, address, copies);
      return page.touch(address, words);
    }
    const out = new Float32Array(words);
    fill(out, 0, copies);
    this.put(address, new Uint32Array(out.buffer));
  }

  /** Sends the lists that have changed. */
  show(repeated: Repeated): void {
    const { copies, one, pivot, inner } = repeated;
    const { count, positions, rotations, scales, colors, values, places } = copies;
    const old = this.#shown?.copies;
    this.#shown = repeated;
    this.#sortedAlong = undefined;
    if (positions !== old?.positions) this.#write(this.block.address, count * 3, copies, writePositions);
    if (rotations && rotations !== old?.rotations) this.#write(this.#rotations, count * 4, copies, writeQuaternions);
    if (scales && scales !== old?.scales) this.#write(this.#scales, count * 3, copies, writeScales);
    if (colors && colors !== old?.colors) this.put(this.#colors, colors);
    if (values && (values !== old?.values || (positions !== old.positions && (copies.hasGaps || old.hasGaps)))) {
      this.#write(this.#values, count, copies, writeValues);
      this.scene
        .shared(CopyColors)
        .set(this, { row: this.row, page: this.block.page, valuesAt: this.#values, colorsAt: this.#colors, count });
    }

    this.lists = listsOf(copies);
    // Vertices on the GPU are measured from their content's pivot.
    const about = 'pivot' in one ? one.pivot : undefined;
    for (let part = 0; part < AFFINE; part++) {
      const shift = about && part > 8 ? inner[part - 9] * about[0] + inner[part - 6] * about[1] + inner[part - 3] * about[2] : 0;
      if ((headerFloats[field.inner + part] = inner[part] + shift) !== IDENTITY[part]) this.lists |= NESTED;
    }
    for (let axis = 0; axis < 3; axis++) {
      headerFloats[field.shift + axis] = (places!.min[axis] + places!.max[axis]) / 2 - pivot[axis];
      headerFloats[field.extent + axis] = (one.bounds!.max[axis] - one.bounds!.min[axis]) / 2;
    }
    header[field.positions] = this.block.address;
    header[field.rotations] = this.#rotations;
    header[field.scales] = this.#scales;
    header[field.colors] = this.#colors;
    header[field.clusterOrder] = this.clusterOrder;
    header[field.sorted] = this.#sorted;
    header[field.lists] = this.lists;
    header[field.count] = count;
    this.put(this.data - HEADER.words, header);
  }

  /** Lists copies from far to near: all that can be seen, or only those whose own colour is translucent. Returns how many. */
  sort(forward: Vec3, all: boolean): number {
    const sortedAlong = this.#sortedAlong;
    const { count, positions, colors, row: space } = this.#shown!.copies;
    const along = normalized(transformTransposed(this.scene.store.world, space * AFFINE, forward));
    const cos = sortedAlong ? dot(along, sortedAlong) : 0;
    if (cos > (this.#sortedCount > MAX_SORTED_ALWAYS ? COS_SOME_DEGREES : 1 - 1e-12)) return this.#sortedCount;
    const [x, y, z] = (this.#sortedAlong = along);
    const [centreX, centreY, centreZ] = this.#shown!.pivot;
    const sorter = count > MANY ? (this.#sorter ??= new RadixSort()) : smallSorter;
    sorter.reserve(count);
    const { keys, values } = sorter;
    let found = 0;
    for (let index = 0, at = 0; index < count; index++, at += 3) {
      const alpha = colors ? colors[index] >>> 24 : 255;
      if (!alpha || (alpha === 255 && !all) || positions[at] !== positions[at]) continue;
      const depth = x * (positions[at] - centreX) + y * (positions[at + 1] - centreY) + z * (positions[at + 2] - centreZ);
      keys[found] = descendingKey(depth);
      values[found++] = index;
    }
    sorter.sort(found);
    this.put(this.#sorted, sorter.values, found);
    return (this.#sortedCount = found);
  }

  free(): void {
    if (this.#shown?.copies.values) this.scene.shared(CopyColors).set(this);
    this.scene.heap.free(this.block);
  }
}

function writePositions(out: Float32Array, start: number, { positions, places }: Copies): void {
  const [x, y, z] = centreOf(places!);
  for (let at = 0; at < positions.length; at += 3) {
    out[start + at] = positions[at] - x;
    out[start + at + 1] = positions[at + 1] - y;
    out[start + at + 2] = positions[at + 2] - z;
  }
}

function writeValues(out: Float32Array, start: number, { values, positions, hasGaps }: Copies): void {
  const { list, origin } = values!;
  for (let at = 0; at < list.length; at++)
    out[start + at] = hasGaps && Number.isNaN(positions[at * 3]) ? MISSING : offsetOf(list[at], origin);
}

function writeScales(out: Float32Array, start: number, copies: Copies): void {
  if (copies.scales!.length > copies.count) return out.set(copies.scales!, start);
  for (let at = 0; at < copies.count * 3; at++) out[start + at] = scaleOf(copies, (at / 3) | 0, 0);
}

/** Turns about X, then Y, then Z. */
function writeQuaternions(out: Float32Array, at: number, { rotations }: Copies): void {
  const degrees = rotations!;
  for (let from = 0; from < degrees.length; from += 3, at += 4) {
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
