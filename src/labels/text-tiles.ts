// Chooses which tiles of a text to rasterise for a view, and at what density.
import { vec3 } from 'gl-matrix';
import { type View, worldPerPixel } from '../camera/view.js';
import type { Vec4 } from '../math/types.js';
import { clamp } from '../math/vectors.js';
import { along, pose } from './facing.js';
import type { TextLabel } from './text.js';

/** The longest side of a tile, in texels. With a border and a halo beside it, one is 1,024 wide. */
export const TILE_SIZE = 506;
const [MIN_TEXELS_PER_EM, MAX_TEXELS_PER_EM] = [4, 8192];

export interface TileRect {
  /** Texels to a unit of the label's space. */
  readonly density: number;
  /** Left, top, right and bottom, in those texels. */
  readonly quad: Vec4;
}

export const sideOf = (area: Vec4): number => Math.max(area[2] - area[0], area[3] - area[1]);
export const outward = (area: Vec4, scale: number): Vec4 =>
  area.map((side, at) => (at < 2 ? Math.floor : Math.ceil)(side * scale)) as unknown as Vec4;

/** All of a label as one tile, if it is small enough. */
export const singleTile = ({ area }: TextLabel, density: number): TileRect[] | undefined =>
  sideOf(area) * density < TILE_SIZE - 2 ? [{ density, quad: outward(area, density) }] : undefined;

/** The least density at which the posed label is sharp at a depth. `ratio` is target pixels to a CSS pixel. */
export function densityAt({ look: { layout } }: TextLabel, view: View, ratio: number, depth: number): number {
  const unit = Math.max(vec3.len(pose.right), vec3.len(pose.down));
  const em = (layout.fontSize * unit * ratio) / worldPerPixel(view, Math.max(depth, view.near));
  // Small text gains from texels to spare.
  return clamp(Math.max(em, Math.min(em * 1.5, 48)), MIN_TEXELS_PER_EM, MAX_TEXELS_PER_EM) / layout.fontSize;
}

/** For the posed label's nearest corner. Steps of two, with slack about the `current` one, spare a zoom most redrawing. */
export function worldDensity(label: TextLabel, view: View, ratio: number, current: number): number {
  const { area } = label;
  const { forward } = view;
  const x = along(forward, area[0], 0) < along(forward, area[2], 0) ? area[0] : area[2];
  const wanted = densityAt(label, view, ratio, Math.min(along(forward, x, area[1]), along(forward, x, area[3])));
  return current >= wanted && current < wanted * 3 ? current : 2 ** Math.ceil(Math.log2(wanted));
}
