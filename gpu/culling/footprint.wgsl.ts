// Where a box lies on the target, and which samples it covers there.

/** In pixels: rasterisers round corners to a sixteenth or finer, and floats add a little. */
const ROUNDING = 0.04;

/** Needs `commonWgsl`, and `params.samples`. */
export const footprintWgsl = /* wgsl */ `
struct Footprint {
  // In pixels: its centre, and how far each of its three half axes leads in x and in y.
  centre: vec2f,
  x: vec3f,
  y: vec3f,
  half: vec2f,
  // The most by which a drawn corner strays from where those put it.
  margin: f32,
  // Along the view's direction. Unless the nearest is beyond the near plane, the other fields mean nothing.
  nearest: f32,
  farthest: f32,
}

fn sumOf(parts: vec3f) -> f32 { return parts.x + parts.y + parts.z; }

// The columns of \`box\` are its half axes.
fn footprintOf(origin: vec3f, box: mat3x3f) -> Footprint {
  let clip = toClip(origin);
  let toScreen = transpose(frame.clipFromEye);
  let inward = toScreen[3].xyz * box;
  let middle = clip.xy / clip.w;
  let scale = frame.size * vec2f(0.5, -0.5);
  let x = (toScreen[0].xyz * box - middle.x * inward) * (scale.x / clip.w);
  let y = (toScreen[1].xyz * box - middle.y * inward) * (scale.y / clip.w);
  let half = vec2f(sumOf(abs(x)), sumOf(abs(y)));
  let bulge = sumOf(abs(inward));
  let margin = ${ROUNDING} + max(half.x, half.y) * bulge / (clip.w - bulge);
  let depth = dot(origin, frame.forward);
  let reach = sumOf(abs(frame.forward * box));
  return Footprint(middle * scale + frame.size * 0.5, x, y, half, margin, depth - reach, depth + reach);
}

// A box's outline is where three slanted bands overlap. With the standard pattern, each quarter of a row of pixels is a line of
// samples, a pixel apart; so a scan takes a step for each line that the outline meets.
struct Scan { centre: vec2f, slopes: vec3f, widths: vec3f, width: f32, first: i32, last: i32 }

// A negative \`margin\` shrinks the outline.
fn scanOf(print: Footprint, margin: f32) -> Scan {
  let x = print.x;
  let y = select(print.y, vec3f(1e-6), abs(print.y) < vec3f(1e-6));
  let areas = abs(x.yzx * y.zxy - y.yzx * x.zxy);
  let widths = (areas.yzx + areas.zxy + margin * (abs(x) + abs(y))) / abs(y);
  let lines = f32(params.samples);
  let first = max(ceil((print.centre.y - print.half.y - margin) * lines - 0.5), 0.0);
  let last = min(floor((print.centre.y + print.half.y + margin) * lines - 0.5), frame.size.y * lines - 1.0);
  return Scan(print.centre, x / y, widths, print.half.x + margin, i32(first), i32(last));
}

// The first and last samples of a line that are inside, numbered through the whole target.
fn samplesOn(scan: Scan, line: i32) -> vec2i {
  let middles = scan.slopes * ((f32(line) + 0.5) / f32(params.samples) - scan.centre.y);
  let starts = middles - scan.widths;
  let ends = middles + scan.widths;
  let shift = scan.centre.x - select(0.5, f32((0x5173u >> (u32(line & 3) * 4u)) & 7u) / 8.0, params.samples > 1u);
  let first = max(ceil(shift + max(max(starts.x, starts.y), max(starts.z, -scan.width))), 0.0);
  let last = min(floor(shift + min(min(ends.x, ends.y), min(ends.z, scan.width))), frame.size.x - 1.0);
  return select(vec2i(1, 0), vec2i(vec2f(first, last)) + line * i32(frame.size.x), first <= last);
}
`;
