import { struct } from '../../struct.js';
import { planeWgsl } from './plane.wgsl.js';

/** Each level's lines are ten times as far apart as the last's. */
export const LEVELS = 12;

export const GRID = struct('Grid', {
  plane: 'vec4f',
  /** From a position to the grid's x and z, in cells of the first level. */
  toX: 'vec3f',
  row: 'u32',
  toZ: 'vec3f',
  /** 1 if the first level is the grid's `step`, and 0 if the levels only follow the zoom. */
  fixed: 'f32',
  /** For each level, where in its cell the eye is. Found in doubles, so that lines are as steady far from the origin. */
  phases: `array<vec4f, ${LEVELS}>`,
});

/** Each instance is a grid. */
export const gridWgsl = /* wgsl */ `
${GRID.wgsl}
${planeWgsl}

@fragment fn fragment(in: Fullscreen) -> OnPlane {
  let hit = hitPlane(in.position.xy, grids[in.instance].plane, 1.0);
  let toCells = mat2x3f(grids[in.instance].toX, grids[in.instance].toZ);
  let cells = hit.position * toCells;
  let slopes = mat2x2f(dpdx(cells), dpdy(cells));
  // Cells to a CSS pixel across each family of lines; and as it would be if the grid faced the eye, which chooses the levels.
  let perPixel = sqrt(slopes[0] * slopes[0] + slopes[1] * slopes[1]) * max(frame.ratio, 1.0) + 1e-30;
  let facing = abs(worldPerPixel(hit.position)) * sqrt(length(toCells[0]) * length(toCells[1]));
  let zoom = log2(facing * 6.0) * ${1 / Math.log2(10)};
  let first = clamp(ceil(zoom), 0.0, ${LEVELS - 3}.0);
  var alpha = 0.0;
  for (var level = first; level < first + 3.0; level += 1.0) {
    let side = exp2(level * ${Math.log2(10)});
    let spacing = side / perPixel;
    let away = abs(fract(cells / side + grids[in.instance].phases[u32(level)].xy + 0.5) - 0.5) * spacing;
    // Lines are a CSS pixel wide. They are gone before they are close enough to make moiré.
    let lines = saturate((0.5 - away) * max(frame.ratio, 1.0) + 0.5) * smoothstep(vec2f(2.5), vec2f(8.0), spacing);
    let strength = saturate((level - zoom) * mix(0.6, 3.0, grids[in.instance].fixed));
    alpha = max(alpha, max(lines.x, lines.y) * strength);
  }
  let row = grids[in.instance].row;
  if (hit.sine == 0.0 || !(alpha > 0.0) || isClipped(row, hit.position)) { discard; }
  alpha *= smoothstep(0.0, 0.04, hit.sine) * (1.0 - fogAt(hit.position));
  return OnPlane(premultiplied(rowColor(row)) * alpha, hit.depth);
}
`;
