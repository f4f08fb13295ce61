// Turns the point records of a LAS file into primitives.
import type { Vec3 } from '../../math/types.js';
import type { Primitive } from '../types.js';
import type { PointLayout } from './header.js';
import { spacingOf } from './spacing.js';

/** One page of points on the GPU, and as many as a pick should have to search. */
const PIECE_POINTS = 2 ** 18;
/** Points are unpacked this many at a time. */
export const STEP_POINTS = 2 ** 12;
/** By point format. */
const COLOR_AT: Record<number, number | undefined> = { 2: 20, 3: 28, 5: 28, 7: 30, 8: 30, 10: 30 };

/** A run of points, as the file has them. */
interface Piece {
  readonly coordinates: Int32Array;
  readonly readings: Uint32Array;
  readonly colors?: Uint16Array;
}

/** Reads the points in `view` into a piece, from its point `first` on. */
function readRecords(view: DataView, header: PointLayout, { coordinates, readings, colors }: Piece, first: number): void {
  const { pointFormat, pointBytes, version } = header;
  const colorAt = COLOR_AT[pointFormat];
  // From LAS 1.1, the older formats keep three flags in the byte of the class.
  const [classAt, classMask] = pointFormat > 5 ? [16, 255] : [15, version === '1.0' ? 255 : 31];
  for (let at = 0, point = first, end = view.byteLength; at < end; at += pointBytes, point++) {
    for (let axis = 0; axis < 3; axis++) coordinates[point * 3 + axis] = view.getInt32(at + axis * 4, true);
    readings[point] = view.getUint16(at + 12, true) | ((view.getUint8(at + classAt) & classMask) << 16);
    for (let part = 0; colors && part < 3; part++) colors[point * 3 + part] = view.getUint16(at + colorAt! + part * 2, true);
  }
}

/** In metres, with Y up, from the middle of the piece. `strays` is whether it lies far outside the header's bounds. */
function place({ coordinates }: Piece, { scale, offset, min, max }: PointLayout, metres: Vec3) {
  const positions = new Float32Array(coordinates.length);
  const origin: [number, number, number] = [0, 0, 0];
  const slack = Math.max(...max.map((end, axis) => (end - min[axis]) * metres[axis]));
  let strays = false;
  [0, 2, 1].forEach((axis, to) => {
    let [low, high] = [Infinity, -Infinity];
    for (let at = axis; at < coordinates.length; at += 3) {
      if (coordinates[at] < low) low = coordinates[at];
      if (coordinates[at] > high) high = coordinates[at];
    }
    const [middle, unit] = [Math.round((low + high) / 2), to === 2 ? -metres[axis] : metres[axis]];
    const step = scale[axis] * unit;
    for (let at = 0; at < coordinates.length; at += 3) positions[at + to] = (coordinates[at + axis] - middle) * step;
    origin[to] = (middle * scale[axis] + offset[axis]) * unit;
    const ends = [low, high].map((end) => end * scale[axis] + offset[axis]);
    strays ||= slack > 0 && ends.some((end) => Math.max(min[axis] - end, end - max[axis]) * metres[axis] > slack);
  });
  return { origin, positions, strays };
}

function colorBytes(colors: Uint16Array, shift: number): Uint8ClampedArray {
  const words = new Uint32Array(colors.length / 3);
  for (let at = 0; at < words.length; at++)
    words[at] =
      (colors[at * 3] >> shift) | ((colors[at * 3 + 1] >> shift) << 8) | ((colors[at * 3 + 2] >> shift) << 16) | (255 << 24);
  return new Uint8ClampedArray(words.buffer);
}

function bitsOf(numbers: Uint16Array): number {
  let bits = 0;
  for (let at = 0; at < numbers.length; at++) bits |= numbers[at];
  return bits;
}

export interface Points {
  readonly primitives: Primitive[];
  /** Every bit that any colour has. */
  readonly colorBits: number;
  /** Some lie far outside the header's bounds. LAZ has no checksum, and damage decodes as points anywhere. */
  readonly strays: boolean;
}

interface Options {
  /** In a unit of x, y and z. */
  readonly metres: Vec3;
  /** Stands for that of these points. */
  readonly colorBits?: number;
  progress?(fraction: number): void;
  pause?(): Promise<void>;
}

/** `next` gives the records of so many more points. */
export async function readPoints(
  next: (count: number) => DataView,
  layout: PointLayout,
  count: number,
  options: Options,
): Promise<Points> {
  const { metres, progress, pause } = options;
  const primitives: Primitive[] = [];
  const wideColors: Uint16Array[] = [];
  let [ownBits, strays] = [0, false];
  for (let first = 0; first < count; first += PIECE_POINTS) {
    const length = Math.min(PIECE_POINTS, count - first);
    const colors = COLOR_AT[layout.pointFormat] ? new Uint16Array(length * 3) : undefined;
    const piece = { coordinates: new Int32Array(length * 3), readings: new Uint32Array(length), colors };
    for (let point = 0; point < length; point += STEP_POINTS) {
      readRecords(next(Math.min(STEP_POINTS, length - point)), layout, piece, point);
      await pause?.();
    }
    const placed = place(piece, layout, metres);
    primitives.push({ topology: 'points', origin: placed.origin, positions: placed.positions, readings: piece.readings });
    if (colors) {
      wideColors.push(colors);
      ownBits |= bitsOf(colors);
    }
    strays ||= placed.strays;
    progress?.((first + length) / count);
  }
  const { colorBits = ownBits } = options;
  const spacing = spacingOf(primitives, count);
  for (const [at, primitive] of primitives.entries()) {
    primitive.spacing = spacing;
    // Many writers put 8-bit colours in the 16-bit fields, and others leave the fields at 0.
    if (colorBits) primitive.colors = colorBytes(wideColors[at], colorBits > 255 ? 8 : 0);
    await pause?.();
  }
  return { primitives, colorBits, strays };
}
