import type { Span } from '../src/math/span.js';
import type { D3Node } from './core/node.js';
import type { Stats } from './scene/stats.js';

export interface D3EventMap {
  /** On an element with a bad value, a failed load or a passed limit. `detail.message` says why; it is logged unless cancelled. */
  'd3-error': CustomEvent<{ message: string }>;
  /** On an element whose image, model or first tiles have loaded, and on a colormap or heat map that had to wait for its code. */
  'd3-load': CustomEvent<null>;
  /** On a model while it downloads, with `detail.loaded` and `detail.total` in bytes; then `detail.read` may go from 0 to 1. */
  'd3-progress': CustomEvent<{ loaded: number; total: number; read?: number }>;
  /** On the scene, or a view, after each frame, with the stats as `detail`. */
  'd3-render': CustomEvent<Stats>;
  /** On the scene, or a view, when what is under the pointer changes, with `detail.oldShape` and `detail.newShape`. */
  'd3-hoverchange': CustomEvent<{ oldShape: D3Node | null; newShape: D3Node | null }>;
  /** On a `<d3-measure>`, with `detail.value` and the world points `from`, `to` and `via`. Cancel it to clear its preview. */
  'd3-measure': CustomEvent<Span & { value: number }>;
  /** On the camera, once a frame at most. `detail.source` is `user` or `script`. */
  'd3-camerachange': CustomEvent<{ source: 'user' | 'script' }>;
}
