import { FACINGS } from '../src/labels/facing.js';
import { amount, DEFAULT_SETTINGS, EMITTERS, extent, range, sizes, spread } from '../src/particles/settings.js';
import { CONTENT } from '../src/scene/changes.js';
import { boolean, count, direction, grid, keyword, nonNegative, number, text, vector3 } from '../src/values/kinds.js';
import { define, withAttributes, withDefaults } from './core/attributes.js';
import { colorList } from './core/color-lists.js';
import { image } from './core/images.js';
import { D3Node } from './core/node.js';
import { EmitterController } from './particles/controller.js';

const facing = keyword(...FACINGS, 'velocity');

const attributes = {
  preset: { kind: keyword('fire', 'smoke', 'sparks', 'snow', 'rain'), doc: 'Gives the other attributes new defaults.' },
  rate: { kind: nonNegative, doc: 'Births a second.' },
  maxCount: { kind: count, doc: 'The most that are alive at once. Default: as many as are born.' },
  lifetime: { kind: amount, doc: 'Seconds that each lives.' },
  emitter: { kind: keyword(...EMITTERS), doc: 'The shape that they are born in. A disc lies flat.' },
  emitterSize: { kind: extent, doc: 'The box that the shape fills; two numbers are x and z.' },
  direction: { kind: direction, doc: 'The way that they set off.' },
  spread: { kind: spread, doc: 'The greatest angle from `direction`; 180 is every way.' },
  speed: { kind: range('a number', -Infinity), doc: 'Units a second, at birth.' },
  gravity: { kind: vector3, doc: 'Their acceleration, in units a second squared.' },
  drag: { kind: nonNegative, doc: 'Slows them: velocity falls as e^(−drag · t).' },
  turbulence: { kind: nonNegative, doc: 'How far eddies carry them from their path.' },
  spin: { kind: range('an angle', -Infinity, true), doc: 'Degrees a second, clockwise.' },
  sizes: { kind: sizes, doc: 'Their height, as even stops over a life.' },
  colors: { kind: colorList, doc: 'Their colour, as even stops over a life. `color` tints them.' },
  src: { kind: image, doc: 'Their image. Default: a soft dot.' },
  sheet: { kind: grid(128), doc: 'The columns and rows of frames in the image, played once over a life.' },
  facing: { kind: facing, doc: 'As for a billboard; `velocity` draws streaks.' },
  blend: { kind: keyword('normal', 'add'), doc: '`add` adds their light, and needs no sorting.' },
  softness: { kind: nonNegative, doc: 'The distance over which they fade into a surface behind them.' },
  occlude: { kind: keyword('pixel', 'anchor', 'none'), doc: 'Surfaces hide each pixel by pixel, whole, or never.' },
  space: { kind: keyword('world', 'local'), doc: 'They stay behind when the emitter moves, or go with it.' },
  seed: { kind: number, doc: 'Makes its random choices the same every time.' },
  paused: { kind: boolean, doc: 'Stops its clock.' },
  wgsl: { kind: text, doc: 'WGSL that defines `spawn` or `update`, used instead of a child script.' },
};

/** An emitter of billboards that are simulated on the GPU. */
export class D3Particles extends withAttributes(D3Node, withDefaults(attributes, DEFAULT_SETTINGS)) {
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
