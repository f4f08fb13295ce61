// The late part of <d3-measure>: gathers snapped points from clicks and keys, and previews what they measure.
import { project, type View, worldPerPixel } from '../../../src/camera/view.js';
import { AFFINE, originOf, transform } from '../../../src/math/affine.js';
import type { Span } from '../../../src/math/span.js';
import type { Vec2, Vec3 } from '../../../src/math/types.js';
import { add, clamp, distance, ORIGIN, subtract } from '../../../src/math/vectors.js';
import { prepareSnapping } from '../../../src/snapping/meshes.js';
import { strokeCased } from '../../../src/tools/measure/drawing.js';
import { drawCircle, drawMarker, spokeOf } from '../../../src/tools/measure/markers.js';
import { pixelsOf, type Sketch } from '../../../src/tools/sketch.js';
import { emit } from '../../core/announce.js';
import type { SceneHost } from '../../core/host.js';
import type { D3Measure } from '../../d3-measure.js';
import { type Hit, snapHit } from '../../events/hits.js';
import type { Input } from '../../events/input.js';
import { arrowOf } from '../arrows.js';
import type { Tool, ToolPointer } from '../tool.js';
import { Toolbox } from '../toolbox.js';
import { DimensionDrawer } from './drawer.js';

/** In pixels. A plain step is short enough that snapping misses nothing on the way. */
const KEY_STEP = { plain: 8, shifted: 40 };

/** A sphere has no round edge, so it stands in for one that faces the eye. */
function roundSphere(hit: Hit, view: View): Hit {
  const { localName, sceneHost, storeRow } = hit.element;
  if (localName !== 'd3-sphere' || hit.snap !== 'face') return hit;
  const matrix = sceneHost!.store.contentMatrix(storeRow, new Float64Array(AFFINE));
  const widths = [view.right, view.up, view.forward].map((axis) => Math.hypot(...transform(matrix, 0, axis, 0)));
  if (Math.max(...widths) > Math.min(...widths) * (1 + 1e-6)) return hit;
  return { ...hit, center: originOf(matrix, 0), radius: widths[0] / 2, normal: view.forward };
}

function diameterOf({ snap, point, center, radius, normal }: Hit, view: View): Span | undefined {
  if (!center) return;
  const spoke = spokeOf(view, normal, snap === 'edge' ? subtract(point, center) : undefined);
  return { from: add(center, spoke, -radius!), to: add(center, spoke, radius!), via: null };
}

export class Measure implements Tool {
  readonly #host: SceneHost;
  readonly #remove: () => void;
  #drawer?: DimensionDrawer;
  #mode?: string;
  /** Those taken so far, in world space. An angle's second is its vertex. */
  #points: Vec3[] = [];
  /** What the next click would take, and what it would measure. */
  #aim?: { readonly hit: Hit; readonly span?: Span };
  /** It stays until the next point is taken. */
  #result?: Span;
  /** The keyboard's own pointer. */
  #cursor?: { readonly pixel: Vec2; readonly view: View };

  constructor(readonly element: D3Measure) {
    this.#host = element.sceneHost!;
    this.#remove = Toolbox.add(this);
    this.#host.scene.addEventListener('d3-load', this.#prepare);
  }

  readonly #prepare = (): void => {
    if (!this.element.parsed.hidden) void prepareSnapping(this.#host.store);
  };

  update(): void {
    const { mode, hidden } = this.element.parsed;
    if (mode !== this.#mode || hidden) this.#reset();
    this.#mode = mode;
    this.#prepare();
    // One measure serves every mode, so its unit and factor are those of its lengths.
    this.#drawer = new DimensionDrawer(this.element, mode === 'angle' ? { unit: null, factor: 1 } : this.element.parsed);
    this.element.requestFrame();
  }

  #reset(): void {
    this.#points = [];
    this.#aim = this.#result = this.#cursor = undefined;
    this.element.requestFrame();
  }

