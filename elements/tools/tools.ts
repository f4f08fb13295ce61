// The late chunk of tools. It is one, since they share their way of drawing and of taking input.
import { textFeature } from '../../gpu/labels/texts.js';
import { lineFeature } from '../../gpu/lines/lines.js';
import type { Feature } from '../../gpu/painter.js';

export { Dimension } from './measure/dimension.js';
export { Measure } from './measure/measure.js';
export { ViewCube } from './view-cube.js';
export { Gizmo } from './gizmo/gizmo.js';

export const feature: Feature = { painters: { ...lineFeature.painters, ...textFeature.painters } };
