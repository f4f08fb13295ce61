import type { View } from '../../src/camera/view.js';
import type { RowHit } from '../../src/picking/cast.js';
import type { Choice } from '../../src/tiles/select.js';
import type { StreamClient } from '../../src/tiles/stream.js';
import type { Tile } from '../../src/tiles/tile.js';
import type { TileView } from '../../src/tiles/volume.js';

/** The tiles of one source, as rows below their element's. */
export interface Layer extends Pick<StreamClient, 'isPyramid' | 'prepare'> {
  readonly root: Tile;
  /** Says how much error a view allows. Undefined if it needs no tiles. `ratio` is the picture's pixels to each of the view's own. */
  tileViewOf(view: View, ratio: number): TileView | undefined;
  /** Before each choice: follows its element's attributes and surroundings. */
  follow(): void;
  /** Shows what has loaded of a choice. Returns whether that changes the picture. */
  show(root: Choice): boolean;
  propertiesAt?(hit: RowHit): Record<string, unknown> | undefined;
  /** Called after every tile's drawable has been destroyed. */
  destroy(): void;
}
