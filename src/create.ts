// Makes each kind of content for a `Store` with no element, with the defaults that its tag has. Colours are from `packColor`.
import { Decal } from './decals/decal.js';
import { drawingOf, type Paint } from './decals/paint.js';
import { ringsOfPoints, type Topology } from './drawing/rings.js';
import { Billboard, type BillboardLook } from './labels/billboard.js';
import type { LabelLook } from './labels/label.js';
import { TextLabel, type TextLook } from './labels/text.js';
import { measureFont, type TextStyle, typesetter } from './labels/typeset.js';
import type { Light } from './lights/light.js';
import { Line, type Stroke } from './lines/line.js';
import { LinePath } from './lines/path.js';
import { RADIANS } from './math/affine.js';
import { ORIGIN, UNIT } from './math/vectors.js';
import { PointCloud } from './models/points.js';
import { type Appearance, Emitter } from './particles/emitter.js';
import type { Settings } from './particles/settings.js';
import type { Store } from './scene/store.js';
import { BLACK, WHITE } from './values/color.js';

const STROKE = { join: 'round', cap: 'round', miterLimit: 4, arrow: 'none', dash: null, dashOffset: 0, flow: 0 } as const;
const NO_IMAGE = { picture: null, tile: null };
const LABEL = { anchor: [0.5, 0.5], offset: [0, 0], angle: 0, facing: 'screen', declutter: false, priority: 0, unit: 1 } as const;

const sizing = (pixels: boolean): Pick<LabelLook, 'pixels' | 'occlude'> => ({ pixels, occlude: pixels ? 'anchor' : 'pixel' });

/** Through x y z points. Its row gives its colour. */
export function createLine(points: ArrayLike<number>, options: Partial<Stroke & Pick<LinePath, 'topology'>> = {}): Line {
  const stroke = { ...STROKE, ...NO_IMAGE, width: '2px', colors: null, additive: false, onTop: false, ...options } as const;
  return new Line(new LinePath(Float64Array.from(points), options.topology ?? 'polyline'), stroke, WHITE);
}

/** Over x z points, or undefined if they draw nothing. */
export function createDecal(points: ArrayLike<number>, options: Partial<Paint & { topology: Topology }> = {}): Decal | undefined {
  const drawing = drawingOf(ringsOfPoints(points, options.topology), options.topology === 'triangles', [0, 0]);
  const colors = { fill: WHITE, stroke: 0, fillRule: 'nonzero', strokeWidth: '2px', stipple: 'none', blend: 'normal' } as const;
  const projector = { halfSize: [Infinity, Infinity, Infinity], leastFacing: Math.cos(85.5 * RADIANS), order: 0 } as const;
  return drawing && new Decal(drawing, { ...STROKE, ...NO_IMAGE, ...colors, ...projector, onStroke: false, ...options });
}

/** One world unit square, unless `width`, `height` and `pixels` say otherwise. Its row gives its tint. */
export function createBillboard(options: Partial<BillboardLook> = {}): Billboard {
  const image = { picture: null, additive: false, sheet: [1, 1], frame: 0, fps: 0 } as const;
  return new Billboard({ ...LABEL, ...sizing(!!options.pixels), ...image, width: 1, height: 1, ...options });
}

export type TextOptions = Partial<Omit<TextLook, 'layout' | 'width' | 'height'> & Omit<TextStyle, 'font' | 'maxWidth'>>;

/** In a CSS font that has loaded. It breaks only at newlines. With `pixels: false`, `unit` is the world size of a pixel of the font. */
export function createText(text: string, font: string, options: TextOptions = {}): TextLabel {
  const plain = { lang: '', direction: 'ltr', decoration: 'none', haloWidth: 0, padding: [0, 0, 0, 0], align: [0, 0] } as const;
  const { pixels = true } = options;
  const layout = typesetter({ ...plain, scalable: !pixels, ...options, font: measureFont(font), maxWidth: Infinity })(text);
  const colors = { color: BLACK, halo: WHITE, background: 0 };
  return new TextLabel({
    ...LABEL,
    ...sizing(pixels),
    ...colors,
    ...options,
    layout,
    width: layout.width,
    height: layout.height,
  });
}

/** White and directional, unless the options say otherwise. */
export function createLight(options: Partial<Light> = {}): Light {
  const colors = { diffuse: UNIT, specular: options.diffuse ?? UNIT, ambient: ORIGIN };
  const shape = { type: 'directional', direction: [1, -1, -1], range: Infinity, attenuation: [1, 0, 0] } as const;
  const cone = { innerAngle: 11.25, outerAngle: 45, falloff: 1 };
  return { kind: 'light', bounds: null, ...colors, ...shape, ...cone, shadow: false, ...options };
}

/** Dots at x y z positions, 2 pixels wide. Its row's colour multiplies `colors`. */
export const createPoints = (positions: Float32Array, colors?: Uint32Array): PointCloud =>
  new PointCloud(positions, ORIGIN, colors, WHITE);

/** For one row alone, since it keeps that row's particles. They move with each frame's `time`. */
export function createEmitter(store: Store, row: number, options: Partial<Settings & Appearance> = {}): Emitter {
  const birth = {
    rate: 50,
    maxCount: null,
    lifetime: 2,
    emitter: 'point',
    emitterSize: UNIT,
    seed: null,
    paused: false,
  } as const;
  const motion = {
    direction: [0, 1, 0],
    spread: 20,
    speed: 1,
    gravity: ORIGIN,
    drag: 0,
    turbulence: 0,
    spin: 0,
    space: 'world',
  } as const;
  const look = { sizes: [0.1], sheet: [1, 1], facing: 'screen', blend: 'normal', softness: 0, occlude: 'pixel' } as const;
  const settings = { ...birth, ...motion, ...look, ...options };
  const appearance = { colors: Uint32Array.of(WHITE), picture: null, glow: +(settings.blend === 'add'), ...options };
  const emitter = Object.assign(new Emitter(() => settings), { store, row, appearance });
  emitter.configure(settings);
  return emitter;
}
