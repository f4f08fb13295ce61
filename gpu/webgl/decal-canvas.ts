// Draws part of a decal on a canvas.
import type { Colormap } from '../../src/data/colormap.js';
import type { Decal } from '../../src/decals/decal.js';
import { stippleRows } from '../../src/decals/stipple.js';
import { areaOf, type Ring } from '../../src/drawing/rings.js';
import type { Context2D } from '../../src/labels/text.js';
import { ARROW_TRIM, ARROW_WIDTHS, MIN_ARROW_PIXELS } from '../../src/lines/stroke.js';
import { cycles } from '../../src/math/clock.js';
import type { Vec4 } from '../../src/math/types.js';
import { clamp } from '../../src/math/vectors.js';
import { cssOfColor, faded, packColor, unpackColor, WHITE } from '../../src/values/color.js';
import { amountOf, inPixels, type Length } from '../../src/values/kinds.js';

/** What a canvas shows of a drawing. */
export interface Sheet {
  /** Its left, top, right and bottom. */
  readonly sides: Vec4;
  /** How long a CSS pixel is in the drawing. */
  readonly pixel: number;
}

/** A heat map is worked out at no more points than this to a side. */
const FIELD_SIDE = 512;

function canvasOf(width: number, height: number, colorAt: (x: number, y: number) => number): OffscreenCanvas {
  const colors = new Uint32Array(width * height).map((_, at) => colorAt(at % width, Math.floor(at / width)));
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')!.putImageData(new ImageData(new Uint8ClampedArray(colors.buffer), width), 0, 0);
  return canvas;
}

function fieldCanvas(
  { paint: { field, contours } }: Decal,
  colormap: Colormap,
  { sides: [left, top, right, bottom], pixel }: Sheet,
) {
  const { lattice, values, fadeBelow } = field!;
  const step = Math.max(pixel, Math.max(right - left, bottom - top) / FIELD_SIDE);
  const [width, height] = [right - left, bottom - top].map((side) => Math.ceil(side / step));
  const valueAt = (x: number, y: number): number =>
    values.origin + lattice.at(left + ((x + 0.5) / width) * (right - left), top + ((y + 0.5) / height) * (bottom - top));
  return canvasOf(width, height, (x, y) => {
    const value = valueAt(x, y);
    const color = fadeBelow ? faded(colormap.colorOf(value), Math.min(Math.abs(value) / fadeBelow, 1)) : colormap.colorOf(value);
    if (!contours) return color;
    const levels = typeof contours === 'number' ? [Math.round(value / contours) * contours] : contours;
    const slope = Math.hypot(valueAt(x + 1, y) - value, valueAt(x, y + 1) - value);
    const cover =
      clamp((0.625 * pixel) / step + 0.5 - Math.min(...levels.map((level) => Math.abs(value - level))) / slope, 0, 1) || 0;
    const [r, g, b, a] = unpackColor(color);
    const inked = (part: number): number =>
      r * 0.3 + g * 0.59 + b * 0.11 < 0.22 ? part + (1 - part) * cover * 0.5 : part * (1 - cover * 0.7);
    return packColor(inked(r), inked(g), inked(b), a);
  });
}

function pathOf(rings: readonly Ring[], sameWay: boolean): Path2D {
  const path = new Path2D();
  for (const ring of rings) {
    const { points: p, closed } = ring;
    const [first, step] = sameWay && areaOf(ring) < 0 ? [p.length - 2, -2] : [0, 2];
    for (let at = first; at >= 0 && at < p.length; at += step) path[at === first ? 'moveTo' : 'lineTo'](p[at], p[at + 1]);
    if (closed) path.closePath();
  }
  return path;
}

/** `source` repeats, with the square of its u and v at `placed`, and is multiplied by a colour. */
function patternOf(context: Context2D, source: OffscreenCanvas | ImageBitmap, color: number, placed: DOMMatrix): CanvasPattern {
  const { width, height } = source;
  if (color !== WHITE) {
    const tinted = new OffscreenCanvas(width, height).getContext('2d')!;
    tinted.fillStyle = cssOfColor(color | 0xff000000);
    tinted.fillRect(0, 0, width, height);
    for (const globalCompositeOperation of ['multiply', 'destination-in']) {
      Object.assign(tinted, { globalCompositeOperation }).drawImage(source, 0, 0);
      tinted.globalAlpha = unpackColor(color)[3];
    }
    source = tinted.canvas;
  }
  const pattern = context.createPattern(source, 'repeat')!;
  pattern.setTransform(placed.scale(1 / width, 1 / height));
  return pattern;
}

