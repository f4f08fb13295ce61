import type { Corners } from '../camera/overhang.js';
import type { View } from '../camera/view.js';
import type { Bounds, Vec3 } from '../math/types.js';
import type { Cast, Region } from '../picking/cast.js';
import type { Store } from './store.js';

/** What a row shows, in the row's own space. Many rows may share one. After changing one, call `store.setContent` again. */
export interface Content {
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
  readonly triangles?: number;
  /** The greatest `direction · point`, where that is tighter than `bounds`. */
  reach?(x: number, y: number, z: number): number;
  /** For what is sized in pixels, if a side of the view cuts it and a fit could mend that. */
  cutBy?(store: Store, row: number, view: View): Corners | undefined;
  /** Reports its hits to the cast. Without this it is never picked. */
  raycast?(cast: Cast, row: number): void;
  /** Where it repeats something: one copy's transform to the world, and its bounds in that space. */
  copyAt?(store: Store, row: number, index: number): { matrix: Float64Array; bounds: Bounds } | undefined;
  /** It paints surfaces: `raycast` is asked with `cast.surface` set, if it has no bounds or they hold that point. */
  readonly onSurface?: boolean;
  /** For that which is `onSurface` with no bounds: a world box round all it may paint, good until the next call on any content. */
  paintedBox?(store: Store, row: number): Float64Array;
  /** And world points that it does paint, about `detail` to a side. */
  paintedPoints?(store: Store, row: number, detail: number): Iterable<Vec3>;
  /** Starts any long work that its first pick would need. Called while the scene is still. */
  prepare?(): void;
  /** Asked only if its box touches the region; without this, that is enough. */
  touches?(region: Region, row: number): boolean;
}
