import { cached } from '../../math/arrays.js';
import type { Vec2, Vec3 } from '../../math/types.js';
import { add, clamp, cross, dot } from '../../math/vectors.js';
import { packColor, unpackColor } from '../../values/color.js';
import type { Sketch } from '../sketch.js';
import { type CubeInView, type Facet, upOn } from './facets.js';
import { segmentsOf } from './letters.js';

/** For a page with dark text, and one with light text. All are opaque, so that the cube reads over any scene. */
const PALETTES = {
  light: { lit: [1, 1, 1], shaded: [0.76, 0.79, 0.83], line: [0.53, 0.57, 0.63], letters: [0.2, 0.23, 0.28] },
  dark: { lit: [0.33, 0.36, 0.41], shaded: [0.14, 0.16, 0.19], line: [0.5, 0.54, 0.6], letters: [0.93, 0.95, 0.97] },
} satisfies Record<string, Record<string, Vec3>>;

/** Toward the light, in the view's right, up and back. */
const LIGHT: Vec3 = [-0.25, 0.5, 0.83];
/** Edges and corners are this much darker than faces, and a hovered facet takes this much of the highlight's colour. */
const BEVEL_SHADE = 0.3;
const HIGHLIGHT_SHARE = 0.75;
/** In half sides: a unit of the letters, and the longest that a word may be. */
const LETTER_UNIT = 0.034;
const WORD_WIDTH = 1.28;

const words = new Map<string, Vec2[]>();
const mix = (from: Vec3, to: Vec3, share: number): Vec3 => add(add(from, from, -share), to, share);
const packed = ([r, g, b]: Vec3): number => packColor(r, g, b, 1);

/** Where a face's name lies on the cube. In a mirrored view it is mirrored too, so that it reads. */
function nameOn({ name, normal }: Facet, mirrored: boolean): Vec3[] {
  const ends = cached(words, name, () => segmentsOf(name));
  const up = upOn(normal);
  const right = mirrored ? cross(normal, up) : cross(up, normal);
  const across = Math.min(LETTER_UNIT, WORD_WIDTH / 2 / Math.max(...ends.map(([x]) => x)));
  return ends.map(([x, y]) => add(add(normal, right, x * across), up, y * LETTER_UNIT));
}

export interface CubeLook {
  /** Packed: the page's text colour, and that of the highlight. */
  readonly ink: number;
  readonly highlight: number;
  readonly hovered?: Facet;
}

export function drawCube(sketch: Sketch, cube: CubeInView, { ink, highlight, hovered }: CubeLook): void {
  const [r, g, b] = unpackColor(ink);
  const { lit, shaded, line, letters } = PALETTES[r + g + b > 1.5 ? 'dark' : 'light'];
  const { facets, pixelOf } = cube;
  const names: [Vec2[], Vec3][] = [];
  for (const facet of facets) {
    const [right, up, back] = [cube.right, cube.up, cube.back].map((axis) => dot(axis, facet.normal));
    const isFace = facet.corners.length === 8;
    let color = mix(shaded, lit, clamp(dot([right, up, back], LIGHT) * 0.75 + 0.35 - (isFace ? 0 : BEVEL_SHADE), 0, 1));
    if (facet === hovered) color = mix(color, unpackColor(highlight).slice(0, 3) as unknown as Vec3, HIGHLIGHT_SHARE);
    sketch.fill(facet.corners.map(pixelOf), packed(color));
    // A name fades as its face turns away, before its strokes run together.
    if (isFace && back > 0.15)
      names.push([nameOn(facet, cube.mirrored).map(pixelOf), mix(color, letters, clamp((back - 0.15) * 3, 0, 1))]);
  }
  // Each edge is stroked once, or those that two facets share would look heavier.
  const edges = facets.flatMap(({ corners }) => corners.map((corner, at) => [corner, corners[(at + 1) % corners.length]]));
  const unique = new Map(edges.map((ends) => [`${add(ends[0], ends[1])}`, ends]));
  sketch.stroke([...unique.values()].flat().map(pixelOf), packed(line), 1, { topology: 'segments' });
  for (const [ends, color] of names) sketch.stroke(ends, packed(color), cube.halfSide / 28, { topology: 'segments' });
}
