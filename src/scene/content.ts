import type { Corners } from '../camera/fit.js';
import type { View } from '../camera/view.js';
import type { Colormap } from '../data/colormap.js';
import type { Values } from '../data/values.js';
import type { Bounds, Vec3 } from '../math/types.js';
import type { Cast, Region } from '../picking/cast.js';
import type { Store } from './store.js';
import type { Style } from './style.js';

/** What the picker asks of content. Without `raycast` it is never picked. */
export interface Pickable {
  /** Reports its hits to the cast. */
  raycast(cast: Cast, row: number): void;
  /** Asked only if its box touches the region; without this, that is enough. */
  touches(region: Region, row: number): boolean;
  /** Starts any long work that its first pick would need. Called while the scene is idle. */
  prepare(): void;
}

/** What a camera's fit asks of content that `bounds` describes poorly. */
export interface Fittable {
  /** The greatest `direction · point`: its support function. */
  reach(x: number, y: number, z: number): number;
  /** For what is sized in pixels, if a side of the view cuts it and a fit could mend that. */
  cutBy(store: Store, row: number, view: View): Corners | undefined;
  /** For what turns or scales with the view: its left, top, right and bottom there, in pixels. */
  screenSides(store: Store, row: number, view: View): ArrayLike<number> | undefined;
}

/** What a row shows, in the row's own space. Many rows may share one. After changing one, call `store.setContent` again. */
export interface Content extends Partial<Pickable & Fittable> {
  /** Names the painter that draws it. */
  readonly kind: string;
  /** Null for what takes no room, such as a light. */
  readonly bounds: Bounds | null;
  /** How far it spills past `bounds` in every direction: in its own units, times the row's greatest scale. */
  readonly radius?: number;
  /** How far it spills past `bounds` on screen, in CSS pixels. */
  readonly padding?: number;
  /** The point that its coordinates on the GPU are measured from, to keep them small. Default: the origin. */
  readonly pivot?: Vec3;
  /** Its colour where no `color` is set. Default: white. */
  readonly defaultColor?: number;
  /** It ignores the `color` of ancestors. */
  readonly ownColorOnly?: boolean;
  /** Some of its own colours have alpha. */
  readonly translucent?: boolean;
  /** It belongs to the view, as a tool's handle does: it has no box in the world, and lies over all else, later rows over earlier. */
  readonly overlay?: boolean;
  /** It is part of the surroundings, which run on far past what is of interest, as a map does. Fits and shadows leave it out. */
  readonly backdrop?: boolean;
  /** What it is a tile of. The tiles of one thing abut, and are not searched for faces in one plane. */
  readonly tiling?: object;
  readonly triangles?: number;
  /** It has a number for each vertex, point or copy, which its painter colours with `mappedColor`. New numbers are a new object. */
  readonly values?: Values;
  /** It has iso-lines, which are drawn by the code for colormaps. */
  readonly contours?: object;
  /** Where that depends on the row, as its gaps do on its colormap: the content to show in its place, which has this method too. */
  under?(colormap: Colormap | null, style: Style, colored: boolean): Content;
}

/** Content that paints other rows' surfaces, as a decal does. It has no bounds, and `raycast` is called with `cast.surface` set. */
export interface Projector extends Content {
  /** A world box round all that it may paint, valid until the next call on any projector. */
  paintedBox(store: Store, row: number): Float64Array;
  /** World points that it does paint, about `detail` to a side. */
  paintedPoints(store: Store, row: number, detail: number): Iterable<Vec3>;
}

export const isProjector = (content: Content | undefined): content is Projector => content?.kind === 'decal';
