// A linked list of translucent fragments for each pixel: how one is added, and how a sample blends its own in order.
import { fullscreenWgsl } from '../common.wgsl.js';

export const LAYER_BYTES = 24;
/** A link has 24 bits, and these take 96 MB. */
export const MAX_LAYERS = 2 ** 22;
/** The pixels that have a list at one time. */
export const MAX_HEADS = 2 ** 23;
/** A sample puts this many of its nearest layers in order, and averages the rest. */
export const SORTED_LAYERS = 16;

/** `heads` holds the count of fragments in each row of pixels, the count of `layers` in use, and then each pixel's list. */
const layerWgsl = /* wgsl */ `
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

const SURFACE_LAYER = 0u;
const STROKE_LAYER = 1u;
const ANCHORED_LAYER = 2u;
// Keeps slopes within the range of half floats.
const SLOPE_SCALE = 4096.0;

fn headOf(pixel: vec2u) -> u32 { return u32(frame.size.y) + 1u + (pixel.y * u32(frame.size.x) + pixel.x) % ${MAX_HEADS}u; }
`;

/** Gives `addLayer`, which returns the samples that it found no room for. */
export const addLayerWgsl = /* wgsl */ `
${layerWgsl}

fn addLayer(position: vec2f, kind: u32, depth: f32, lean: vec2f, rank: u32, color: vec4f, mask: u32) -> u32 {
  if (mask == 0u || maxOf(color) <= 0.0) { return 0u; }
  let pixel = vec2u(position);
  atomicAdd(&heads[pixel.y], 1u);
  let at = atomicAdd(&heads[u32(frame.size.y)], 1u) + 1u;
  if (at >= arrayLength(&layers)) { return mask; }
  let scaled = lean * select(1.0, SLOPE_SCALE / max(abs(depth), 1e-30), kind == SURFACE_LAYER);
  let link = atomicExchange(&heads[headOf(pixel)], at) | (mask << 24u) | (kind << 28u);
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

fn sizeOf(v: vec2f) -> f32 { return abs(v.x) + abs(v.y); }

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

@fragment fn fragment(in: Fullscreen, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
  var next = heads[headOf(vec2u(in.position.xy))];
  if (next == 0u) { discard; }
  let offset = vec2f(SAMPLE_X[sample], SAMPLE_Y[sample]);
  // From near to far. Fragments were drawn from far to near, roughly, so most go straight to the end.
  var nearest: array<u32, ${SORTED_LAYERS + 1}>;
  var count = 0u;
  // Of the rest: the sum of their colours, what they let through, and the rank of the last.
  var sum = vec4f();
  var clearness = 1.0;
  var summed = 0xffffffffu;
  while (next != 0u) {
    let at = next;
    let link = layers[at].link;
    next = link & 0xffffffu;
    if ((link & (0x1000000u << sample)) == 0u) { continue; }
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
      let color = colorOfLayer(nearest[count]) * f32(rank != summed);
      sum += color;
      clearness *= 1.0 - color.a;
      summed = rank;
    }
  }
  // Added light has no alpha.
  var blended = sum * select(1.0, (1.0 - clearness) / sum.a, sum.a > 1e-3);
  for (; count > 0u; count--) {
    let color = colorOfLayer(nearest[count - 1u]);
    blended = color + blended * (1.0 - color.a);
  }
  return blended;
}
`;
