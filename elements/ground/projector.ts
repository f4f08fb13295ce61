// What <d3-decal> and <d3-heatmap> share: the drawing that they project, and how far.
import { type Drawing, drawingOf, leastFacingOf, type Paint } from '../../src/decals/paint.js';
import { ringsOfPoints, type Topology } from '../../src/drawing/rings.js';
import { CONTENT } from '../../src/scene/changes.js';
import { angle, keyword, nonNegative, number, orUnlimited } from '../../src/values/kinds.js';
import type { Values } from '../core/attributes.js';
import { GEOMETRY } from '../core/dirty.js';
import { sides } from '../core/shape.js';
import { drawingAttributes, ringsOfPath } from './drawing-attributes.js';

export const projectorAttributes = {
  ...drawingAttributes,
  fillRule: { ...drawingAttributes.fillRule, dirties: CONTENT },
  size: { kind: sides, dirties: GEOMETRY, doc: "The projector's x and z. Alone it is a rectangle; it clips a drawing." },
  depth: { kind: orUnlimited(nonNegative), doc: 'How far it reaches along its Y, centred on it. Default: unlimited.' },
  maxAngle: { kind: angle, doc: 'Surfaces turned further than this from facing it are not painted.' },
  blend: { kind: keyword('normal', 'add', 'multiply'), doc: 'How it mixes with the surface.' },
  order: { kind: number, doc: 'Of overlapping decals the highest is on top, then the last in the document.' },
};

type Written = Values<typeof projectorAttributes>;

export const rectangle = (left: number, top: number, right: number, bottom: number): Drawing | undefined =>
  drawingOf(left < right && top < bottom ? ringsOfPoints([left, top, right, top, right, bottom, left, bottom]) : [], false, [
    left,
    top,
  ]);

export function readDrawing(
  { path, points, size }: Written,
  topology?: Topology,
  uvs?: Float64Array | null,
): Drawing | undefined {
  if (points && !path) return drawingOf(ringsOfPoints(points, topology, uvs), topology === 'triangles', [0, 0]);
  if (path !== null) return drawingOf(ringsOfPath(path), false, [0, 0]);
  const [x, z] = (size ?? [1, 1]).map((side) => Math.abs(side) / 2);
  return rectangle(-x, -z, x, z);
}

export function readProjector(
  written: Written & Pick<Paint, 'blend' | 'order'> & { maxAngle: number },
): Pick<Paint, 'halfSize' | 'leastFacing' | 'fillRule' | 'blend' | 'order'> {
  const { points, path, size, depth, maxAngle, fillRule, blend, order } = written;
  const [x, z] = size && (points ?? path) ? size : [Infinity, Infinity];
  const halfSize = [Math.abs(x) / 2, (depth ?? Infinity) / 2, Math.abs(z) / 2] as const;
  return { halfSize, leastFacing: leastFacingOf(maxAngle), fillRule, blend, order };
}
