// Defines every tag.
export { D3Camera, type CommandOptions } from './d3-camera.js';
export { D3Colormap } from './d3-colormap.js';
export { D3Grid } from './d3-grid.js';
export { D3Group } from './d3-group.js';
export { D3Light } from './d3-light.js';
export { D3Line } from './d3-line.js';
export { D3Points } from './d3-points.js';
export { D3Scene } from './d3-scene.js';
export { D3View } from './d3-view.js';
export { D3ViewCube } from './d3-view-cube.js';

export { D3Box } from './d3-box.js';
export { D3Cone } from './d3-cone.js';
export { D3Cylinder } from './d3-cylinder.js';
export { D3Extrude } from './d3-extrude.js';
export { D3Instances } from './d3-instances.js';
export { D3Material } from './d3-material.js';
export { D3Mesh } from './d3-mesh.js';
export { D3Plane } from './d3-plane.js';
export { D3Pyramid } from './d3-pyramid.js';
export { D3Sphere } from './d3-sphere.js';
export { D3Terrain } from './d3-terrain.js';
export { D3Tube } from './d3-tube.js';

export { D3Billboard } from './d3-billboard.js';
export { D3Html } from './d3-html.js';
export { D3Particles } from './d3-particles.js';
export { D3Text } from './d3-text.js';

export { D3Axes } from './d3-axes.js';
export { D3Legend } from './d3-legend.js';

export { D3Dimension } from './d3-dimension.js';
export { D3Measure } from './d3-measure.js';
export { D3Gizmo } from './d3-gizmo.js';

export { D3Decal } from './d3-decal.js';
export { D3Heatmap } from './d3-heatmap.js';
export { D3Model } from './d3-model.js';
export { D3Part } from './d3-part.js';

export { D3Geo } from './d3-geo.js';
export { D3Tiles } from './d3-tiles.js';

export type { Action, Binding } from '../src/camera/bindings.js';
export type { SavedView } from '../src/camera/saved-view.js';
export type { MeshFields } from './core/mesh-fields.js';
export { D3Node } from './core/node.js';
export { D3Shape } from './core/shape.js';
export { defineFormat, type Format, type FormatContext, type FormatNode, type FormatResult } from './models/formats.js';
export type { PartTree } from '../src/models/parts.js';
export type { TransformRequest } from '../src/tiles/transform-request.js';
export type { Hit, PickOptions } from './events/hits.js';
export * as kinds from './kinds.js';
export type { Stats } from './scene/stats.js';
