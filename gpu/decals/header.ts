// A decal's block in the heap is this header, its stipple's rows or its field, the ends of its dashes and gaps, and its drawing's cells.
import type { Decal } from '../../src/decals/decal.js';
import { type Drawing, strokeReach } from '../../src/decals/paint.js';
import { stippleRows } from '../../src/decals/stipple.js';
import { clamp } from '../../src/math/vectors.js';
import { amountOf, inPixels } from '../../src/values/kinds.js';
import type { Block } from '../memory/heap.js';
import { struct } from '../struct.js';

type Paint = Decal['paint'];

const uvsOf = ({ onStroke, picture }: Paint, { nodes }: Drawing): unknown => !onStroke && picture && nodes.at(-1)!.ring!.uvs;
const uvsWrap = ({ nodes }: Drawing): boolean => nodes.some(({ ring }) => ring?.uvs!.some((part) => part < 0 || part > 1));

/** Each is one bit of a decal's `features`. */
const FEATURES = {
  stroke: ({ stroke }) => stroke,
  /** The stroke is more than the points within a distance of the drawing. */
  shaped: ({ stroke, dash, join, cap, arrow, picture, onStroke }) =>
    stroke && (dash || join !== 'round' || cap !== 'round' || arrow !== 'none' || (picture && onStroke)),
  image: ({ picture }) => picture,
  stipple: ({ stipple }) => stipple !== 'none',
  field: ({ field }) => field,
  fill: ({ fill }) => fill,
  evenOdd: ({ fillRule }, { triangles }) => fillRule === 'evenodd' && !triangles,
  triangles: (_, { triangles }) => triangles,
  uvs: uvsOf,
  onStroke: ({ onStroke }) => onStroke,
  repeat: (paint, drawing) => paint.tile || (uvsOf(paint, drawing) && uvsWrap(drawing)),
  pixelWidth: ({ stroke, strokeWidth }) => !stroke || inPixels(strokeWidth),
  pixelDash: ({ dash }) => dash?.pixels,
  pixelTile: ({ tile }) => tile && inPixels(tile),
  roundJoin: ({ join }) => join === 'round',
  roundCap: ({ cap }) => cap === 'round',
  squareCap: ({ cap }) => cap === 'square',
  arrowStart: ({ arrow }) => arrow === 'start' || arrow === 'both',
  arrowEnd: ({ arrow }) => arrow === 'end' || arrow === 'both',
  add: ({ blend }) => blend === 'add',
} satisfies Record<string, (paint: Paint, drawing: Drawing) => unknown>;
const TESTS = Object.values(FEATURES);

export const bitOf = (feature: keyof typeof FEATURES): number => 1 << Object.keys(FEATURES).indexOf(feature);
/** WGSL for whether the decal has a feature. */
export const has = (feature: keyof typeof FEATURES): string => `has(${bitOf(feature)}u)`;
/** Pipelines leave out the code for whichever of these their decals lack. */
export const COMPILED = bitOf('stroke') | bitOf('shaped') | bitOf('image') | bitOf('stipple') | bitOf('field');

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
  patternAt: 'u32',
  dashesAt: 'u32',
  cellsAt: 'u32',
};
export const HEADER = struct('Decal', HEADER_FIELDS);

/** `fieldWords` is the length of its field. */
export const headerWords = ({ paint }: Decal, fieldWords: number): number =>
  HEADER.words + (paint.stipple === 'none' ? 0 : 32) + fieldWords + Math.ceil((paint.dash?.ends.length ?? 0) / 4) * 4;

/** Writes the `words` that come before the cells, but for any field, and returns the decal's features. */
export function writeHeader({ page, address }: Block, decal: Decal, layer: number, words: number): number {
  const { paint, drawing, pivot, volume } = decal;
  const { halfSize, dash, tile, leastFacing, dashOffset, flow, fill, stroke } = paint;
  const [{ left, top, right, bottom }] = drawing.nodes;
  const [reach, padding] = strokeReach(paint);
  const features = TESTS.reduce((all, test, bit) => (test(paint, drawing) ? all | (1 << bit) : all), 0);
  const fromPivot = (...xz: number[]): number[] => xz.map((value, part) => clamp(value - pivot[(part % 2) * 2], -FAR, FAR));
  const side = tile ? amountOf(tile) : 0;
  // Whole tiles are dropped in doubles, so that far-off drawings keep their texels.
  const corner = tile ? fromPivot(...drawing.origin).map((value) => (inPixels(tile) ? 0 : value % side)) : fromPivot(left, top);
  const stipple = paint.stipple === 'none' ? [] : stippleRows(paint.stipple);
  const patternAt = address + HEADER.words;
  HEADER.write(page, address, {
    box: fromPivot(volume.min[0], volume.min[2], volume.max[0], volume.max[2]),
    clip: fromPivot(-halfSize[0], -halfSize[2], halfSize[0], halfSize[2]),
    tile: [...corner, side || right - left || 1, side || bottom - top || 1],
    halfDepth: Math.min(halfSize[1], FAR),
    radius: amountOf(paint.strokeWidth) / 2,
    miterLimit: paint.join === 'miter' ? paint.miterLimit : 0,
    period: dash?.period ?? 0,
    dashesAt: patternAt + stipple.length,
    cellsAt: (address + words) / 4,
  });
  HEADER.write(page, address, { leastFacing, reach, padding, dashOffset, flow, fill, stroke, features, layer, patternAt });
  page.u32.set(stipple, patternAt);
  page.f32.set(dash?.ends ?? [], patternAt + stipple.length);
  page.touch(address, words);
  return features;
}
