// Culls items and sorts them by level of detail. No atomic decides their order, so they keep it and coplanar faces do not flicker.
import { NO_CULL } from '../../src/scene/store.js';
import { clipsWgsl } from '../clips/clips.wgsl.js';
import { commonWgsl } from '../common.wgsl.js';
import { memoize } from '../memoize.js';
import { struct } from '../struct.js';
import { batchWgsl, MASK_BITS, MAX_LEVELS } from '../surfaces/batches.wgsl.js';
import { footprintWgsl } from './footprint.wgsl.js';

export const WORKGROUP = 64;
/** An item that reaches no farther from its centre, in pixels, is tested sample by sample. */
const SMALL = 4;

export const PARAMS = struct('Params', {
  /** Spare threads must stop at this: a write out of bounds may land on the last element. */
  threads: 'u32',
  jobs: 'u32',
  samples: 'u32',
  detail: 'f32',
  /** As in `CullRequest`; 0 without one. */
  core: 'vec3f',
});

export const LEVEL = struct('Level', {
  error: 'f32',
  /** Where its `Draw` goes. The rest is as there. */
  entry: 'u32',
  firstIndex: 'u32',
  corners: 'u32',
  vertices: 'u32',
  copies: 'u32',
  mesh: 'u32',
});

/** A thread tests a run of places, and has a mask for each level. `MAX_LEVELS` levels follow each job. */
export const JOB = struct('Job', {
  errorAxes: 'vec3f',
  levelCount: 'u32',
  start: 'u32',
  end: 'u32',
  firstThread: 'u32',
  firstMask: 'u32',
});
export const JOB_WORDS = Math.ceil((JOB.words + LEVEL.words * MAX_LEVELS) / 4) * 4;

const testWgsl = (name: string, level: string): string => /* wgsl */ `
@compute @workgroup_size(${WORKGROUP}) fn ${name}(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.threads) { return; }
  let listed = jobOf(id.x);
  let job = jobs[listed].job;
  let first = firstPlace(job, id.x);
  var bits = array<u32, DROPPED + 1>();
  for (var place = first; place < min(first + ${MASK_BITS}u, job.end); place++) {
    bits[${level}] |= 1u << (place - first);
  }
  for (var level = 0u; level < job.levelCount; level++) { masks[maskOf(job, id.x, level)].bits = bits[level]; }
}`;

