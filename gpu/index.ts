// The core with no elements: fill a `Store`, and a `Renderer` draws it into any texture.
export type { View } from '../src/camera/view.js';
export { Geometry, type GeometryData } from '../src/geometry/geometry.js';
export * as primitives from '../src/geometry/primitives.js';
export { AFFINE } from '../src/math/affine.js';
export { TRANSFORM } from '../src/scene/changes.js';
export type { Content } from '../src/scene/content.js';
export { Store } from '../src/scene/store.js';
export type { Style } from '../src/scene/style.js';
export { ROOT } from '../src/scene/tree.js';
export { packColor } from '../src/values/color.js';
export { acquireGpu, type Gpu } from './device.js';
export type { FrameRequest } from './frame.js';
export { Renderer } from './renderer.js';
