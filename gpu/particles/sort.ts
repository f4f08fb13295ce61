// Sorts the sprites of many emitters at once, far to near. It is a stable merge sort, so ties never flicker.
import type { Vec3 } from '../../src/math/types.js';
import type { Frame } from '../frame.js';
import { COMPUTE, dynamicEntry, type Layout, readEntry, WRITE_ENTRY } from '../layout.js';
import { ScratchBuffer } from '../memory/scratch-buffer.js';
import { Subsystem } from '../painter.js';
import { GROUP, ORDER_BITS, SPRITE } from './layout.js';

/** How many places one thread fills in each pass. */
const BLOCK = 16;
const PASSES = ORDER_BITS - Math.log2(BLOCK) + 1;
/** Uniforms are bound at multiples of 256 bytes. */
const PASS_WORDS = 64;
const HEADER_WORDS = 8;

const sortWgsl = /* wgsl */ `
${SPRITE.wgsl}
// A list is its first sprite, its count, and its first place in pairs.
struct Lists { forward: vec3f, count: u32, places: u32, @align(16) each: array<vec4u> }
@group(0) @binding(0) var<uniform> level: u32;
@group(0) @binding(1) var<storage> lists: Lists;
// Keys with indices, in two halves that the passes write in turn.
@group(0) @binding(2) var<storage, read_write> pairs: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> sprites: array<d3_Sprite>;

// As whole numbers, keys have an order even where a page's WGSL has made NaN.
fn keyOf(sprite: u32) -> u32 {
  let bits = bitcast<u32>(-dot(sprites[sprite].offset, lists.forward));
  return select(bits | 0x80000000u, ~bits, bits > 0x80000000u);
}

fn put(list: vec4u, half: u32, at: u32, pair: vec2u) {
  if ((${BLOCK}u << level) < list.y) {
    pairs[half + at] = pair;
  } else {
    sprites[list.x + at].place = (sprites[list.x + at].place & ~${2 ** ORDER_BITS - 1}u) | pair.y;
  }
}

@compute @workgroup_size(${GROUP}) fn sort(@builtin(global_invocation_id) thread: vec3u) {
  var index = 0u;
  for (var last = lists.count - 1; index < last;) {
    let middle = (index + last + 1) >> 1;
    if (lists.each[middle].z <= thread.x * ${BLOCK}) { index = middle; } else { last = middle - 1; }
  }
  let list = lists.each[index];
  let first = thread.x * ${BLOCK} - list.z;
  let width = (${BLOCK}u << level) >> 1;
  if (first >= list.y || (level > 0 && width >= list.y)) { return; }
  let count = min(${BLOCK}, list.y - first);
  let written = list.z + (level & 1) * lists.places;

  if (level == 0) {
    var keys: array<u32, ${BLOCK}>;
    for (var i = 0u; i < count; i++) { keys[i] = keyOf(list.x + first + i); }
    for (var i = 0u; i < count; i++) {
      let key = keys[i];
      var rank = 0u;
      for (var other = 0u; other < count; other++) { rank += u32(keys[other] < key || (keys[other] == key && other < i)); }
      put(list, written, first + rank, vec2u(key, first + i));
    }
    return;
  }

  // Finds how many of each of the two runs come before this thread's places (Green, McColl and Bader's merge path).
  let read = list.z + (~level & 1) * lists.places;
  let start = first & ~(width * 2 - 1);
  let middle = min(start + width, list.y);
  let end = min(middle + width, list.y);
  var a = max(start, first - min(first, end - middle));
  for (var high = min(first, middle); a < high;) {
    let probe = (a + high) >> 1;
    if (pairs[read + probe].x <= pairs[read + middle + first - probe - 1].x) { a = probe + 1; } else { high = probe; }
  }
  var b = middle + first - a;
  var left = pairs[read + a];
  var right = pairs[read + b];
  for (var i = 0u; i < count; i++) {
    let takesLeft = b >= end || (a < middle && left.x <= right.x);
    put(list, written, first + i, select(right, left, takesLeft));
    a += u32(takesLeft);
    b += u32(!takesLeft);
    let next = pairs[read + select(b, a, takesLeft)];
    left = select(left, next, takesLeft);
    right = select(next, right, takesLeft);
  }
}
`;

const LAYOUT: Layout = [dynamicEntry(COMPUTE, 4), readEntry(COMPUTE), WRITE_ENTRY, WRITE_ENTRY];

export class Sort extends Subsystem {
  readonly #lists = this.createBuffer('particle lists');
  readonly #levels = this.createBuffer('sort levels', PASSES * PASS_WORDS, GPUBufferUsage.UNIFORM);
  readonly #pairs = new ScratchBuffer(this.scene.resources, 'particle keys');
  #pipeline?: GPUComputePipeline;
  #count = 0;
  #places = 0;
  #longest = 0;

  /** Whether it can be dispatched in this frame. */
  isReady(frame: Frame): boolean {
    return !!(this.#pipeline ??= frame.compile({ label: 'particles', code: sortWgsl, layouts: [LAYOUT], compute: 'sort' }));
  }

  add(base: number, count: number, forward: Vec3): void {
    const lists = this.#lists;
    const at = HEADER_WORDS + this.#count++ * 4;
    lists.reserve(at + 4);
    lists.u32[at] = base;
    lists.u32[at + 1] = count;
    lists.u32[at + 2] = this.#places;
    lists.f32.set(forward);
    lists.u32[3] = this.#count;
    lists.u32[4] = this.#places += Math.ceil(count / BLOCK) * BLOCK;
    lists.touch(0, at + 4);
    this.#longest = Math.max(this.#longest, count);
    for (let level = 1; level < PASSES; level++) this.#levels.update(level * PASS_WORDS, level);
  }

  /** Sorts the lists added so far, and forgets them. */
  dispatch(pass: GPUComputePassEncoder, sprites: GPUBuffer): void {
    if (!this.#count) return;
    const group = this.scene.gpu.bindGroup(LAYOUT, this.#levels, this.#lists, this.#pairs.reserve(this.#places * 4), sprites);
    pass.setPipeline(this.#pipeline!);
    for (let level = 0; !level || BLOCK << (level - 1) < this.#longest; level++) {
      pass.setBindGroup(0, group, [level * PASS_WORDS * 4]);
      pass.dispatchWorkgroups(Math.ceil(this.#places / BLOCK / GROUP));
    }
    this.#count = this.#places = this.#longest = 0;
  }

  shrink(): void {
    for (const buffer of [this.#lists, this.#levels, this.#pairs]) buffer.destroy();
    this.#levels.u32.fill(0);
  }
}