  get #symbol(): string | null {
    return this.#mode === 'diameter' ? 'Ø' : null;
  }

  #spanTo(hit: Hit, view: View): Span | undefined {
    if (this.#mode === 'diameter') return diameterOf(hit, view);
    const [from, via] = this.#points;
    if (from && (via || this.#mode === 'distance')) return { from, to: hit.point, via: via ?? null };
  }

  #aimAt(pixel: Vec2 | undefined, view: View | undefined): void {
    const before = this.#aim;
    let hit = pixel && snapHit(this.#host, ...pixel, view);
    if (hit && this.#mode === 'diameter') hit = roundSphere(hit, view!);
    this.#aim = hit ? { hit, span: this.#spanTo(hit, view!) } : undefined;
    if (`${before?.hit.point}` !== `${hit?.point}`) this.element.requestFrame();
  }

  /** Takes the point that is aimed at. */
  #take(input: Input): void {
    const { element } = this;
    if (!this.#aim) return;
    const { hit, span } = this.#aim;
    const view = input.view.view();
    const last = this.#points.at(-1);
    // The second click of a double click measures nothing.
    if (last && distance(last, hit.point) < worldPerPixel(view, project(view, last).depth) / 2) return;
    this.#result = span;
    this.#points = span || this.#mode === 'diameter' ? [] : [...this.#points, hit.point];
    this.#aim = { hit };
    element.requestFrame();
    input.keyboard.status.textContent = span ? this.#drawer!.textOf(span, this.#symbol) : hit.snap;
    if (span && !emit(element, 'd3-measure', { value: this.#drawer!.figureOf(span), ...span }, true)) this.#result = undefined;
  }

  hover(pointer: ToolPointer | null): string {
    if (pointer) this.#cursor = undefined;
    if (!this.#cursor) this.#aimAt(pointer?.pixel, pointer?.view);
    return 'crosshair';
  }

  click({ pixel, view, input, event }: ToolPointer): boolean {
    this.#cursor = undefined;
    this.#aimAt(pixel, view);
    this.#take(input);
    // A finger leaves nothing hovering.
    if (event.pointerType === 'touch') this.#aim = undefined;
    return true;
  }

  key(event: KeyboardEvent, input: Input): boolean {
    const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
    const arrow = arrowOf(event);
    const cursor = this.#cursor;
    if (key === 'Escape') {
      const isBusy = !!(cursor || this.#result || this.#points.length);
      this.#reset();
      return isBusy;
    }
    // Until Enter brings out the cursor, the arrows are the camera's.
    if (altKey || ctrlKey || metaKey || !(key === 'Enter' || (cursor && arrow))) return false;
    const view = input.view.view();
    const [x, y] = cursor?.pixel ?? [view.width / 2, view.height / 2];
    const [dx, dy] = (arrow ?? ORIGIN).map((part) => part * (shiftKey ? KEY_STEP.shifted : KEY_STEP.plain));
    this.#cursor = { pixel: [clamp(x + dx, 0, view.width), clamp(y + dy, 0, view.height)], view };
    this.#aimAt(this.#cursor.pixel, view);
    this.element.requestFrame();
    if (cursor && key === 'Enter') this.#take(input);
    else input.keyboard.status.textContent = this.#aim?.hit.snap ?? '';
    return true;
  }

  draw(sketch: Sketch): void {
    const drawer = this.#drawer!;
    const { colors } = drawer;
    const { view } = sketch;
    const mark = (kind: Parameters<typeof drawMarker>[1], point: Vec3): void => {
      const { x, y, visible } = project(view, point);
      if (visible) drawMarker(sketch, kind, [x, y], colors);
    };
    const { hit, span } = (!view.isExported && this.#aim) || {};
    const [first, second = hit?.point] = this.#points;
    if (this.#result && !span) drawer.draw(sketch, this.#result, this.#symbol);
    if (span) drawer.draw(sketch, span, this.#symbol);
    else if (first && second) strokeCased(sketch, pixelsOf(view, [first, second]), colors);
    if (hit?.center && (hit.snap === 'center' || this.#mode === 'diameter'))
      drawCircle(sketch, hit.center, hit.normal, hit.radius!, colors);
    for (const point of this.#points) mark('face', point);
    if (hit) mark(hit.snap!, hit.point);
    if (this.#cursor && this.#cursor.view.id === view.id && !view.isExported)
      drawMarker(sketch, 'cursor', this.#cursor.pixel, colors);
  }

  destroy(): void {
    this.#remove();
    this.#host.scene.removeEventListener('d3-load', this.#prepare);
  }
}
