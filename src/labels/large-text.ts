// The tiles of a text that is too large for one.
import { frustumPlanes, type View } from '../camera/view.js';
import type { Vec4 } from '../math/types.js';
import { along, clipPosed } from './facing.js';
import { densityAt, outward, sideOf, TILE_SIZE, type TileRect } from './text-tiles.js';
import type { TextLabel } from './text.js';

/** Enough for one label to fill a 4K screen. */
const MAX_TILES = 100;

/** The leaves of a quadtree over the posed label that are in view. A world-sized one is split further where it is nearer. */
export function visibleTiles(label: TextLabel, view: View, ratio: number, finest: number): TileRect[] {
  const { pixels } = label.look;
  const grid = pixels ? finest : 1;
  const area = outward(label.area, grid).map((side) => side / grid) as unknown as Vec4;
  const planes = frustumPlanes(view);
  const tiles: TileRect[] = [];
  const queue: (TileRect & { x: number; y: number; coarse: boolean })[] = [];
  const visit = (x: number, y: number, density: number): void => {
    const [right, bottom] = [Math.min(x + TILE_SIZE / density, area[2]), Math.min(y + TILE_SIZE / density, area[3])];
    // The slack covers the snap to whole pixels.
    const slack = 2 / density;
    const corners = right > x && bottom > y ? clipPosed([x - slack, y - slack, right + slack, bottom + slack], planes) : [];
    if (!corners.length) return;
    const nearest = Math.min(...corners.map(([x, y]) => along(view.forward, x, y)));
    const coarse = density < finest && (pixels || density < densityAt(label, view, ratio, nearest));
    const quad = [x, y, right, bottom].map((side) => (pixels ? Math.round(side * density) : side * density)) as unknown as Vec4;
    queue.push({ x, y, density, quad, coarse });
  };
  visit(area[0], area[1], finest / 2 ** Math.max(Math.ceil(Math.log2((sideOf(area) * finest) / TILE_SIZE)), 0));
  for (let node; (node = queue.shift());) {
    const { x, y, density, quad } = node;
    const half = TILE_SIZE / density / 2;
    if (!node.coarse || tiles.length + queue.length + 4 > MAX_TILES) tiles.push({ density, quad });
    else for (let child = 0; child < 4; child++) visit(x + (child & 1) * half, y + (child >> 1) * half, density * 2);
  }
  return tiles;
}
