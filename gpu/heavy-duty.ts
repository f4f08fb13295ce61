// What only some frames need, as the renderer finds out while it prepares them. A frame that is not given these does without.
export { addContact } from '../src/coplanar/compare.js';
export { visibleTiles } from '../src/labels/large-text.js';
export { Culler } from './culling/culler.js';
export { RowCuller } from './culling/rows.js';
export { DepthRanges } from './decals/depth-ranges.js';
export { shapedStrokeWgsl } from './decals/stroke.wgsl.js';
export { batchesInView } from './decals/view-batches.js';
export { LightGrid } from './lighting/light-grid.js';
export { drawHoverBox } from './outlines/hover-box.js';
export { CoplanarFaces } from './surfaces/coplanar-faces.js';
export { LAYERED, LAYERED_MESHES } from './translucent/layered.wgsl.js';
export { Layers } from './translucent/layers.js';
export { writeForLists } from './translucent/list-table.js';
