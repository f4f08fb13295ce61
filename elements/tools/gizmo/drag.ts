// One drag of a gizmo's handle, from the press to the `change` or the undoing.
import type { Vec2, Vec3 } from '../../../src/math/types.js';
import { add, dot, ORIGIN, subtract } from '../../../src/math/vectors.js';
import { type Handle, isMove, stepped } from '../../../src/tools/gizmo/handle.js';
import type { HandleView } from '../../../src/tools/gizmo/handle-view.js';
import { Tracker } from '../../../src/tools/gizmo/tracking.js';
import type { D3Node } from '../../core/node.js';
import type { Drag, ToolPointer } from '../tool.js';
import type { GizmoTarget } from './target.js';

export const fire = (gizmo: Element, type: 'input' | 'change'): void =>
  void gizmo.dispatchEvent(new Event(type, { bubbles: true, composed: true }));

/** A part's shift is linear in its place, but for where it becomes the outermost, so few are needed. */
const MAX_CORRECTIONS = 8;

export class GizmoDrag implements Drag {
  readonly cursor = 'grabbing';
  /** As it was at the press: every edit is made from there, so that no error builds up. */
  readonly handle: Handle;
  readonly tracker: Tracker;
  /** The target's values before the first edit. */
  #before?: object;
  readonly #explodedOrigin?: Vec3;
  #isOver = false;

  constructor(
    readonly gizmo: D3Node,
    readonly target: GizmoTarget,
    handleView: HandleView,
    public pixel: Vec2,
    readonly onEnd: () => void,
  ) {
    this.handle = handleView.handle;
    this.tracker = new Tracker(handleView, pixel);
    if (isMove(this.handle)) this.#explodedOrigin = target.explodedOrigin;
  }

  move({ view, pixel }: ToolPointer): void {
    if (!this.target.isShown) this.cancel();
    if (this.#isOver) return;
    this.pixel = pixel;
    this.gizmo.requestFrame();
    if (!this.tracker.follow(view, pixel)) return;
    const edit = this.handle.edit(this.tracker.amounts);
    this.#before ??= this.target.before(edit);
    this.target.write(edit);
    if (this.#explodedOrigin) this.#allowForExplosion(this.#explodedOrigin);
    fire(this.gizmo, 'input');
  }

  /** An explosion magnifies a part's moves, so the amounts are scaled down until it is drawn where the pointer put it. */
  #allowForExplosion(start: Vec3): void {
    const { handle, target, tracker } = this;
    const { directions, step } = handle;
    const wanted = directions.reduce((sum, direction, at) => add(sum, direction, tracker.amounts[at]), ORIGIN);
    let { amounts } = tracker;
    for (let round = 0; round < MAX_CORRECTIONS; round++) {
      const reached = subtract(target.explodedOrigin ?? start, start);
      const shares = directions.map((direction) => dot(wanted, direction) / dot(reached, direction));
      const next = amounts.map((amount, at) =>
        stepped(amount * (shares[at] > 0 && shares[at] < Infinity ? shares[at] : 1), step),
      );
      if (next.every((amount, at) => Math.abs(amount - amounts[at]) < tracker.handleView.unit / 1000)) return;
      target.write(handle.edit((amounts = next)));
    }
  }

  end(pointer: ToolPointer): void {
    if (this.#before) this.move(pointer);
    if (!this.tracker.amounts.some(Boolean)) this.cancel();
    else if (this.#finish()) fire(this.gizmo, 'change');
  }

  cancel(): void {
    if (!this.#finish() || !this.#before) return;
    this.target.write(this.#before);
    // It may be cancelled in the middle of a commit, where no listener may run.
    queueMicrotask(() => fire(this.gizmo, 'input'));
  }

  /** False if it had already ended. */
  #finish(): boolean {
    if (this.#isOver) return false;
    this.#isOver = true;
    this.onEnd();
    return true;
  }
}
