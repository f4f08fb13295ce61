// A linked list of translucent fragments for each pixel: how one is added, and how a sample blends its own in order.
import { fullscreenWgsl } from '../common.wgsl.js';

export const LAYER_BYTES = 24;
/** A link has 24 bits, and these take 96 MB. */
export const MAX_LAYERS = 2 ** 22;
/** The words for the pixels of one band. */
export const MAX_HEADS = 2 ** 23;
/** A sample puts this many of its nearest layers in order, and averages the rest. */
export const SORTED_LAYERS = 16;

/** Where lists are cut off, a pixel's head is followed by the sum of what was cut off, and the depths of its nearest layers. */
export const CUT_OFF_WORDS = 5 + SORTED_LAYERS;

/** Values of `STAGE`: every fragment is kept; or depths are measured, and then only the nearest fragments are kept. */
export const [KEEP_ALL, MEASURE, CUT_OFF] = [0, 1, 2];

/** `heads` holds the census (all fragments in each row, then those kept), the count of `layers` in use, and each pixel's list. */
const layerWgsl = /* wgsl */ `
override STAGE: u32;

struct Layer {
  // The next layer of the pixel, or 0; from bit 24, the samples that it covers; and then its kind.
  link: u32,
  depth: f32,
  // Two half floats. For a surface: its slope, in units of its depth. For the others: the way to where they have that depth.
  lean: u32,
  // Its place in the document. The quads of a stroke share one.
  rank: u32,
  color: vec2u,
}

const NEXT = 0xffffffu;
const SURFACE_LAYER = 0u;
const STROKE_LAYER = 1u;
const ANCHORED_LAYER = 2u;
// Keeps slopes within the range of half floats.
const SLOPE_SCALE = 4096.0;

const SUM_SCALE = 4096.0;

fn headOf(pixel: vec2u) -> u32 {
  let words = select(${CUT_OFF_WORDS}u, 1u, STAGE == ${KEEP_ALL});
  return u32(frame.size.y) * 2u + 1u + (pixel.y * u32(frame.size.x) + pixel.x) % (${MAX_HEADS}u / words) * words;
}

fn sizeOf(v: vec2f) -> f32 { return abs(v.x) + abs(v.y); }

// A colour scaled so that its alpha is its optical depth, which layers add to in any order. Added light has no alpha.
fn absorbing(color: vec4f) -> vec4f { return color * select(1.0, -log(max(1.0 - color.a, 1e-3)) / color.a, color.a > 1e-3); }
`;

/** Gives `addLayer`, which returns the samples that it found no room for. */
export const addLayerWgsl = /* wgsl */ `
${layerWgsl}

fn addLayer(position: vec2f, kind: u32, depth: f32, lean: vec2f, rank: u32, color: vec4f, mask: u32) -> u32 {
  if (mask == 0u || maxOf(color) <= 0.0) { return 0u; }
  let pixel = vec2u(position);
  let head = headOf(pixel);
  let height = u32(frame.size.y);
  if (STAGE != ${MEASURE}) { atomicAdd(&heads[pixel.y], 1u); }
  if (STAGE != ${KEEP_ALL}) {
    // Positive floats are ordered as their bits are.
    var key = bitcast<u32>(max(depth + select(0.0, sizeOf(lean) / 2.0, kind == SURFACE_LAYER), 0.0));
    // The quads of a stroke may overlap, so only its list can count it once.
    let counts = kind != STROKE_LAYER;
    let behind = counts && key < atomicLoad(&heads[head + ${CUT_OFF_WORDS - 1}u]);
    let share = f32(countOneBits(mask)) / select(4.0, 1.0, SAMPLE_X.x == 0.0);
    if (STAGE == ${MEASURE}) {
      if (behind || !counts || share < 1.0) { return 0u; }
      for (var slot = 5u; slot < ${CUT_OFF_WORDS}u && key != 0u; slot++) { key = min(key, atomicMax(&heads[head + slot], key)); }
      return 0u;
    }
    if (behind) {
      let added = vec4u(round(absorbing(color) * share * SUM_SCALE));
      for (var part = 0u; part < 4u; part++) { atomicAdd(&heads[head + 1u + part], added[part]); }
      return 0u;
    }
    atomicAdd(&heads[height + pixel.y], 1u);
  }
  let at = atomicAdd(&heads[height * 2u], 1u) + 1u;
  if (at >= arrayLength(&layers)) { return mask; }
  let scaled = lean * select(1.0, SLOPE_SCALE / max(abs(depth), 1e-30), kind == SURFACE_LAYER);
  let link = atomicExchange(&heads[head], at) | (mask << 24u) | (kind << 28u);
  let halves = pack2x16float(clamp(scaled, vec2f(-6e4), vec2f(6e4)));
  layers[at] = Layer(link, depth, halves, rank, vec2u(pack2x16unorm(color.rg), pack2x16unorm(color.ba)));
  return 0u;
}
`;

