import { ROW } from '../common.wgsl.js';
import { colorLookupWgsl, ROWS_PER_LINE } from './colormaps.wgsl.js';

export const WORKGROUP = 64;

/** Gives each row that has one value its colour, so that no painter need know of it. */
export const recolorWgsl = /* wgsl */ `
${ROW.wgsl}
@group(0) @binding(0) var<storage, read_write> rows: array<Row>;
@group(0) @binding(1) var colormaps: texture_2d<u32>;
${colorLookupWgsl}

// The dispatch covers the table exactly, and that marks only rows that exist.
@compute @workgroup_size(${WORKGROUP}) fn recolor(@builtin(global_invocation_id) id: vec3u) {
  let row = id.y * ${ROWS_PER_LINE}u + id.x;
  if (mappingOf(row).w != 0u) { rows[row].color = pack4x8unorm(mappedColor(row, 0.0)); }
}
`;
