// How the point cloud of a model, or of tiles, is shown.
import { STYLE } from '../../src/scene/changes.js';
import { keyword, length } from '../../src/values/kinds.js';

export const pointAttributes = {
  pointSize: {
    kind: length,
    initial: '2px',
    dirties: STYLE,
    doc: 'The width of the points of a point cloud. Unless it is set, those of a LAS or LAZ file are wide enough to meet.',
  },
  colorBy: {
    kind: keyword('rgb', 'height', 'intensity', 'classification'),
    dirties: STYLE,
    doc: "What a point cloud shows through `colormap`. Default: its own colours, or a laser scan's heights if it has none.",
  },
};