/** It runs for each sample, so that the edges of layers, and the lines where they cross, are antialiased. */
export const blendLayersWgsl = /* wgsl */ `
${fullscreenWgsl}
${layerWgsl}

// A layer at one sample. \`reach\` is the way from there to a stroke's middle, or to an anchor.
struct Place { kind: u32, rank: u32, depth: f32, slope: vec2f, reach: vec2f }

fn placeOf(at: u32, offset: vec2f) -> Place {
  let kind = layers[at].link >> 28u;
  let depth = layers[at].depth;
  let lean = unpack2x16float(layers[at].lean);
  let slope = select(vec2f(), lean * (abs(depth) / SLOPE_SCALE), kind == SURFACE_LAYER);
  return Place(kind, layers[at].rank, depth + dot(slope, offset), slope, select(lean - offset, vec2f(), kind == SURFACE_LAYER));
}

fn isInFront(a: Place, b: Place) -> bool {
  let apart = a.depth - b.depth;
  // A stroke or a label lies on a surface, or not, as its middle or its anchor does.
  let apartThere = apart + dot(a.slope, b.reach) - dot(b.slope, a.reach);
  // Vertices snap to a grid, which moves a surface's depth by a share of its slope.
  let steepness = max(sizeOf(a.slope), sizeOf(b.slope));
  let margin = steepness * (0.1 + 0.01 * sizeOf(a.reach + b.reach)) + abs(a.depth) * 5e-7;
  let crossing = a.kind == b.kind && sizeOf(a.slope - b.slope) > steepness * 0.1 + abs(a.depth) * 1e-6;
  let pinned = a.kind + b.kind == ANCHORED_LAYER && a.kind != b.kind;
  let level = select(a.rank > b.rank, a.kind == ANCHORED_LAYER, pinned);
  return select(select(apartThere, apart, pinned) > 0.0, level, abs(apartThere) <= margin && !crossing);
}

fn colorOfLayer(at: u32) -> vec4f { return vec4f(unpack2x16unorm(layers[at].color.x), unpack2x16unorm(layers[at].color.y)); }

// The first layer from \`start\` on that covers a sample, or 0.
fn covering(start: u32, sample: u32) -> u32 {
  var at = start;
  while (at != 0u) {
    let link = layers[at].link;
    if ((link & (0x1000000u << sample)) != 0u) { break; }
    at = link & NEXT;
  }
  return at;
}

@fragment fn fragment(in: Fullscreen, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
  let head = headOf(vec2u(in.position.xy));
  var at = covering(heads[head], sample);
  if (at == 0u) { discard; }
  let offset = vec2f(SAMPLE_X[sample], SAMPLE_Y[sample]);
  // From near to far. Fragments were drawn from far to near, roughly, so most go straight to the end.
  var nearest: array<u32, ${SORTED_LAYERS + 1}>;
  nearest[0] = at;
  var count = u32(at != 0u);
  // Of the rest: their sum, and the rank of the last, which may be a stroke's.
  var sum = vec4f();
  if (STAGE == ${CUT_OFF}) { sum = vec4f(vec4u(heads[head + 1u], heads[head + 2u], heads[head + 3u], heads[head + 4u])) / SUM_SCALE; }
  var summed = 0xffffffffu;
  while (at != 0u) {
    at = covering(layers[at].link & NEXT, sample);
    if (at == 0u) { break; }
    let place = placeOf(at, offset);
    // A stroke blends once, where it is nearest.
    var slot = select(count, 0u, place.kind == STROKE_LAYER);
    while (slot < count && layers[nearest[slot]].rank != place.rank) { slot++; }
    if (slot == count) { count++; } else if (place.depth < layers[nearest[slot]].depth) { continue; }
    for (; slot > 0u && isInFront(place, placeOf(nearest[slot - 1u], offset)); slot--) { nearest[slot] = nearest[slot - 1u]; }
    nearest[slot] = at;
    if (count > ${SORTED_LAYERS}u) {
      count--;
      let rank = layers[nearest[count]].rank;
      sum += absorbing(colorOfLayer(nearest[count])) * f32(rank != summed);
      summed = rank;
    }
  }
  var blended = sum * select(1.0, (1.0 - exp(-sum.a)) / sum.a, sum.a > 1e-3);
  for (; count > 0u; count--) {
    let color = colorOfLayer(nearest[count - 1u]);
    blended = color + blended * (1.0 - color.a);
  }
  return blended;
}
`;
