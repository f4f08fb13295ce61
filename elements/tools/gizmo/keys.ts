// The arrow keys of a gizmo: on the handle that has the focus, or on its first one while a view has the focus.
import type { Handle } from '../../../src/tools/gizmo/handle.js';
import { nudgeOf } from '../../../src/tools/gizmo/nudge.js';
import { HandleView } from '../../../src/tools/gizmo/handle-view.js';
import type { SceneHost } from '../../core/host.js';
import type { SceneView } from '../../scene/view.js';
import { arrowOf } from '../arrows.js';
import { HandleFields } from './fields.js';

const STEPS_WITH_SHIFT = 10;

/** The scenes in which Escape has given the arrow keys back to the camera. */
const yielding = new WeakSet<SceneHost>();

export interface Nudged {
  readonly handles: readonly Handle[];
  nudge(handle: Handle, amounts: readonly number[]): void;
}

export class GizmoKeys {
  readonly fields: HandleFields;
  /** The view that was last used, whose directions the keys go by. */
  #view?: SceneView;

  constructor(
    readonly host: SceneHost,
    readonly gizmo: Nudged,
  ) {
    this.fields = new HandleFields(host, (event) => this.#onFieldKey(event));
  }

  /** Takes the arrow keys from the camera again. */
  claim(view = this.#view): void {
    this.#view = view;
    yielding.delete(this.host);
  }

  onViewKey(event: KeyboardEvent, view: SceneView): boolean {
    if (event.key === 'Escape') yielding.add(this.host);
    if (yielding.has(this.host) || !arrowOf(event)) return false;
    this.#view = view;
    const [handle] = this.gizmo.handles;
    const amounts = this.#nudge(handle, event, view);
    if (amounts)
      view.input.keyboard.status.textContent = `${handle.name}: ${amounts.map((each) => +each.toPrecision(6)).join(', ')}`;
    return !!amounts;
  }

  #onFieldKey(event: KeyboardEvent): void {
    const { host, fields } = this;
    const view = this.#view && host.views.has(this.#view) ? this.#view : host.main;
    if (event.key === 'Escape') {
      yielding.add(host);
      return view.canvas.focus({ preventScroll: true });
    }
    host.flush();
    const handle = this.gizmo.handles.find(({ name }) => name === fields.matching(':focus'));
    if (this.#nudge(handle, event, view)) event.preventDefault();
  }

  /** The amounts, if the key is one that it takes. */
  #nudge(handle: Handle | undefined, event: KeyboardEvent, view: SceneView): number[] | undefined {
    const arrow = arrowOf(event);
    const handleView = handle && new HandleView(handle, view.view());
    if (!arrow || !handleView?.inFront) return;
    const amounts = nudgeOf(handleView, arrow).map((amount) => amount * (event.shiftKey ? STEPS_WITH_SHIFT : 1));
    this.gizmo.nudge(handleView.handle, amounts);
    return amounts;
  }
}
