// Dense points without triangles. Two sweeps leave each cell of a grid with its nearest point's key, and then with its colour.
// Each sample then takes the nearest of the points round it whose symbols cover it.
// A key is 24 bits of nearness, and then the subpixel of the point's x and y within its cell, in 4 bits each. 0 is an empty cell.
import { colormapWgsl } from '../colormaps/colormaps.wgsl.js';
import { commonWgsl, samplePatternWgsl } from '../common.wgsl.js';
import { memoize } from '../memoize.js';
import { struct } from '../struct.js';
import { PAGE_POINTS } from './pages.js';
import { markWgsl, SHADED, SUBPIXELS } from './points.wgsl.js';

export const WORKGROUP = 64;
/** A thread takes several points, so that it works out its row's projection once for them all. */
export const POINTS_PER_THREAD = 16;
export const NEARNESS_STEPS = 2 ** 24 - 16;

/** Lengths on the screen are in cells. */
export const GRID = struct('Grid', {
  /** The left, top, right and bottom that it paints, in pixels. */
  sides: 'vec4f',
  /** The cell of the target's top left corner. */
  origin: 'vec2f',
  size: 'vec2f',
  perPixel: 'f32',
  /** To a cell's side. */
  subpixels: 'f32',
  columns: 'u32',
  /** Nearness falls from `near` to 0 at `far`, by 1 for each `step`. In a flat cloud that faces the eye it rises with each point. */
  far: 'f32',
  step: 'f32',
  perPoint: 'f32',
  /** As in `Radii` and `Grid`. */
  unit: 'f32',
  least: 'f32',
  most: 'f32',
  widest: 'f32',
  reach: 'f32',
});

/** The points of one page. `index` is the first one's in its cloud, `number` in the grid, and `wideAt` starts its wide ones' list. */
export const JOB = struct('Job', {
  row: 'u32',
  index: 'u32',
  count: 'u32',
  number: 'u32',
  job: 'u32',
  wideAt: 'u32',
  paints: 'u32',
});
/** A job is written once for each sweep, of which the second `paints`. Dynamic offsets are multiples of 256 bytes. */
export const SWEEP_STRIDE = 64;
export const JOB_STRIDE = 2 * SWEEP_STRIDE;

const gridWgsl = /* wgsl */ `
${GRID.wgsl}
fn radiusAt(distance: f32, grows: bool) -> f32 {
  if (!grows) { return grid.least; }
  return clamp(grid.unit / distance, grid.least, grid.most);
}
`;

/** Both sweeps must find the very same keys, so they share a kernel: a driver may round one sum differently in two. */
export const sweepWgsl = memoize(
  (features: number, grows: boolean, clips: string) => /* wgsl */ `
${commonWgsl}
${samplePatternWgsl(1)}
${clips}
${colormapWgsl}
${markWgsl}
${gridWgsl}
${JOB.wgsl}
@group(1) @binding(0) var<storage> heap: array<u32>;
@group(1) @binding(1) var<uniform> job: Job;
@group(1) @binding(2) var<uniform> grid: Grid;
@group(1) @binding(3) var<storage, read_write> keys: array<atomic<u32>>;
@group(1) @binding(4) var<storage, read_write> colors: array<atomic<u32>>;
@group(1) @binding(5) var<storage, read_write> draws: array<atomic<u32>>;
@group(1) @binding(6) var<storage, read_write> wide: array<u32>;

// As \`toClip\`, but x and y lead to cells, and z is the distance along the view's direction.
fn projected(vector: vec3f, w: f32) -> vec4f {
  let clip = frame.clipFromEye * vec4f(vector, w);
  let cells = (vec2f(clip.x, -clip.y) + clip.w) * 0.5 * frame.size * grid.perPixel + grid.origin * clip.w;
  return vec4f(cells, dot(vector, frame.forward), clip.w);
}

struct Place { cell: u32, key: u32, isKept: bool, isWide: bool }

fn placeOf(point: vec4f, index: u32) -> Place {
  let at = point.xy / point.w;
  let radius = radiusAt(point.z, ${grows});
  let inRange = (point.z >= frame.near) & (point.z <= frame.far);
  let isWide = ${grows} & (radius > grid.widest);
  let spill = select(0.0, 2.0 * radius, isWide);
  let shows = inRange & all(at >= vec2f(-spill)) & all(at < grid.size + spill);
  let cell = vec2u(vec2i(at));
  let fine = vec2u(vec2i(fract(at) * grid.subpixels));
  let nearness = (grid.far - point.z) / grid.step + f32(job.number + index) * grid.perPoint;
  let key = u32(i32(clamp(nearness, 0.0, ${NEARNESS_STEPS}.0)) + 1) << 8u;
  return Place(cell.y * grid.columns + cell.x, key | (fine.x << 4u) | fine.y, shows & !isWide, shows & isWide);
}

@compute @workgroup_size(${WORKGROUP})
fn sweep(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let row = job.row;
  let axes = rowAxes(row);
  let origin = rowOrigin(row);
  let projection = mat4x4f(projected(axes[0], 0.0), projected(axes[1], 0.0), projected(axes[2], 0.0), projected(origin, 1.0));
  let firstSlot = markSlot(row, job.index);
  let start = group.x * ${WORKGROUP * POINTS_PER_THREAD}u;
  let end = min(start + ${WORKGROUP * POINTS_PER_THREAD}u, job.count);
  for (var index = start + thread; index < end; index += ${WORKGROUP}u) {
    let slot = firstSlot + index;
    let words = markWords(slot);
    let local = bitcast<vec3f>(words);
    let place = placeOf(projection * vec4f(local, 1.0), index);
    let missing = isMarkGap(words.xyzz) | isValueGap(slot, ${features}u) | isClipped(row, axes * local + origin);
    if (job.paints == 0u) {
      if (place.isKept & !missing) { atomicMax(&keys[place.cell], place.key); }
      if (${grows} && (place.isWide & !missing)) {
        wide[job.wideAt + atomicAdd(&draws[job.job * 4u], 3u) / 3u] = job.job * ${PAGE_POINTS}u + index;
      }
    } else if (place.isKept & !missing & (atomicLoad(&keys[select(0u, place.cell, place.isKept)]) == place.key)) {
      // Points in one place have one key, and the greatest colour is the same in every frame.
      atomicMax(&colors[place.cell], pack4x8unorm(markColor(row, slot, ${features}u, local.y)));
    }
  }
}`,
);

