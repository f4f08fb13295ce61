import { memoize } from '../gpu/memoize.js';
import { FACINGS } from '../src/labels/facing.js';
import { checkCount, emissionOf, Emitter } from '../src/particles/emitter.js';
import type { Command, Settings } from '../src/particles/settings.js';
import { DEFAULT_SETTINGS, EMITTERS, extent, nonNegativeRange, range, sizes, spread } from '../src/particles/settings.js';
import { CONTENT } from '../src/scene/changes.js';
import { WHITE } from '../src/values/color.js';
import { boolean, count, direction, grid, keyword, nonNegative, number, text, vector3 } from '../src/values/kinds.js';
import { quote, reportError } from './core/announce.js';
import { declarationsOf, define, withAttributes, withDefaults } from './core/attributes.js';
import { colorList, colorsOf } from './core/color-lists.js';
import { currentColorOf } from './core/colors.js';
import { image, pictureOf } from './core/images.js';
import { imageCode, shaderCode } from './core/late-features.js';
import { D3Node } from './core/node.js';
import { Observers } from './core/observers.js';
import { closestNode } from './core/placement.js';
import { wgslOf } from './core/wgsl.js';
import { PRESETS } from './particles/presets.js';

const facing = keyword(...FACINGS, 'velocity');

const attributes = {
  preset: { kind: keyword('fire', 'smoke', 'sparks', 'snow', 'rain'), doc: 'Gives the other attributes new defaults.' },
  rate: { kind: nonNegative, doc: 'Births a second.' },
  maxCount: { kind: count, doc: 'The most that are alive at once. Default: as many as are born.' },
  lifetime: { kind: nonNegativeRange, doc: 'Seconds that each lives.' },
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

/** Gives what a page has written the defaults of its preset, as its prototype. A subclass may have `defaults` of its own. */
const resolverOf = memoize((defaults: object) => {
  const presets = new Map(Object.entries(PRESETS).map(([name, { values }]) => [name, { ...defaults, ...values }]));
  return (written: { preset?: string }): Settings => Object.setPrototypeOf(written, presets.get(written.preset!) ?? defaults);
});

const ALL_WHITE = Uint32Array.of(WHITE);

const observers = new Observers({ childList: true, characterData: true, subtree: true }, (records) => {
  for (const { target } of records) {
    const node = closestNode(target);
    if (node instanceof D3Particles) node.childrenChanged();
  }
});

/** An emitter of billboards that are simulated on the GPU. */
export class D3Particles extends withAttributes(D3Node, withDefaults(attributes, DEFAULT_SETTINGS)) {
  readonly #emitter = new Emitter(resolverOf(declarationsOf(this).defaults));
  /** A copy of the values that the page has set, which commands keep. */
  #written?: object;
  /** The page's WGSL as last read, which the emitter gets once it has compiled. */
  #source = '';
  #compiling = false;

  /** Gives birth to `count` particles at once, where the emitter is now. @public */
  burst(count: number): void {
    this.#addCommand('burst', count);
  }

  /** Moves its clock on, even while it is paused. @public */
  advance(seconds: number): void {
    this.#addCommand('advance', seconds);
  }

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    if (name && bits & CONTENT) this.#written = undefined;
    super.invalidate(bits, name);
  }

  /** @internal */
  childrenChanged(): void {
    if (wgslOf(this) !== this.#source) this.invalidate(CONTENT);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (!(bits & CONTENT)) return;
    observers.observe(this);
    const emitter = this.#emitter;
    const values = this.parsed;
    const preset = values.preset ? PRESETS[values.preset] : undefined;
    // So the properties read what the preset gives.
    emitter.settingsOf(values);
    const source = wgslOf(this);
    const code = shaderCode.use(this);
    if (code) this.#compile(source);
    emitter.configure(emitter.settingsOf(this.#snapshot()));
    const colors = colorsOf(this, 'colors');
    const picture = pictureOf(this, 'src') ?? (code && preset?.shape && !values.src ? code.pictureOfShape(preset.shape) : null);
    const glow = values.blend === 'add' ? 1 : this.isSet('blend') ? 0 : (preset?.glow ?? 0);
    emitter.appearance = { colors: colors?.length ? colors : ALL_WHITE, picture, glow };
    emitter.defaultColor = colors?.length || picture || source ? WHITE : currentColorOf(this);
    emitter.waiting = this.#compiling;
    emitter.store = this.sceneHost!.store;
    emitter.row = this.storeRow;
    const loading = !picture && (this.leases?.src?.resource.loading || (values.src && imageCode.loading));
    const neverCompiled = source && !emitter.source;
    this.show(loading || neverCompiled ? undefined : emitter);
  }

  #snapshot(): object {
    return (this.#written ??= { ...this.parsed });
  }

  #addCommand(method: 'burst' | 'advance', input: unknown): void {
    const { commands, settingsOf } = this.#emitter;
    const amount = nonNegative.read(input);
    if (amount === undefined) return reportError(this, `${method}(${quote(input)}): expected ${nonNegative.expected}`);
    const [count, seconds] = method === 'burst' ? [Math.round(amount), 0] : [0, amount];
    // The flush may find that it has left its scene.
    const world = this.sceneHost?.flush() && this.sceneHost ? this.worldAffine : undefined;
    const [written, time, last] = [this.#snapshot(), performance.now(), commands.at(-1)];
    const settings = settingsOf(written);
    try {
      checkCount(settings, Math.min(count, settings.maxCount ?? count), 'burst');
    } catch (error) {
      return reportError(this, error);
    }
    // Commands must not pile up while the scene is out of sight, so steps of time are merged and finished bursts dropped.
    const merges =
      !count && last?.count === 0 && last.written === written && world?.every((part, at) => part === last.world?.[at]);
    commands.push({ count, seconds: seconds + (merges ? commands.pop()!.seconds : 0), written, world, time });
    const isOver = ({ count, written, time: start }: Command): boolean =>
      count > 0 && !settingsOf(written).paused && time - start > Math.max(emissionOf(settingsOf(written)).life, 1) * 1000;
    while (isOver(commands[0])) commands.shift();
    this.requestFrame();
  }

  /** WGSL with an error in it leaves the last good version running. */
  #compile(source: string): void {
    if (source === this.#source) return;
    this.#source = source;
    this.#compiling = !!source;
    if (!source) return void (this.#emitter.source = '');
    const checked = (error: string | undefined): void => {
      if (source !== this.#source || !this.#compiling) return;
      if (error) reportError(this, error);
      else this.#emitter.source = source;
      this.#compiling = false;
      this.invalidate(CONTENT);
    };
    this.sceneHost!.track(shaderCode.module!.checkParticles(source).then(checked));
  }
}

define('d3-particles', D3Particles);
