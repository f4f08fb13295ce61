// Whether a decal covers a point of its own plane: the picker's side of gpu/decals/coverage.wgsl.ts.
import { crossing, ringsNear } from '../drawing/ring-tree.js';
import type { Ring } from '../drawing/rings.js';
import { ARROW_WIDTHS, MIN_ARROW_PIXELS } from '../lines/stroke.js';
import type { Vec2, Vec4 } from '../math/types.js';
import { PICK_RADIUS } from '../picking/cast.js';
import { amountOf, inPixels } from '../values/kinds.js';
import type { Drawing, Paint } from './paint.js';

/** Fainter parts of an image are not picked. */
const MIN_ALPHA = 0.1;

/** Rings are closed for filling, as in SVG. */
function windingOf({ points: p }: Ring, x: number, y: number): number {
  let winding = 0;
  for (let at = 0, last = p.length - 2; at < p.length; last = at, at += 2) {
    winding += crossing(p[last] - x, p[last + 1] - y, p[at] - x, p[at + 1] - y);
  }
  return winding;
}

export function triangleUv({ points: [ax, ay, bx, by, cx, cy], uvs }: Ring, x: number, y: number): Vec2 {
  const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
  const b = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area;
  const c = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area;
  const mix = (part: number): number => uvs![part] * (1 - b - c) + uvs![part + 2] * b + uvs![part + 4] * c;
  return [mix(0), mix(1)];
}

export function boundsUv({ nodes: [{ left, top, right, bottom }] }: Drawing, x: number, y: number): Vec2 {
  return [(x - left) / (right - left || 1), (y - top) / (bottom - top || 1)];
}

/** The uv there, if the fill covers the point. */
export function fillAt(drawing: Drawing, paint: Paint, x: number, y: number): Vec2 | undefined {
  if (!paint.fill) return undefined;
  const { picture, tile, onStroke } = paint;
  let winding = 0;
  let uv = boundsUv(drawing, x, y);
  if (tile && !inPixels(tile)) uv = [(x - drawing.origin[0]) / +tile, (y - drawing.origin[1]) / +tile];
  for (const ring of ringsNear(drawing.nodes, x, y, 0)) {
    const own = windingOf(ring, x, y);
    winding += drawing.triangles ? Math.abs(own) : own;
    if (own && ring.uvs) uv = triangleUv(ring, x, y);
  }
  const inside = paint.fillRule === 'evenodd' && !drawing.triangles ? winding % 2 : winding;
  const masked = picture && !onStroke && !(tile && inPixels(tile));
  if (inside && !(masked && picture.alphaAt(uv[0] - Math.floor(uv[0]), uv[1] - Math.floor(uv[1])) < MIN_ALPHA)) return uv;
}

/** Whether x, y is on the ring's stroke. `radius` and `head` are measured after the matrix. */
function onStroke(ring: Ring, paint: Paint, [x, y]: Vec2, [a, b, c, d]: Vec4, radius: number, head: number): boolean {
  const { points: p, closed } = ring;
  const { cap, arrow } = paint;
  const capLength = cap === 'round' ? 0 : cap === 'square' ? radius : 1e-9;
  for (let at = 2; at < p.length; at += 2) {
    const fromX = a * (p[at - 2] - x) + c * (p[at - 1] - y),
      fromY = b * (p[at - 2] - x) + d * (p[at - 1] - y);
    const dx = a * (p[at] - x) + c * (p[at + 1] - y) - fromX,
      dy = b * (p[at] - x) + d * (p[at + 1] - y) - fromY;
    const length = Math.sqrt(dx * dx + dy * dy);
    const along = -(fromX * dx + fromY * dy) / length,
      across = Math.abs(fromX * dy - fromY * dx) / length;
    const first = !closed && at === 2,
      last = !closed && at === p.length - 2;
    if (first && (arrow === 'start' || arrow === 'both') && along <= head && across * 2 <= along) return true;
    if (last && (arrow === 'end' || arrow === 'both') && length - along <= head && across * 2 <= length - along) return true;
    const beyond = Math.max(-along, along - length, 0);
    const flat = capLength && (along < 0 ? first : last);
    if (flat ? beyond <= capLength && across <= radius : beyond * beyond + across * across <= radius * radius) return true;
  }
  return false;
}

/** The columns of `perPixel` are the steps in the drawing for a CSS pixel right and down. Gaps between dashes count as stroke. */
export function strokeAt({ nodes }: Drawing, paint: Paint, x: number, y: number, perPixel: Vec4): boolean {
  if (!paint.stroke) return false;
  const [a, b, c, d] = perPixel;
  const area = a * d - b * c;
  const width = amountOf(paint.strokeWidth);
  const pixels = inPixels(paint.strokeWidth) ? width : 0;
  const search = (space: Vec4, stretch: number, radius: number, head: number): boolean => {
    const reach = (radius * 2 + (paint.arrow === 'none' ? 0 : head)) * stretch;
    return ringsNear(nodes, x, y, reach).some((ring) => onStroke(ring, paint, [x, y], space, radius, head));
  };
  if (!pixels && search([1, 0, 0, 1], 1, width / 2, width * ARROW_WIDTHS)) return true;
  const [radius, head] = [Math.max(pixels / 2, PICK_RADIUS), Math.max(pixels * ARROW_WIDTHS, MIN_ARROW_PIXELS)];
  return search([d / area, -b / area, -c / area, a / area], Math.hypot(...perPixel), radius, head);
}
