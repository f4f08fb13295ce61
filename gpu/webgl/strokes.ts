// What lines, edges and the outlines of cuts share.
import { MAX_DASHES } from '../../src/lines/stroke.js';
import { unpackColor } from '../../src/values/color.js';
import { amountOf, inPixels, type Length } from '../../src/values/kinds.js';
import type { Stage } from './stage.js';
import { strokeFragment, strokeVertex } from './strokes.glsl.js';
import * as three from './three.js';

/** Floats for each segment, as `strokeVertex` reads them. */
export const SEGMENT = 16;
const MAX_WIDTH = 4096;

export interface Table {
  readonly floats: Float32Array;
  readonly texture: three.DataTexture;
  readonly geometry: three.BufferGeometry;
}

/** Fill it before the next frame. */
export function createTable(stage: Stage, segments: number): Table {
  const width = Math.min(segments * 4 || 1, MAX_WIDTH);
  const height = Math.ceil((segments * 4 || 1) / width);
  if (height > stage.gl.capabilities.maxTextureSize) throw new RangeError('it has too many segments to be drawn without WebGPU');
  const floats = new Float32Array(width * height * 4);
  const texture = Object.assign(new three.DataTexture(floats, width, height, three.RGBAFormat, three.FloatType), {
    needsUpdate: true,
  });
  const geometry = stage.vertices(segments * 6);
  geometry.addEventListener('dispose', () => stage.free(texture));
  return { floats, texture: stage.hold(texture, floats.byteLength), geometry };
}

/** For a solid stroke with round ends. */
export function strokeMaterial(stage: Stage, { texture, geometry }: Table, color: number, width: Length): three.ShaderMaterial {
  const half = amountOf(width) / 2;
  const uniforms = {
    ...{
      table: texture,
      count: geometry.drawRange.count / 6,
      color: unpackColor(color),
      halfWidth: inPixels(width) ? [half, 0] : [0, half],
    },
    ...{ dashes: new Float32Array(MAX_DASHES * 2), dashCount: 0, dashShift: 0, tile: [1, 0], picture: null },
    ...{ onTop: false, inPixels: false, isRound: true, isSquare: false, isAdditive: false },
  };
  return stage.shader(strokeVertex, strokeFragment, uniforms, { depthWrite: true });
}
