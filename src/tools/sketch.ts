// What tools draw over one view: strokes, fills and words in CSS pixels, each over the one before.
import { frustumPlanes, project, type View, windowOf } from '../camera/view.js';
import { Geometry } from '../geometry/geometry.js';
import { defaultLook } from '../labels/label.js';
import { TextLabel, type TextLayout, type TextLook } from '../labels/text.js';
import { Line, type Stroke } from '../lines/line.js';
import { LinePath, type Topology } from '../lines/path.js';
import { DEFAULT_STROKE } from '../lines/stroke.js';
import { boundsOfPoints } from '../math/boxes.js';
import { clipPolygon } from '../math/polygons.js';
import type { Vec2, Vec3 } from '../math/types.js';
import { dot, ORIGIN, subtract } from '../math/vectors.js';
import type { Content } from '../scene/content.js';
import { WHITE } from '../values/color.js';

export interface Mark {
  /** Marks with equal keys look the same, so a row can keep its content. */
  readonly key: string;
  readonly color: number | null;
  content(): Content;
}

export type Pen = Partial<Pick<Stroke, 'join' | 'cap' | 'arrow' | 'dash'> & { topology: Topology }>;
export type Lettered = Partial<Pick<TextLook, 'anchor' | 'angle' | 'unit' | 'halo' | 'background'>>;

/** In pixels. What is cut short by `pixelsOf` ends this far outside the view, with its caps and arrowheads. */
const BLEED = 64;

/** With no pivot, the GPU measures them from the eye itself, which is exact at any coordinates. */
const OVERLAY = { overlay: true, pivot: ORIGIN };

/** A sketch's z is 1 all over; see `SketchRows`. */
const flattened = (pixels: readonly Vec2[]): number[] => pixels.flatMap(([x, y]) => [x, y, 1]);

export function pixelOf(view: View, point: Vec3): Vec2 {
  const { x, y } = project(view, point);
  return [x, y];
}

/** The pixels of a segment or a convex polygon in the world, less what is behind the eye or well outside the view. */
export function pixelsOf(view: View, points: readonly Vec3[]): Vec2[] {
  const projected = points.map((point) => project(view, point));
  if (projected.every(({ visible }) => visible)) return projected.map(({ x, y }) => [x, y]);
  const window = windowOf(view, { x: -BLEED, y: -BLEED, width: view.width + 2 * BLEED, height: view.height + 2 * BLEED });
  const planes = frustumPlanes(view, window).subarray(0, view.orthographic ? 16 : 20);
  const fromEye = points.map((point) => subtract(point, view.eye));
  let kept = clipPolygon(fromEye, planes);
  if (points.length === 2 && kept.length) {
    // A segment is clipped there and back, which repeats its new ends.
    const direction = subtract(fromEye[1], fromEye[0]);
    const sorted = kept.toSorted((a, b) => dot(subtract(a, b), direction));
    kept = [sorted[0], sorted.at(-1)!];
  }
  const atOrigin = { ...view, eye: ORIGIN };
  return kept.map((point) => pixelOf(atOrigin, point));
}

export class Sketch {
  readonly marks: Mark[] = [];

  constructor(readonly view: View) {}

  /** Colours are packed, and the width is in pixels. Two equal points make a round dot. */
  stroke(pixels: readonly Vec2[], color: number, width: number, pen: Pen = {}): void {
    if (pixels.length < 2) return;
    this.#add(['stroke', pixels, width, pen], color, () => {
      const points = Float64Array.from(flattened(pixels));
      const measured = { bounds: boundsOfPoints(points), pivot: ORIGIN, hasGaps: false, first: 0 };
      const stroke = { ...DEFAULT_STROKE, width: `${width}px`, colors: null, additive: false, onTop: true, ...pen } as const;
      return new Line(new LinePath(points, pen.topology ?? 'polyline', measured), stroke, WHITE);
    });
  }

  /** A polygon that can be seen whole from its first corner, such as a convex one or a slice of a pie. */
  fill(pixels: readonly Vec2[], color: number): void {
    if (pixels.length < 3) return;
    this.#add(['fill', pixels], color, () => {
      const indices = Uint32Array.from(pixels.slice(2).flatMap((_, at) => [0, at + 1, at + 2]));
      return new Geometry({ positions: Float32Array.from(flattened(pixels)), indices });
    });
  }

  /** Centred on a pixel, unless it has an `anchor`. Words lie over all strokes and fills. */
  text(layout: TextLayout, offset: Vec2, color: number, look: Lettered = {}): void {
    this.#add(['text', layout.key, offset, color, look], null, () => {
      const { width, height } = layout;
      const caption = { ...defaultLook(true), fixed: true, laidOut: true, occlude: 'none', offset } as const;
      return new TextLabel({ ...caption, halo: 0, background: 0, color, layout, width, height, ...look });
    });
  }

  #add(inputs: unknown[], color: number | null, make: () => Content): void {
    this.marks.push({ key: JSON.stringify([inputs, color]), color, content: () => Object.assign(make(), OVERLAY) });
  }
}
