// A decal's block in the heap is this header, its stipple's rows, the ends of its dashes and gaps, and its drawing's cells.
import type { Decal } from '../../src/decals/decal.js';
import { strokeReach } from '../../src/decals/paint.js';
import { stippleRows } from '../../src/decals/stipple.js';
import { amountOf, inPixels } from '../../src/values/kinds.js';
import type { Block } from '../memory/heap.js';
import { struct } from '../struct.js';

export const STROKE = 1;
/** The stroke is more than the points within a distance of the drawing. */
export const SHAPED = 2;
export const IMAGE = 4;
export const STIPPLE = 8;
/** Pipelines leave out the code for whichever of the above their decals lack. */
export const COMPILED = 15;
export const FILL = 16;
export const EVEN_ODD = 32;
export const TRIANGLES = 64;
export const UVS = 128;
export const ON_STROKE = 256;
export const REPEAT = 512;
export const PIXEL_WIDTH = 1024;
export const PIXEL_DASH = 2048;
export const PIXEL_TILE = 4096;
export const ROUND_JOIN = 8192;
export const ROUND_CAP = 16384;
export const SQUARE_CAP = 32768;
export const ARROW_START = 65536;
export const ARROW_END = 131072;
export const ADD = 262144;

/** Stands for no limit, and is safe to square. */
export const FAR = 1e18;

export const HEADER_FIELDS = {
  /** Least x and z, then greatest, from the pivot: of what it may paint, and of the projector. */
  box: 'vec4f',
  clip: 'vec4f',
  /** The corner and size of the image's first tile. */
  tile: 'vec4f',
  halfDepth: 'f32',
  leastFacing: 'f32',
  /** As from `strokeReach`. */
  reach: 'f32',
  padding: 'f32',
  radius: 'f32',
  miterLimit: 'f32',
  period: 'f32',
  dashOffset: 'f32',
  flow: 'f32',
  fill: 'u32',
  stroke: 'u32',
  features: 'u32',
  layer: 'u32',
  /** Addresses: the first two in words, the last in cells. */
  stippleAt: 'u32',
  dashesAt: 'u32',
  cellsAt: 'u32',
};
export const HEADER = struct('Decal', HEADER_FIELDS);

export const headerWords = ({ paint }: Decal): number =>
  HEADER.words + (paint.stipple === 'none' ? 0 : 32) + Math.ceil((paint.dash?.ends.length ?? 0) / 4) * 4;

function featuresOf({ paint, drawing }: Decal): number {
  const { stroke, picture, onStroke, tile, dash, join, cap, arrow } = paint;
  const uvs = !onStroke && picture && drawing.nodes.at(-1)!.ring!.uvs;
  const wraps = uvs && drawing.nodes.some(({ ring }) => ring?.uvs!.some((part) => part < 0 || part > 1));
  const when = (condition: unknown, feature: number): number => (condition ? feature : 0);
  return (
    when(stroke, STROKE) |
    when(stroke && (dash || join !== 'round' || cap !== 'round' || arrow !== 'none' || (picture && onStroke)), SHAPED) |
    when(picture, IMAGE) |
    when(paint.stipple !== 'none', STIPPLE) |
    when(paint.fill, FILL) |
    when(paint.fillRule === 'evenodd' && !drawing.triangles, EVEN_ODD) |
    when(drawing.triangles, TRIANGLES) |
    when(uvs, UVS) |
    when(onStroke, ON_STROKE) |
    when(tile || wraps, REPEAT) |
    when(!stroke || inPixels(paint.strokeWidth), PIXEL_WIDTH) |
    when(dash?.pixels, PIXEL_DASH) |
    when(tile && inPixels(tile), PIXEL_TILE) |
    when(join === 'round', ROUND_JOIN) |
    when(cap === 'round', ROUND_CAP) |
    when(cap === 'square', SQUARE_CAP) |
    when(arrow === 'start' || arrow === 'both', ARROW_START) |
    when(arrow === 'end' || arrow === 'both', ARROW_END) |
    when(paint.blend === 'add', ADD)
  );
}

/** Writes all but the cells, and returns the decal's features. */
export function writeHeader({ page, address }: Block, decal: Decal, layer: number): number {
  const { paint, drawing, pivot, volume } = decal;
  const { halfSize, dash, tile } = paint;
  const [{ left, top, right, bottom }] = drawing.nodes;
  const [reach, padding] = strokeReach(paint);
  const features = featuresOf(decal);
  const fromPivot = (...xz: number[]): number[] =>
    xz.map((value, part) => Math.min(Math.max(value - pivot[(part % 2) * 2], -FAR), FAR));
  const side = tile ? amountOf(tile) : 0;
  // Whole tiles are dropped in doubles, so that far-off drawings keep their texels.
  const corner = tile ? fromPivot(...drawing.origin).map((value) => (inPixels(tile) ? 0 : value % side)) : fromPivot(left, top);
  const stipple = features & STIPPLE ? stippleRows(paint.stipple) : [];
  const stippleAt = address + HEADER.words;
  const values: Record<keyof typeof HEADER_FIELDS, number | number[]> = {
    box: fromPivot(volume.min[0], volume.min[2], volume.max[0], volume.max[2]),
    clip: fromPivot(-halfSize[0], -halfSize[2], halfSize[0], halfSize[2]),
    tile: [...corner, side || right - left || 1, side || bottom - top || 1],
    halfDepth: Math.min(halfSize[1], FAR),
    leastFacing: paint.leastFacing,
    reach,
    padding,
    radius: amountOf(paint.strokeWidth) / 2,
    miterLimit: paint.join === 'miter' ? paint.miterLimit : 0,
    period: dash?.period ?? 0,
    dashOffset: paint.dashOffset,
    flow: paint.flow,
    fill: paint.fill,
    stroke: paint.stroke,
    features,
    layer,
    stippleAt,
    dashesAt: stippleAt + stipple.length,
    cellsAt: (address + headerWords(decal)) / 4,
  };
  let field: keyof typeof values;
  for (field in values) {
    const value = values[field];
    if (Array.isArray(value)) page.f32.set(value, address + HEADER.at[field]);
    else (HEADER_FIELDS[field] === 'u32' ? page.u32 : page.f32)[address + HEADER.at[field]] = value;
  }
  page.u32.set(stipple, stippleAt);
  page.f32.set(dash?.ends ?? [], stippleAt + stipple.length);
  page.touch(address, headerWords(decal));
  return features;
}