/** `source` is as in `CullSource`. */
export const cullerWgsl = memoize(
  (source: string) => /* wgsl */ `
${commonWgsl}
${clipsWgsl}
${batchWgsl}
${PARAMS.wgsl}
${LEVEL.wgsl}
${JOB.wgsl}
${footprintWgsl}
struct Listed { job: Job, levels: array<Level, ${MAX_LEVELS}> }
// Which of a thread's places have one level, and where the first of those goes in \`visible\`.
struct Mask { bits: u32, start: u32 }
// Row 0 draws nothing. \`axes\` lead from its mesh's space, and \`box\` has the half axes of a box about its origin that holds it.
struct Item { row: u32, origin: vec3f, axes: mat3x3f, box: mat3x3f }
@group(0) @binding(2) var<uniform> params: Params;
@group(0) @binding(4) var<storage> jobs: array<Listed>;
@group(0) @binding(5) var<storage, read_write> masks: array<Mask>;
${source}
// For each sample, the \`nearness\` of the far side of the nearest solid that covers it; or 0.
@group(2) @binding(0) var<storage, read_write> covers: array<atomic<u32>>;
@group(2) @binding(0) var<storage, read_write> kept: array<Batch>;
@group(2) @binding(1) var<storage, read_write> visible: array<u32>;

fn jobOf(thread: u32) -> u32 {
  var bounds = vec2u(0u, params.jobs);
  while (bounds.y - bounds.x > 1u) {
    let middle = (bounds.x + bounds.y) / 2u;
    if (jobs[middle].job.firstThread <= thread) { bounds.x = middle; } else { bounds.y = middle; }
  }
  return bounds.x;
}

fn firstPlace(job: Job, thread: u32) -> u32 { return job.start + (thread - job.firstThread) * ${MASK_BITS}u; }
fn maskOf(job: Job, thread: u32, level: u32) -> u32 { return job.firstMask + (thread - job.firstThread) * job.levelCount + level; }

fn inView(item: Item) -> bool {
  var least = 0.0;
  for (var i = 0; i < 6; i++) {
    let plane = frame.planes[i];
    least = min(least, dot(plane.xyz, item.origin) + plane.w + sumOf(abs(plane.xyz * item.box)) * 1.0001);
  }
  return least >= 0.0;
}

// How far the item's nearest and farthest sides are into what is cut away.
fn intoCuts(item: Item) -> vec2f {
  var most = vec2f(-1.0);
  for (var cut = cutOf(item.row); cut != 0u; cut = cuts[cut].next) {
    for (var i = 0u; i < cuts[cut].count; i++) {
      let plane = cuts[cut].planes[i];
      most = max(most, beyondPlane(plane, item.origin) + sumOf(abs(plane.xyz * item.box)) * vec2f(-1.01, 1.0));
    }
  }
  return most;
}

fn isSmall(print: Footprint) -> bool { return print.nearest > frame.near && max(print.half.x, print.half.y) + print.margin < ${SMALL}; }

// Floats above 0 are ordered as their bits are.
fn nearness(depth: f32) -> u32 { return ~bitcast<u32>(depth - frame.near); }

@compute @workgroup_size(${WORKGROUP}) fn cover(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.threads) { return; }
  let job = jobs[jobOf(id.x)].job;
  let first = firstPlace(job, id.x);
  for (var place = first; place < min(first + ${MASK_BITS}u, job.end); place++) {
    let item = itemAt(place);
    let print = footprintOf(item.origin, item.box * mat3x3f(params.core.x, 0, 0, 0, params.core.y, 0, 0, 0, params.core.z));
    // One that a cut or the near plane opens hides nothing.
    let nearest = dot(item.origin, frame.forward) - sumOf(abs(frame.forward * item.box));
    if (item.row == 0u || !isSmall(print) || nearest <= frame.near || intoCuts(item).y > 0.0) { continue; }
    let scan = scanOf(print, -print.margin);
    let behind = nearness(print.farthest);
    for (var line = scan.first; line <= scan.last; line++) {
      let samples = samplesOn(scan, line);
      for (var at = samples.x; at <= samples.y; at++) {
        if (atomicLoad(&covers[at]) < behind) { atomicMax(&covers[at], behind); }
      }
    }
  }
}

// What lies between the samples, or behind a solid at each of them, would colour no pixel.
fn showsAtSample(print: Footprint) -> bool {
  let scan = scanOf(print, print.margin);
  let front = nearness(print.nearest);
  for (var line = scan.first; line <= scan.last; line++) {
    let samples = samplesOn(scan, line);
    for (var at = samples.x; at <= samples.y; at++) {
      if (params.core.x == 0.0 || atomicLoad(&covers[at]) <= front) { return true; }
    }
  }
  return false;
}

const DROPPED = ${MAX_LEVELS}u;

fn levelOf(item: Item, job: Job, listed: u32) -> u32 {
  if (item.row == 0u) { return DROPPED; }
  let culls = (rows[item.row].flags & ${NO_CULL}u) == 0u;
  let print = footprintOf(item.origin, item.box);
  if (culls && isSmall(print)) {
    if (!showsAtSample(print)) { return DROPPED; }
  } else if (culls && !inView(item)) { return DROPPED; }
  if (!(print.nearest > frame.near)) { return 0u; }
  let pixel = worldPerPixel(frame.forward * print.nearest) / frame.ratio;
  let into = intoCuts(item);
  if (into.x > pixel) { return DROPPED; }
  // A cap is cut from the full mesh, and must meet the surface.
  if (into.y > 0.0) { return 0u; }
  // Perspective stretches what is off to the side.
  let stretch = select(length(item.origin) / dot(item.origin, frame.forward), 1.0, frame.orthographic != 0u);
  let axes = mat3x3f(item.axes[0] * job.errorAxes.x, item.axes[1] * job.errorAxes.y, item.axes[2] * job.errorAxes.z);
  let pixelsPerUnit = greatestScale(axes) * stretch / pixel;
  var level = 0u;
  while (level + 1u < job.levelCount && jobs[listed].levels[level + 1u].error * pixelsPerUnit < params.detail) { level++; }
  return level;
}

// Without detail. It compiles far sooner, which a first picture waits for.
fn fullOrDropped(item: Item) -> u32 {
  return select(DROPPED, 0u, item.row != 0u && ((rows[item.row].flags & ${NO_CULL}u) != 0u || inView(item)));
}

${testWgsl('test', 'fullOrDropped(itemAt(place))')}
${testWgsl('testDetail', 'levelOf(itemAt(place), job, listed)')}

// For one level at a time: in software, a shader's compile time grows with its workgroup memory.
var<workgroup> sums: array<u32, ${WORKGROUP}>;

// A workgroup for each job. Each lane counts a share of its masks, and then places them after those of the lanes before it.
@compute @workgroup_size(${WORKGROUP}) fn count(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let job = jobs[group.x].job;
  let threads = (job.end - job.start + ${MASK_BITS - 1}u) / ${MASK_BITS}u;
  let share = (threads + ${WORKGROUP - 1}u) / ${WORKGROUP}u;
  let own = job.firstThread + min(vec2u(lane, lane + 1u) * share, vec2u(threads));
  var start = job.start;
  for (var level = 0u; level < job.levelCount; level++) {
    var sum = 0u;
    for (var thread = own.x; thread < own.y; thread++) { sum += countOneBits(masks[maskOf(job, thread, level)].bits); }
    sums[lane] = sum;
    workgroupBarrier();
    var at = start;
    var total = 0u;
    for (var other = 0u; other * share < threads; other++) {
      at += select(0u, sums[other], other < lane);
      total += sums[other];
    }
    workgroupBarrier();
    for (var thread = own.x; thread < own.y; thread++) {
      let mask = &masks[maskOf(job, thread, level)];
      (*mask).start = at;
      at += countOneBits((*mask).bits);
    }
    if (lane == 0u) { writeDraw(jobs[group.x].levels[level], start, total); }
    start += total;
  }
}

fn writeDraw(level: Level, start: u32, total: u32) {
  let instances = (total + level.copies - 1u) / level.copies;
  let perInstance = (total + instances - 1u) / max(instances, 1u) * min(instances, 1u);
  let whole = vec4u(perInstance * level.corners, instances, level.firstIndex, 0u);
  let draw = &kept[level.entry].draw;
  (*draw).whole = whole;
  (*draw).facing = whole >> vec4u(1, 0, 0, 0);
  (*draw).start = start;
  (*draw).end = start + total;
  (*draw).perInstance = perInstance;
  (*draw).vertices = level.vertices;
  (*draw).mesh = level.mesh;
}

@compute @workgroup_size(${WORKGROUP}) fn gather(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.threads) { return; }
  let job = jobs[jobOf(id.x)].job;
  for (var level = 0u; level < job.levelCount; level++) {
    let mask = masks[maskOf(job, id.x, level)];
    var at = mask.start;
    for (var bits = mask.bits; bits != 0u; bits &= bits - 1u) {
      visible[at] = nameAt(firstPlace(job, id.x) + firstTrailingBit(bits));
      at++;
    }
  }
}
`,
);
