// Makes each kind of content for a `Store` with no element, with the defaults that its tag has. Colours are from `packColor`.
import { Decal } from './decals/decal.js';
import { DEFAULT_PAINT, drawingOf, leastFacingOf, type Paint } from './decals/paint.js';
import { ringsOfPoints, type Topology } from './drawing/rings.js';
import { Geometry } from './geometry/geometry.js';
import { addFaceNormals } from './geometry/mesh.js';
import { Billboard, type BillboardLook } from './labels/billboard.js';
import { defaultLook } from './labels/label.js';
import { TextLabel, type TextLook } from './labels/text.js';
import { measureFont, type TextStyle, typesetter } from './labels/typeset.js';
import { underlineGaps } from './labels/underline.js';
import { DEFAULT_LIGHT, type Light } from './lights/light.js';
import { Line, type Stroke } from './lines/line.js';
import { LinePath } from './lines/path.js';
import { DEFAULT_STROKE } from './lines/stroke.js';
import { ORIGIN, UNIT } from './math/vectors.js';
import { type Appearance, Emitter } from './particles/emitter.js';
import { DEFAULT_SETTINGS, type Settings } from './particles/settings.js';
import { PointCloud } from './points/cloud.js';
import { PointColors } from './points/lists.js';
import { PointPositions } from './points/positions.js';
import type { Store } from './scene/store.js';
import { BLACK, WHITE } from './values/color.js';

/** Through x y z points. Its row gives its colour. */
export function createLine(points: ArrayLike<number>, options: Partial<Stroke & Pick<LinePath, 'topology'>> = {}): Line {
  const stroke = { ...DEFAULT_STROKE, width: '2px', colors: null, additive: false, onTop: false, ...options } as const;
  return new Line(new LinePath(Float64Array.from(points), options.topology ?? 'polyline'), stroke, WHITE);
}

/** Triangles of x y z positions, shaded smoothly across the vertices that they share. */
export const createMesh = (positions: Float32Array, indices: Uint32Array): Geometry =>
  new Geometry({ positions, indices, normals: addFaceNormals(positions, indices) });

/** Over x z points, or undefined if they draw nothing. */
export function createDecal(points: ArrayLike<number>, options: Partial<Paint & { topology: Topology }> = {}): Decal | undefined {
  const drawing = drawingOf(ringsOfPoints(points, options.topology), options.topology === 'triangles', [0, 0]);
  const colors = { fill: WHITE, stroke: 0, fillRule: 'nonzero', onStroke: false } as const;
  const projector = { halfSize: [Infinity, Infinity, Infinity], leastFacing: leastFacingOf(DEFAULT_PAINT.maxAngle) } as const;
  return drawing && new Decal(drawing, { ...DEFAULT_STROKE, ...DEFAULT_PAINT, ...colors, ...projector, ...options });
}

/** One world unit square, unless `width`, `height` and `pixels` say otherwise. Its row gives its tint. */
export function createBillboard(options: Partial<BillboardLook> = {}): Billboard {
  const image = { picture: null, additive: false, sheet: [1, 1], frame: 0, fps: 0 } as const;
  return new Billboard({ ...defaultLook(!!options.pixels), ...image, width: 1, height: 1, ...options });
}

export type TextOptions = Partial<
  Omit<TextLook, 'layout' | 'width' | 'height'> & Omit<TextStyle, 'font' | 'maxWidth' | 'underlineGaps'>
>;

/** In a CSS font that has loaded. It breaks only at newlines. With `pixels: false`, `unit` is the world size of a pixel of the font. */
export function createText(text: string, font: string, options: TextOptions = {}): TextLabel {
  const plain = {
    lang: '',
    direction: 'ltr',
    decoration: 'none',
    haloWidth: 0,
    padding: [0, 0, 0, 0],
    align: [0, 0],
    underlineGaps,
  } as const;
  const { pixels = true } = options;
  const layout = typesetter({ ...plain, scalable: !pixels, ...options, font: measureFont(font), maxWidth: Infinity })(text);
  const { width, height } = layout;
  return new TextLabel({ ...defaultLook(pixels), color: BLACK, halo: WHITE, background: 0, ...options, layout, width, height });
}

/** White and directional, unless the options say otherwise. */
export function createLight(options: Partial<Light> = {}): Light {
  const colors = { diffuse: UNIT, specular: options.diffuse ?? UNIT, ambient: ORIGIN };
  return { kind: 'light', bounds: null, ...DEFAULT_LIGHT, ...colors, range: Infinity, shadow: false, ...options };
}

/** Dots at x y z positions, 2 pixels wide. Its row's colour multiplies `colors`. */
export const createPoints = (positions: Float32Array, colors?: Uint32Array): PointCloud =>
  new PointCloud(new PointPositions(positions), { colors: colors && new PointColors(colors) }, WHITE);

/** For one row alone, since it keeps that row's particles. They move with each frame's `time`. */
export function createEmitter(store: Store, row: number, options: Partial<Settings & Appearance> = {}): Emitter {
  const settings = { ...DEFAULT_SETTINGS, ...options };
  const appearance = { colors: Uint32Array.of(WHITE), picture: null, glow: +(settings.blend === 'add'), ...options };
  const emitter = Object.assign(new Emitter(() => settings), { store, row, appearance });
  emitter.configure(settings);
  return emitter;
}
