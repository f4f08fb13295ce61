// The late part of <d3-gizmo>: draws its target's handles, and turns drags and keys on them into edits.
import { HIDDEN } from '../../../src/scene/store.js';
import { drawFaces, drawFigure, drawGlobe, drawGuides, drawReadout } from '../../../src/tools/gizmo/drawing.js';
import { type Figure, figureAt, figureOf, figuresOf } from '../../../src/tools/gizmo/figures.js';
import type { Handle } from '../../../src/tools/gizmo/handle.js';
import { HandleView } from '../../../src/tools/gizmo/handle-view.js';
import type { GizmoSettings } from '../../../src/tools/gizmo/transform-handles.js';
import { progressText, valueText } from '../../../src/tools/gizmo/wording.js';
import type { Sketch } from '../../../src/tools/sketch.js';
import type { SceneHost } from '../../core/host.js';
import type { D3Node } from '../../core/node.js';
import { type Expected, referenced, reportMissing, reportReference, targetOf } from '../../core/references.js';
import type { D3Gizmo } from '../../d3-gizmo.js';
import type { Input } from '../../events/input.js';
import { type Lettering, letteringOf } from '../../labels/lettering.js';
import type { Drag, Tool, ToolPointer } from '../tool.js';
import { Toolbox } from '../toolbox.js';
import { fire, GizmoDrag } from './drag.js';
import { GizmoKeys } from './keys.js';
import { GizmoTarget, NO_RIG, type Rig } from './target.js';

const MOVABLE: Expected<D3Node> = {
  what: 'a shape, group, model, part or light',
  is: (element): element is D3Node =>
    'storeRow' in element && !/^d3-(camera|colormap|material|legend|gizmo|measure|view-cube)$/.test(element.localName),
};

/** How near to a handle a pointer must be, in pixels. */
const toleranceOf = ({ pointerType }: PointerEvent): number => (pointerType === 'touch' ? 18 : 7);

export class Gizmo implements Tool {
  readonly #host: SceneHost;
  readonly #keys: GizmoKeys;
  readonly #remove: () => void;
  #lettering!: Lettering;
  #target?: GizmoTarget;
  #drag?: GizmoDrag;
  /** The name of the handle under the pointer. */
  #hovered?: string;

  constructor(readonly element: D3Gizmo) {
    const host = (this.#host = element.sceneHost!);
    this.#keys = new GizmoKeys(host, this);
    this.#remove = Toolbox.add(this);
    host.afterFrame.add(this.#showFields);
  }

  update(): void {
    const { element } = this;
    this.#lettering = letteringOf(element);
    reportMissing(element, 'for', `nothing has that id; expected ${MOVABLE.what}`);
    let target = referenced(element, 'for', MOVABLE);
    if (target?.scene && target.scene !== element.scene) {
      reportReference(element, 'for', targetOf(element, 'for')!, 'that is in another scene');
      target = null;
    }
    if (target === (this.#target?.element ?? null)) return;
    this.#drag?.cancel();
    this.#target?.destroy();
    this.#target = target ? new GizmoTarget(target, this.#host.store) : undefined;
    this.#keys.claim();
  }

  get #settings(): GizmoSettings {
    const { mode, axes, space, step } = this.element.parsed;
    const modes = [...new Set(mode.match(/\w+/g))];
    return { modes, axes: [0, 1, 2].filter((axis) => axes.includes('xyz'[axis])), space, step };
  }

  get #rig(): Rig {
    const isHidden = this.#host.store.flags[this.element.storeRow] & HIDDEN;
    return (!isHidden && this.#target?.rig(this.#settings)) || NO_RIG;
  }

  readonly #showFields = (): void => {
    const label = this.element.parsed.label ?? this.#target?.element.parsed.label ?? 'Handles';
    this.#keys.fields.show(label, this.handles, valueText);
  };

  draw(sketch: Sketch): void {
    const { view } = sketch;
    const { handles, faces } = this.#rig;
    const drag = this.#drag;
    const focused = view.isExported ? undefined : this.#keys.fields.matching(':focus-visible');
    const active = drag?.handle.name ?? (view.isExported ? undefined : (this.#hovered ?? focused));
    drawFaces(sketch, faces, active);
    if (drag) return this.#drawDrag(sketch, drag, handles);
    const figures = figuresOf(handles, view);
    drawGlobe(sketch, figures);
    for (const figure of figures) drawFigure(sketch, figure, figure.handleView.handle.name === active);
    const handle = handles.find(({ name }) => name === focused);
    const handleView = handle && new HandleView(handle, view);
    if (!handleView?.inFront) return;
    const [x, y] = handleView.centre;
    const above = y - Math.max(...handles.map(({ reach }) => reach));
    drawReadout(sketch, this.#lettering.set(`←  ${focused}: ${valueText(handleView.handle)}  →`), [x, above]);
  }

  /** Only the handle that is held is shown. */
  #drawDrag(sketch: Sketch, { handle, tracker, pixel }: GizmoDrag, handles: readonly Handle[]): void {
    const { view } = sketch;
    const isDraggedHere = view.id === tracker.handleView.view.id;
    const now = handles.find(({ name }) => name === handle.name) ?? handle;
    const reach = handle.shape === 'knob' || handle.shape === 'circle' ? (handle.reach * now.value) / handle.value : handle.reach;
    const shown = handle.shape === 'ring' ? handle : { ...now, reach: reach || handle.reach };
    const figure = figureOf(new HandleView(shown, view, isDraggedHere ? tracker.handleView.unit : undefined), true);
    if (!figure) return;
    drawGuides(sketch, tracker, figure);
    drawFigure(sketch, figure, true);
    if (isDraggedHere)
      drawReadout(sketch, this.#lettering.set(progressText(now, tracker.amounts, tracker.handleView.unit)), pixel);
  }

  #figureAt({ view, pixel, event }: ToolPointer): Figure | undefined {
    return figureAt(figuresOf(this.handles, view), pixel, toleranceOf(event));
  }

  hover(pointer: ToolPointer | null): string | undefined {
    const name = pointer ? this.#figureAt(pointer)?.handleView.handle.name : undefined;
    if (name !== this.#hovered) this.element.requestFrame();
    this.#hovered = name;
    return name && 'grab';
  }

  press(pointer: ToolPointer): Drag | undefined {
    const handleView = this.#figureAt(pointer)?.handleView;
    if (!handleView) return;
    this.#keys.claim(pointer.input.view);
    // The automatic fit would move the view under the pointer.
    pointer.input.view.camera.driver.press();
    this.element.requestFrame();
    return (this.#drag = new GizmoDrag(this.element, this.#target!, handleView, pointer.pixel, () => {
      this.#drag = undefined;
      this.#keys.fields.focus(handleView.handle.name);
      this.element.requestFrame();
    }));
  }

  key(event: KeyboardEvent, input: Input): boolean {
    return this.#keys.onViewKey(event, input.view);
  }

  get handles(): readonly Handle[] {
    return this.#rig.handles;
  }

  nudge(handle: Handle, amounts: readonly number[]): void {
    this.#target!.write(handle.edit(amounts));
    fire(this.element, 'input');
    fire(this.element, 'change');
  }

  destroy(): void {
    this.#remove();
    this.#host.afterFrame.delete(this.#showFields);
    this.#keys.fields.destroy();
    this.#target?.destroy();
  }
}
