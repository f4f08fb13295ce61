// From a value to its colour, as `Colormap.colorOf` does it. The table is a texture, since shaders have few storage buffers to spare.
import { STEP_MARGIN } from '../../src/data/colormap.js';
import { PALETTE_SIZE } from '../../src/data/palette.js';
import { MAX_OFFSET } from '../../src/data/values.js';
import { COLORMAPS_ENTRY, SCENE_LAYOUT } from '../layout.js';

/**
 * Line n of the table holds colormap n, and then the nth run of rows. In texels of four words:
 * - a colormap is its pivot (two floats that add up to it) and slopes; its count of colours, its mode and its unknown colour; its palette;
 * - a row is the origin of its values (two floats), its colormap's line, and whether one value colours all of it.
 */
export const PALETTE_AT = 2;
export const ROWS_AT = PALETTE_AT + PALETTE_SIZE / 4;
export const ROWS_PER_LINE = 256;

export const [LINEAR, LOGARITHMIC, CATEGORICAL] = [0, 1, 2];

/** Needs the table bound as `colormaps`. */
export const colorLookupWgsl = /* wgsl */ `
fn mappingOf(row: u32) -> vec4u { return textureLoad(colormaps, vec2u(${ROWS_AT}u + row % ${ROWS_PER_LINE}u, row / ${ROWS_PER_LINE}u), 0); }

fn isUnknown(offset: f32) -> bool { return !(abs(offset) < ${MAX_OFFSET * 10}); }

// To a float's precision. For a row with one value, the offset is 0.
fn mappedValue(row: u32, offset: f32) -> f32 { return bitcast<f32>(mappingOf(row).x) + offset; }

// Straight sRGB. \`offset\` is as from \`offsetOf\`, and may be interpolated.
fn mappedColor(row: u32, offset: f32) -> vec4f {
  let mapping = mappingOf(row);
  let origin = bitcast<vec2f>(mapping.xy);
  let scale = bitcast<vec4f>(textureLoad(colormaps, vec2u(0u, mapping.z), 0));
  let look = textureLoad(colormaps, vec2u(1u, mapping.z), 0);
  // The large parts cancel exactly, and the \`select\` keeps a driver from adding the small ones to them first.
  let linear = select(origin.x - scale.x, 0.0, origin.x == scale.x) + (origin.y - scale.y + offset);
  let ratio = (origin.x + offset) / scale.x;
  let logarithmic = look.y == ${LOGARITHMIC}u;
  let away = select(linear, log2(max(ratio, 1e-37)), logarithmic);
  let count = f32(look.x);
  let step = saturate(0.5 + away * select(scale.w, scale.z, away < 0.0)) * count + ${STEP_MARGIN};
  let category = floor(linear + 0.5) + 0.5;
  let index = min(u32(select(step, category - floor(category / count) * count, look.y == ${CATEGORICAL}u)), look.x - 1u);
  let color = textureLoad(colormaps, vec2u(${PALETTE_AT}u + index / 4u, mapping.z), 0)[index % 4u];
  return unpack4x8unorm(select(color, look.z, isUnknown(offset) || isUnknown(origin.x) || (logarithmic && ratio < 0.0)));
}
`;

/** Gives `mappedColor(row, offset)` and `mappedValue(row, offset)`, in either stage of any pipeline that draws content. */
export const colormapWgsl = /* wgsl */ `
@group(0) @binding(${SCENE_LAYOUT.indexOf(COLORMAPS_ENTRY)}) var colormaps: texture_2d<u32>;
${colorLookupWgsl}`;
