export { TileController } from '../tiles/controller.js';
