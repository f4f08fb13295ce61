// Levels of detail of the round primitives: the same shapes with fewer segments.
import { Geometry } from '../geometry/geometry.js';
import { conePatches, cylinderPatches, H, joined, type Patch, SEGMENTS, spherePatches } from '../geometry/patches.js';
import { box, cone, cylinder, sphere } from '../geometry/primitives.js';
import type { Vec3 } from '../math/types.js';
import { cross, subtract } from '../math/vectors.js';
import { domeLevel } from './domes.js';
import type { RoundLevel } from './level.js';

/** Each is a multiple of 4, which keeps a shape centred. */
const LEVEL_SEGMENTS = [24, 16, 12, 8];
/** A ball has one more. A square with a disc's perimeter lacks a fifth of its area, so a crowd of cones or coins would fade. */
const BALL_SEGMENTS = [...LEVEL_SEGMENTS, 4];
/** By default, for spheres up to about 21, 9, 5, 1.4 and 0.5 pixels wide. */
const DOME_RINGS = [[32, 24, 16, 8], [20, 12, 8, 5], [20, 10, 5], [12, 6], [6]];

/** What is known of a primitive without a look at its triangles. */
export interface KnownShape {
  readonly levels: readonly RoundLevel[];
  /** Better ones, for a sphere that is plain and opaque. */
  readonly domes?: readonly RoundLevel[];
  /** 1 for each axis along which the levels stray. A pipe's length adds nothing to their error. */
  readonly errorAxes: Vec3;
  /** The share of its box, along each axis and about its centre, that it surely fills. */
  readonly core?: Vec3;
}

const perimeterOf = (segments: number): number => segments * Math.sin(Math.PI / segments);

function areaOf([{ vertices, indices }]: Patch[]): number {
  let area = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = indices.slice(at, at + 3).map((index) => vertices[index].position);
    area += Math.hypot(...cross(subtract(b, a), subtract(c, a))) / 2;
  }
  return area;
}

/**
 * Corners on the true surface would make each level smaller than the last, and a crowd fainter as it recedes. So each is grown to
 * cover as many pixels as the full shape does, on average. By Cauchy's formulas, that goes by a ball's area and a disc's perimeter.
 */
function roundShape(patchesOf: (segments: number) => Patch[], errorAxes: Vec3, core?: Vec3): KnownShape {
  const isBall = !!errorAxes[1];
  const sizeOf = (segments: number): number => (isBall ? Math.sqrt(areaOf(patchesOf(segments))) : perimeterOf(segments));
  /** How near the middle of a face comes to the centre, as a share of the radius. */
  const inradius = (segments: number): number => Math.cos(Math.PI / segments) ** (isBall ? 2 : 1);
  const fullSize = sizeOf(SEGMENTS);
  const levels = (isBall ? BALL_SEGMENTS : LEVEL_SEGMENTS).map((segments) => {
    const growth = fullSize / sizeOf(segments);
    const plain = joined(patchesOf(segments));
    const positions = plain.positions.map((part, at) => (errorAxes[at % 3] ? part * growth : part));
    const error = H * Math.max(growth - 1, 1 - growth * inradius(segments));
    return { geometry: new Geometry({ ...plain, positions }), indices: plain.indices, error };
  });
  return { levels, errorAxes, core };
}

function ballShape(): KnownShape {
  const shape = roundShape(spherePatches, [1, 1, 1], [0.55, 0.55, 0.55]);
  return { ...shape, domes: [shape.levels[0], ...DOME_RINGS.map(domeLevel)] };
}

const MAKERS: [() => Geometry, () => KnownShape][] = [
  [box, () => ({ levels: [], errorAxes: [0, 0, 0], core: [1, 1, 1] })],
  [sphere, ballShape],
  [cylinder, () => roundShape(cylinderPatches, [1, 0, 1], [0.65, 1, 0.65])],
  [cone, () => roundShape(conePatches, [1, 0, 1])],
];

const known = new Map<Geometry, KnownShape | undefined>();

export function knownShape(geometry: Geometry): KnownShape | undefined {
  if (!geometry.convex || known.has(geometry)) return known.get(geometry);
  const shape = MAKERS.find(([primitive]) => primitive() === geometry)?.[1]();
  if (shape) known.set(geometry, shape);
  return shape;
}
