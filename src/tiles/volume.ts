// A tile's bounding box, and how a view sees it.
import { frustumPlanes, type View, worldPerPixel } from '../camera/view.js';
import { AFFINE, invert, normalized, originOf, transform, transformTransposed } from '../math/affine.js';
import { centreOf } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { dot, subtract, vectorAt } from '../math/vectors.js';
import { greatestScale } from '../scene/measure.js';
import type { Store } from '../scene/store.js';

export interface Volume {
  /** A transform of the cube from −1 to 1: three half axes, which may be 0, and a centre. */
  readonly box: Float64Array;
  /** How far it may spill past that. */
  readonly margin: number;
}

export function boxOfBounds(bounds: Bounds): Float64Array {
  const centre = centreOf(bounds);
  const [x, y, z] = subtract(bounds.max, centre);
  return Float64Array.of(x, 0, 0, 0, y, 0, 0, 0, z, ...centre);
}

export const radiusOf = (box: Float64Array): number => Math.hypot(...box.subarray(0, 9));

export function distanceTo({ box, margin }: Volume, point: Vec3): number {
  let x = point[0] - box[9],
    y = point[1] - box[10],
    z = point[2] - box[11];
  for (let at = 0; at < 9; at += 3) {
    const along = (x * box[at] + y * box[at + 1] + z * box[at + 2]) / (box[at] ** 2 + box[at + 1] ** 2 + box[at + 2] ** 2 || 1);
    const share = Math.max(-1, Math.min(along, 1));
    x -= box[at] * share;
    y -= box[at + 1] * share;
    z -= box[at + 2] * share;
  }
  return Math.max(Math.sqrt(x * x + y * y + z * z) - margin, 0);
}

/** How many planes of a frustum are its sides, and how many it has. */
const [SIDES, PLANES] = [4, 6];

/** A view, in the space of the tiles. */
export class TileView {
  readonly eye: Vec3;
  readonly forward: Vec3;
  readonly orthographic: boolean;
  /** How many times the error allowed a unit is, at a distance of 1. */
  readonly #strictness: number;
  /** For tiles that lie at y = 0: where a line of sight meets that at a smaller sine than this, it allows more error in proportion. */
  grazing = 0;
  /** A point is inside where `normal · point + offset >= 0`. */
  readonly #planes: { normal: Vec3; offset: number }[] = [];

  /** `pixels` is the error allowed. Undefined if the tiles are scaled to nothing. */
  static of(view: View, { world }: Store, row: number, pixels: number): TileView | undefined {
    const [toWorld, fromWorld] = [world.slice(row * AFFINE, (row + 1) * AFFINE), new Float64Array(AFFINE)];
    return invert(fromWorld, toWorld) ? new TileView(view, toWorld, fromWorld, pixels) : undefined;
  }

  constructor(view: View, toWorld: Float64Array, fromWorld: Float64Array, pixels: number) {
    this.eye = transform(fromWorld, 0, view.eye);
    this.forward = normalized(transform(fromWorld, 0, view.forward, 0));
    this.orthographic = view.orthographic;
    this.#strictness = (view.orthographic ? greatestScale(toWorld) : 1) / worldPerPixel(view, 1) / pixels;
    const planes = frustumPlanes({ ...view, near: Math.min(view.near, 0) });
    const origin = subtract(originOf(toWorld, 0), view.eye);
    // An orthographic view's depth follows what is shown, and so would never let more be.
    for (let at = 0; at < (view.orthographic ? SIDES : PLANES) * 4; at += 4) {
      const normal = transformTransposed(toWorld, 0, vectorAt(planes, at));
      const offset = (dot(vectorAt(planes, at), origin) + planes[at + 3]) / Math.hypot(...normal);
      this.#planes.push({ normal: normalized(normal), offset });
    }
  }

  #sees({ box, margin }: Volume): boolean {
    for (const { normal, offset } of this.#planes) {
      const { 0: x, 1: y, 2: z } = normal;
      let reach = x * box[9] + y * box[10] + z * box[11] + offset + margin;
      for (let at = 0; at < 9; at += 3) reach += Math.abs(x * box[at] + y * box[at + 1] + z * box[at + 2]);
      if (reach < 0) return false;
    }
    return true;
  }

  /** How many times the error allowed a unit is, at the volume's nearest. 0 if it is out of view. */
  scaleAt(volume: Volume): number {
    if (!this.#sees(volume)) return 0;
    const distance = this.orthographic ? 1 : Math.max(distanceTo(volume, this.eye), 1e-9);
    const sine = Math.abs(this.orthographic ? this.forward[1] : this.eye[1] / distance);
    return (this.#strictness / distance) * (sine < this.grazing ? sine / this.grazing : 1);
  }
}
