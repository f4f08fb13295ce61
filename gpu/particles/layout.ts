// The records that the simulation, the sort and the drawing share. Their names keep clear of a page's own WGSL.
import { MAX_SIZES } from '../../src/particles/settings.js';
import { struct } from '../struct.js';

export const MAX_COLORS = 64;
export const GROUP = 64;

/** A particle between frames. Its position is measured from the emitter, in the emitter's units. */
export const STORED = struct('d3_Stored', {
  position: 'vec3f',
  age: 'f32',
  velocity: 'vec3f',
  lifetime: 'f32',
  data: 'vec4f',
  color: 'vec2u',
  size: 'f32',
  angle: 'f32',
  spin: 'f32',
  /** Time that has passed, but is less than one step of the page's `update`. */
  lag: 'f32',
  id: 'u32',
  /** Where in their ranges its sizes lie. */
  sizeMix: 'f32',
});

export const ORDER_BITS = 18;

/** A particle as it is drawn: measured from the emitter, along the world's axes and in its units. */
export const SPRITE = struct('d3_Sprite', {
  offset: 'vec3f',
  height: 'f32',
  width: 'f32',
  color: 'u32',
  /** Its angle; or, facing its velocity, that direction as three bytes. */
  turn: 'u32',
  /** Its frame of the sheet, above the index of the sprite that is drawn in its place in the order. */
  place: 'u32',
});

/** One for each emitter, written when its settings change. */
export const PARAMS = struct('d3_Params', {
  emitterSize: 'vec3f',
  shape: 'u32',
  direction: 'vec3f',
  /** One less the cosine of the spread. */
  cap: 'f32',
  gravity: 'vec3f',
  drag: 'f32',
  lifetime: 'vec2f',
  speed: 'vec2f',
  spin: 'vec2f',
  turbulence: 'f32',
  seed: 'u32',
  aspect: 'f32',
  frames: 'u32',
  streaks: 'u32',
  lastSize: 'u32',
  lastColor: 'u32',
  sizes: `array<vec4f, ${MAX_SIZES}>`,
  colors: `array<vec4u, ${MAX_COLORS / 4}>`,
});

/** Neighbouring particles of one emitter, either all new or all moving on. Job 0 holds only the count of jobs. */
export const JOB = struct('d3_Job', {
  /** New: where the first is born, and how far on the next. Old: how far the emitter has left them behind. */
  origin: 'vec3f',
  firstGroup: 'u32',
  stride: 'vec3f',
  count: 'u32',
  /** From the emitter's own space to the simulation's. */
  birthX: 'vec3f',
  paramsIndex: 'u32',
  birthY: 'vec3f',
  base: 'u32',
  birthZ: 'vec3f',
  capacity: 'u32',
  /** From the simulation's space to the world's. */
  drawX: 'vec3f',
  slot: 'u32',
  drawY: 'vec3f',
  index: 'u32',
  drawZ: 'vec3f',
  scale: 'f32',
  /** The phases of the turbulence, in space and in time. */
  swirlPhase: 'vec4f',
  position: 'vec3f',
  time: 'f32',
  /** Seconds for the first to live through, and how many fewer for the next. */
  seconds: 'f32',
  interval: 'f32',
  id: 'u32',
  /** 0 for new particles; else the emitter's old scale over its new one. */
  rescale: 'f32',
});