const rectangle = ([left, top, right, bottom]: Vec4): DOMMatrix => new DOMMatrix([right - left, 0, 0, bottom - top, left, top]);
const triangle = ([ax, ay, bx, by, cx, cy]: Iterable<number>): DOMMatrix =>
  new DOMMatrix([bx - ax, by - ay, cx - ax, cy - ay, ax, ay]);

/** Returns the ring less what its arrowheads stand for, and adds those to `heads`. */
function withHeads({ points, closed }: Ring, arrow: string, size: number, heads: Ring[]): Ring {
  const kept = [...points];
  for (const [end, tip, step] of [
    ['start', 0, 2],
    ['end', points.length - 2, -2],
  ] as const) {
    if (closed || (arrow !== end && arrow !== 'both')) continue;
    const [x, y] = points.slice(tip);
    const length = Math.hypot(points[tip + step] - x, points[tip + step + 1] - y);
    const [dx, dy] = [points[tip + step] - x, points[tip + step + 1] - y].map((part) => (part / length) * size);
    heads.push({ points: [x, y, x + dx - dy / 2, y + dy + dx / 2, x + dx + dy / 2, y + dy - dx / 2], closed: true });
    kept.splice(tip, 2, x + dx * Math.min(ARROW_TRIM, length / size), y + dy * Math.min(ARROW_TRIM, length / size));
  }
  return { points: kept, closed };
}

export function drawDecal(context: Context2D, decal: Decal, sheet: Sheet, colormap: Colormap, time: number): void {
  const { drawing, paint } = decal;
  const { fill, stroke, picture, tile, stipple, onStroke, dash, flow, arrow } = paint;
  const { sides, pixel } = sheet;
  const { width, height } = context.canvas;
  const lengthOf = (length: Length): number => amountOf(length) * (inPixels(length) ? pixel : 1);
  // A canvas keeps its points as floats, so they are measured from the sheet's corner.
  const shifted = <List extends ArrayLike<number>>(list: List): number[] => Array.from(list, (part, at) => part - sides[at % 2]);
  const rings = drawing.nodes.flatMap(({ ring }) => (ring ? { ...ring, points: shifted(ring.points) } : []));
  const [{ left, top, right, bottom }] = drawing.nodes;
  const tiled = (side: number): Vec4 => [...drawing.origin, drawing.origin[0] + side, drawing.origin[1] + side];
  const inkOf = (color: number, isDecorated: boolean): string | CanvasPattern => {
    const pattern = (source: OffscreenCanvas | ImageBitmap, over: Vec4): CanvasPattern =>
      patternOf(context, source, color, rectangle(shifted(over) as unknown as Vec4));
    if (paint.field && isDecorated) return pattern(fieldCanvas(decal, colormap, sheet), sides);
    if (picture && isDecorated && !onStroke)
      return pattern(picture.source, tile ? tiled(lengthOf(tile)) : [left, top, right, bottom]);
    if (stipple === 'none' || !isDecorated) return cssOfColor(color);
    const rows = stippleRows(stipple);
    return pattern(
      canvasOf(32, 32, (x, y) => ((rows[y] >>> (31 - x)) & 1) * WHITE),
      tiled(32 * pixel),
    );
  };
  context.reset();
  context.scale(width / (sides[2] - sides[0]), height / (sides[3] - sides[1]));
  if (fill && picture && rings[0].uvs) {
    for (const ring of rings) {
      context.fillStyle = patternOf(context, picture.source, fill, triangle(ring.points).multiply(triangle(ring.uvs!).inverse()));
      context.fill(pathOf([ring], false));
    }
  } else if (fill) {
    context.fillStyle = inkOf(fill, !onStroke);
    context.fill(pathOf(rings, drawing.triangles), drawing.triangles ? 'nonzero' : paint.fillRule);
  }
  const lineWidth = lengthOf(paint.strokeWidth);
  if (!stroke || !lineWidth) return;
  const unit = dash?.pixels ? pixel : 1;
  const lineDashOffset = dash ? (paint.dashOffset - cycles(flow / dash.period, time) * dash.period) * unit : 0;
  const ink = inkOf(stroke, onStroke);
  Object.assign(context, { lineWidth, lineDashOffset, lineJoin: paint.join, lineCap: paint.cap, miterLimit: paint.miterLimit });
  context.setLineDash(dash?.ends.map((end, at, ends) => (end - (ends[at - 1] ?? 0)) * unit) ?? []);
  const [heads, head]: [Ring[], number] = [[], Math.max(lineWidth * ARROW_WIDTHS, MIN_ARROW_PIXELS * pixel)];
  context.strokeStyle = context.fillStyle = ink;
  context.stroke(
    pathOf(
      rings.map((ring) => withHeads(ring, arrow, head, heads)),
      false,
    ),
  );
  context.fill(pathOf(heads, true));
}