/** For `pointsWgsl`: the points that the first sweep listed. */
export const widePointsWgsl = /* wgsl */ `
fn drawnPoint(instance: u32, number: u32) -> vec2u {
  let job = wide[number] / ${PAGE_POINTS}u * ${JOB_STRIDE}u;
  return vec2u(jobs[job + ${JOB.at.row}u], jobs[job + ${JOB.at.index}u] + wide[number] % ${PAGE_POINTS}u);
}`;

/** Draw four vertices as a strip. */
export const gatherWgsl = memoize((features: number, grows: boolean, span: number, cell: number) => {
  const subpixels = cell * SUBPIXELS;
  // Only a row is unrolled: the whole square would be slow to compile.
  const claims = Array.from(
    { length: span },
    (_, x) => `best = max(best, claim(keys[start + ${x}u], y * 16u + ${x}u, sample - vec2f(${x * subpixels}, 0), scale));`,
  );
  return /* wgsl */ `
${colormapWgsl}
${markWgsl}
${gridWgsl}

@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  let corner = select(grid.sides.xy, grid.sides.zw, vec2((index & 1u) != 0u, index > 1u)) / frame.size;
  return vec4f(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
}

fn distanceOf(key: u32) -> f32 { return grid.far - f32(i32(key >> 8u) - 1) * select(grid.step, 0.0, grid.perPoint > 0.0); }

// From subpixels to the units of its symbol.
fn scaleOf(key: u32) -> f32 { return ${1 / subpixels} / radiusAt(distanceOf(key), ${grows}); }

// A key's nearness with a \`tag\` for its cell, or 0 if its symbol misses a sample that lies so many subpixels into that cell.
fn claim(key: u32, tag: u32, sample: vec2f, scale: f32) -> u32 {
  let at = (sample - vec2f(vec2i(vec2u(key >> 4u, key) & vec2u(15u)))) * ${grows ? 'scaleOf(key)' : 'scale'};
  return select(0u, (key & 0xffffff00u) | tag, symbolGauge(${features}u, vec4f(at.x), vec4f(-at.y)).x <= 1.0);
}

struct Sample { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }

@fragment fn fragment(@builtin(position) pixel: vec4f, @builtin(sample_index) index: u32) -> Sample {
  let place = (floor(pixel.xy) + 0.5 + vec2f(SAMPLE_X[index], SAMPLE_Y[index])) * grid.perPixel + grid.origin;
  let corner = floor(place - grid.reach);
  var sample = (place - corner) * ${subpixels}.0 - 0.5;
  let scale = scaleOf(0u);
  let columns = grid.columns;
  let first = u32(corner.y) * columns + u32(corner.x);
  var best = 0u;
  for (var y = 0u; y < ${span}u; y++) {
    let start = first + columns * y;
    ${claims.join('\n')}
    sample.y -= ${subpixels}.0;
  }
  if (best < 256u) { discard; }
  let color = unpack4x8unorm(colors[first + columns * ((best >> 4u) & 15u) + (best & 15u)]);
  // As in \`markCorner\`, it has the depth of its front.
  let distance = distanceOf(best);
  let radius = radiusAt(distance, ${grows}) / (grid.perPixel * frame.ratio) * worldPerPixel(frame.forward * distance);
  let clip = toClip(frame.forward * select(distance, distance - radius, distance - radius > frame.near));
  return Sample(vec4f(color.rgb, ${features & SHADED ? 0 : 1}), clip.z / clip.w);
}
`;
});
