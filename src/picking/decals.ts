// Decals are picked on the opaque surface that a ray meets.
import { BOX, isEmptyBox } from '../math/boxes.js';
import { pixelMargin } from './box-tests.js';
import type { RowHit } from './cast.js';
import { holds, Picker, type Sweep, TIE } from './picker.js';

type Pickable = (row: number) => boolean;

function askDecals({ decals, paddings }: Picker, cast: Sweep, surface: RowHit | undefined, pickable: Pickable): void {
  const { boxes, content, style } = cast.store;
  if (!surface || surface.distance > cast.far || style[surface.row].noDecals) return;
  const margin = pixelMargin(cast.view);
  cast.surface = surface;
  for (const row of decals) {
    const at = row * BOX;
    const near =
      isEmptyBox(boxes, at) || holds(boxes, at, surface.point, margin(boxes, at, paddings[row]) + surface.distance * TIE);
    if (near && pickable(row)) content[row]!.raycast?.(cast, row);
  }
}

/** `far` is how far the cast reached before its first hit. */
export function castDecals(picker: Picker, cast: Sweep, far: number, pickable: Pickable): void {
  const surface = (accepts?: Pickable): RowHit | undefined => picker.opaqueAlong(cast, cast.view, far, accepts, cast.pixel);
  // A decal is picked on a receiver that is not, and behind one.
  const seen = surface();
  askDecals(picker, cast, seen, pickable);
  if (seen && !pickable(seen.row)) askDecals(picker, cast, surface(pickable), pickable);
}

Picker.castDecals = castDecals;
