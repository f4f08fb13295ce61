// A heat map's field, which follows its decal's header: a few numbers, then the controls of its lattice.
import type { Decal } from '../../src/decals/decal.js';
import type { Field } from '../../src/heatmaps/field.js';
import { colormapWgsl } from '../colormaps/colormaps.wgsl.js';
import type { Page } from '../memory/heap.js';

const HEAD_WORDS = 8;

export const fieldWords = (field: Field | undefined): number =>
  field ? HEAD_WORDS + Math.ceil(field.lattice.controls.length / 4) * 4 : 0;

export function writeField({ f32 }: Page, at: number, { paint, pivot }: Decal): void {
  const { lattice, fadeBelow } = paint.field!;
  const { area, cell, columns, rows, controls } = lattice;
  f32.set([area.left - pivot[0], area.top - pivot[2], columns, rows, 1 / cell, fadeBelow], at);
  f32.set(controls, at + HEAD_WORDS);
}

/** Gives `fieldColor`, which is premultiplied. */
export const fieldWgsl = /* wgsl */ `
${colormapWgsl}

fn splineWeights(t: f32) -> vec4f {
  let s = 1.0 - t;
  return vec4f(s * s * s, t * t * (3.0 * t - 6.0) + 4.0, s * s * (3.0 * s - 6.0) + 4.0, t * t * t) / 6.0;
}

fn fieldColor(row: u32, at: vec2f, perPixel: mat2x2f) -> vec4f {
  let grid = bitcast<vec4f>(cells[decal.patternAt / 4u]);
  let look = bitcast<vec4f>(cells[decal.patternAt / 4u + 1u]);
  let place = clamp((at - grid.xy) * look.x, vec2f(0.0), grid.zw - 3.0);
  let cell = min(floor(place), grid.zw - 4.0);
  var controls: mat4x4f;
  for (var line = 0u; line < 4u; line++) {
    let first = decal.patternAt + ${HEAD_WORDS}u + (u32(cell.y) + line) * u32(grid.z) + u32(cell.x);
    controls[line] = bitcast<vec4f>(vec4u(word(first), word(first + 1u), word(first + 2u), word(first + 3u)));
  }
  let t = place - cell;
  let value = dot(splineWeights(t.x) * controls, splineWeights(t.y));
  var color = premultiplied(mappedColor(row, value));
  if (look.y > 0.0) { color *= saturate(abs(value) / look.y); }
  return color;
}
`;
