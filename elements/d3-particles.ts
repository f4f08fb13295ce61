import { FACINGS } from '../src/labels/facing.js';
import type { Vec2, Vec3 } from '../src/math/types.js';
import { ORIGIN, UNIT } from '../src/math/vectors.js';
import { EMITTERS, MAX_SIZES, range } from '../src/particles/settings.js';
import { CONTENT } from '../src/scene/changes.js';
import {
  boolean,
  count,
  direction,
  keyword,
  type Kind,
  nonNegative,
  number,
  numberWhere,
  size2,
  size3,
  text,
  vector3,
} from '../src/values/kinds.js';
import { grid, shortList } from '../src/values/short-lists.js';
import { define, withAttributes } from './core/attributes.js';
import { colorList } from './core/color-lists.js';
import { image } from './core/image-kind.js';
import { D3Node } from './core/node.js';
import { EmitterController } from './particles/controller.js';

const amount = range('a number, 0 or more', 0);

const sizes = shortList(amount, MAX_SIZES, `up to ${MAX_SIZES} numbers, 0 or more, or ranges such as 1..3`);

/** Two numbers are x and z, as for a plane. */
const extent: Kind<Vec3> = {
  ...size3,
  expected: 'one, two or three numbers',
  read(value) {
    const flat = size2.read(value);
    return size3.read(value) ?? (flat && [flat[0], 0, flat[1]]);
  },
};

const spread = numberWhere('an angle, 0 or more', (angle) => angle >= 0, true);
const dirties = CONTENT;

const attributes = {
  preset: {
    kind: keyword('fire', 'smoke', 'sparks', 'snow', 'rain'),
    initial: null,
    dirties,
    doc: 'Gives the other attributes new defaults.',
  },
  rate: { kind: nonNegative, initial: 50, dirties, doc: 'Births a second.' },
  maxCount: { kind: count, initial: null, dirties, doc: 'The most that are alive at once. Default: as many as are born.' },
  lifetime: { kind: amount, initial: 2, dirties, doc: 'Seconds that each lives.' },
  emitter: { kind: keyword(...EMITTERS), initial: 'point', dirties, doc: 'The shape that they are born in. A disc lies flat.' },
  emitterSize: { kind: extent, initial: UNIT, dirties, doc: 'The box that the shape fills; two numbers are x and z.' },
  direction: { kind: direction, initial: [0, 1, 0] as Vec3, dirties, doc: 'The way that they set off.' },
  spread: { kind: spread, initial: 20, dirties, doc: 'The greatest angle from `direction`; 180 is every way.' },
  speed: { kind: range('a number', -Infinity), initial: 1, dirties, doc: 'Units a second, at birth.' },
  gravity: { kind: vector3, initial: ORIGIN, dirties, doc: 'Their acceleration, in units a second squared.' },
  drag: { kind: nonNegative, initial: 0, dirties, doc: 'Slows them: velocity falls as e^(−drag · t).' },
  turbulence: { kind: nonNegative, initial: 0, dirties, doc: 'How far eddies carry them from their path.' },
  spin: { kind: range('an angle', -Infinity, true), initial: 0, dirties, doc: 'Degrees a second, clockwise.' },
  sizes: { kind: sizes, initial: [0.1], dirties, doc: 'Their height, as even stops over a life.' },
  colors: { kind: colorList, initial: null, dirties, doc: 'Their colour, as even stops over a life. `color` tints them.' },
  src: { kind: image, initial: null, dirties, doc: 'Their image. Default: a soft dot.' },
  sheet: {
    kind: grid(128),
    initial: [1, 1] as Vec2,
    dirties,
    doc: 'The columns and rows of frames in the image, played once over a life.',
  },
  facing: {
    kind: keyword(...FACINGS, 'velocity'),
    initial: 'screen',
    dirties,
    doc: 'As for a billboard; `velocity` draws streaks.',
  },
  blend: { kind: keyword('normal', 'add'), initial: 'normal', dirties, doc: '`add` adds their light, and needs no sorting.' },
  softness: { kind: nonNegative, initial: 0, dirties, doc: 'The distance over which they fade into a surface behind them.' },
  occlude: {
    kind: keyword('pixel', 'anchor', 'none'),
    initial: 'pixel',
    dirties,
    doc: 'Surfaces hide each pixel by pixel, whole, or never.',
  },
  space: {
    kind: keyword('world', 'local'),
    initial: 'world',
    dirties,
    doc: 'They stay behind when the emitter moves, or go with it.',
  },
  seed: { kind: number, initial: null, dirties, doc: 'Makes its random choices the same every time.' },
  paused: { kind: boolean, initial: false, dirties, doc: 'Stops its clock.' },
  wgsl: { kind: text, initial: null, dirties, doc: 'WGSL that defines `spawn` or `update`, used instead of a child script.' },
};

/** An emitter of billboards that are simulated on the GPU. */
export class D3Particles extends withAttributes(D3Node, attributes) {
  /** @internal */
  readonly controller: EmitterController = new EmitterController(this);

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    if (name && bits & CONTENT) this.controller.written = undefined;
    super.invalidate(bits, name);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (bits & CONTENT) this.controller.commit();
  }

  /** @internal */
  override leave(): void {
    this.controller.leave();
    super.leave();
  }

  /** Gives birth to `count` particles at once, where the emitter is now. @public */
  burst(count: number): void {
    this.controller.addCommand('burst', count);
  }

  /** Moves its clock on, even while it is paused. @public */
  advance(seconds: number): void {
    this.controller.addCommand('advance', seconds);
  }
}

define('d3-particles', D3Particles);
