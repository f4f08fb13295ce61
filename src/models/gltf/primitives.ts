import type { Accessor, Primitive as GltfPrimitive } from '@gltf-transform/core';
import type { Primitive } from '../types.js';
import { toSrgb } from './materials.js';

const [POINTS, LINES, LINE_LOOP, TRIANGLES, TRIANGLE_STRIP] = [0, 1, 2, 4, 5];
const FULL_SCALE: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535 };

/** Primitives often share accessors, and converting one for each of them could multiply a small file without bound. */
const converted = new WeakMap<Accessor, Map<string, unknown>>();
function once<T>(accessor: Accessor, use: string, convert: () => T): T {
  const uses = converted.get(accessor) ?? new Map<string, unknown>();
  if (!uses.has(use)) converted.set(accessor, uses.set(use, convert()));
  return uses.get(use) as T;
}

/** An accessor's values, which must be at least `count` items of `size` numbers. */
export function floatsOf(accessor: Accessor | null | undefined, size: number, count = 0): Float32Array | undefined {
  const array = accessor?.getArray();
  if (!accessor || !array) return undefined;
  if (accessor.getElementSize() !== size || accessor.getCount() < count) {
    throw new Error(
      `an accessor holds ${accessor.getCount()} of ${accessor.getType()}, where ${count || 'items'} of ${size} numbers belong`,
    );
  }
  return once(accessor, 'floats', () => {
    const floats = array instanceof Float32Array ? array : new Float32Array(array);
    const full = accessor.getNormalized() && FULL_SCALE[accessor.getComponentType()];
    for (let i = 0; full && i < floats.length; i++) floats[i] = Math.max(-1, floats[i] / full);
    return floats;
  });
}

function colorsOf(accessor: Accessor | null, count: number): Primitive['colors'] {
  const size = accessor?.getElementSize() === 3 ? 3 : 4;
  const linear = floatsOf(accessor, size, count);
  return (
    linear &&
    once(accessor!, 'colors', () => {
      const colors = new Uint8ClampedArray((linear.length / size) * 4).fill(255);
      for (let i = 0; i < linear.length; i++) {
        colors[Math.floor(i / size) * 4 + (i % size)] = 255 * (i % size < 3 ? toSrgb(linear[i]) : linear[i]);
      }
      return colors;
    })
  );
}

/** Lists, strips, loops and fans, as a list of separate triangles or segments. */
function listIndices(mode: number, given: ArrayLike<number> | null | undefined, count: number): Uint32Array | undefined {
  const length = given?.length ?? count;
  if (mode === POINTS || mode === LINES || mode === TRIANGLES) {
    const whole = length - (length % (mode === TRIANGLES ? 3 : mode + 1));
    if (given) return (given instanceof Uint32Array ? given : new Uint32Array(given)).subarray(0, whole);
    if (whole === length) return undefined;
  }
  const at = (i: number): number => (given ? given[i] : i);
  if (mode === LINES || mode === TRIANGLES)
    return Uint32Array.from({ length: length - (length % (mode === LINES ? 2 : 3)) }, (_, i) => i);
  if (mode < TRIANGLES) {
    return Uint32Array.from({ length: 2 * (mode === LINE_LOOP ? length : length - 1) }, (_, i) => at(((i + 1) >> 1) % length));
  }
  return Uint32Array.from({ length: 3 * (length - 2) }, (_, i) => {
    const [triangle, corner] = [Math.floor(i / 3), i % 3];
    if (mode === TRIANGLE_STRIP) return at(triangle + (corner && triangle & 1 ? 3 - corner : corner));
    return at(corner < 2 ? triangle + 1 + corner : 0);
  });
}

function highestOf(values: Uint32Array): number {
  let highest = -1;
  for (let i = 0; i < values.length; i++) if (values[i] > highest) highest = values[i];
  return highest;
}

function allFinite(values: Float32Array): boolean {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return Number.isFinite(sum);
}

export async function describePrimitive(source: GltfPrimitive, yieldIfDue: () => Promise<void>): Promise<Primitive> {
  const [position, index, mode] = [source.getAttribute('POSITION')!, source.getIndices(), source.getMode()];
  const positions = floatsOf(position, 3)!;
  const count = positions.length / 3;
  const attribute = (semantic: string, size: number): Float32Array | undefined =>
    floatsOf(source.getAttribute(semantic), size, count);
  await yieldIfDue();
  if (!once(position, 'finite', () => allFinite(positions))) throw new Error('a position is not a number');
  await yieldIfDue();
  const indices = once(index ?? position, `mode ${mode}`, () => listIndices(mode, index?.getArray(), count));
  const highest = index ? once(index, `highest ${mode}`, () => highestOf(indices!)) : -1;
  if (highest >= count) throw new Error(`a mesh uses vertex ${highest}, and has ${count}`);
  await yieldIfDue();

  const influences: Primitive['influences'] = [];
  for (let set = 0; ; set++) {
    const [joints, weights] = [attribute(`JOINTS_${set}`, 4), attribute(`WEIGHTS_${set}`, 4)];
    if (!joints || !weights) break;
    influences.push({ joints, weights });
  }
  const bumpy = source.getMaterial()?.getNormalTexture() && source.getAttribute('NORMAL');
  return {
    topology: mode === POINTS ? 'points' : mode < TRIANGLES ? 'lines' : 'triangles',
    origin: [0, 0, 0],
    positions,
    indices,
    influences,
    normals: attribute('NORMAL', 3),
    uvs: attribute('TEXCOORD_0', 2),
    uvs2: attribute('TEXCOORD_1', 2),
    tangents: bumpy ? attribute('TANGENT', 4) : undefined,
    colors: colorsOf(source.getAttribute('COLOR_0'), count),
    targets: source
      .listTargets()
      .map((target) => ({
        positions: floatsOf(target.getAttribute('POSITION'), 3, count),
        normals: floatsOf(target.getAttribute('NORMAL'), 3, count),
        tangents: bumpy ? floatsOf(target.getAttribute('TANGENT'), 3, count) : undefined,
      })),
  };
}
