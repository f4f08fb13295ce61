// A city 82 km square, streamed as 3D Tiles: glb tiles of 10,000 triangles that replace their parents. The count is of triangles.
import { tilesScene } from '../contenders/tiles.js';
import { CITY } from '../contenders/tilesets.js';

export default tilesScene({ count: 200_000_000, kind: CITY, low: { distance: 300, pitch: 18 }, holeSize: 1 });
