// A survey 2 km square, streamed as 3D Tiles: pnts tiles of 18,000 points that add to their parents.
import { tilesScene } from '../contenders/tiles.js';
import { CLOUD } from '../contenders/tilesets.js';

// The background shows between points, so only a wide gap is a hole.
export default tilesScene({ count: 100_000_000, kind: CLOUD, low: { distance: 120, pitch: 30 }, holeSize: 16 });
