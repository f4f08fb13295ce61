// From a heat map's attributes to the area that it covers, and its values there.
import { Decal } from '../../src/decals/decal.js';
import { DEFAULT_PAINT, type Drawing } from '../../src/decals/paint.js';
import { areaOfSamples, Field, withoutGaps } from '../../src/heatmaps/field.js';
import type { Area } from '../../src/heatmaps/lattice.js';
import { DEFAULT_STROKE } from '../../src/lines/stroke.js';
import { WHITE } from '../../src/values/color.js';
import type { D3Heatmap } from '../d3-heatmap.js';
import { readDrawing, readProjector, rectangle } from './projector.js';

export interface Heatmap {
  readonly drawing?: Drawing;
  readonly field?: Field;
}

const longerSide = ({ left, top, right, bottom }: Area): number => Math.max(right - left, bottom - top);

export function heatmapOf(parsed: D3Heatmap['parsed']): Heatmap {
  const { points, path, size, mode } = parsed;
  const samples = parsed.samples && withoutGaps(parsed.samples);
  if (!samples?.length) return {};
  const bounded = (points ?? path ?? size) !== null;
  const drawing = bounded ? readDrawing(parsed) : undefined;
  const own = drawing?.nodes[0] ?? areaOfSamples(samples, 0);
  const usual = longerSide(own) / 20 || 0.5;
  const radius = mode === 'density' ? (parsed.radius ?? usual) : null;
  // Samples along one line would cover nothing.
  const flat = own.left === own.right || own.top === own.bottom;
  const area = drawing ? own : areaOfSamples(samples, radius ?? (flat ? usual : 0));
  return {
    drawing: bounded ? drawing : rectangle(area.left, area.top, area.right, area.bottom),
    field: new Field(samples, area, radius),
  };
}

export function decalOf({ drawing, field }: Heatmap, parsed: D3Heatmap['parsed']): Decal | undefined {
  const paint = { ...DEFAULT_STROKE, ...DEFAULT_PAINT, ...readProjector(parsed), fill: WHITE, stroke: 0, onStroke: false };
  return drawing && field && new Decal(drawing, { ...paint, field, contours: parsed.contours });
}
