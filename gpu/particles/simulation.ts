// One emitter on one renderer: turns what its timeline says into parameters and jobs.
import { AFFINE, IDENTITY, RADIANS } from '../../src/math/affine.js';
import { pooledArray } from '../../src/math/arrays.js';
import { boxInPlanes } from '../../src/math/boxes.js';
import type { Vec3 } from '../../src/math/types.js';
import { type Appearance, emissionOf, type Emitter, highOf, lowOf, MAX_PATH_SECONDS } from '../../src/particles/emitter.js';
import { EMITTERS, type Range, type Settings } from '../../src/particles/settings.js';
import { type Emission, Timeline } from '../../src/particles/timeline.js';
import { greatestScale } from '../../src/scene/measure.js';
import type { StagedBuffer } from '../memory/staged-buffer.js';
import { RingBuffer } from './arena.js';
import type { Kernel } from './kernel.js';
import { JOB, MAX_COLORS, PARAMS } from './layout.js';

/** Frames further apart than this were held up, as in a hidden tab, and count as one short step. */
const LONGEST_FRAME = 0.5;
const SHORT_STEP = 1 / 30;
/** Streaks and wide images pass the bounds of their centres. */
const SPILL = 1.5;
const TURN = 2 * Math.PI;

const point = new Float64Array(6);

const scaleOf = (world: Float64Array): number => Math.max(greatestScale(world), 1e-9);
const endsOf = (range: Range): number[] => [lowOf(range), highOf(range)];

export class Simulation {
  readonly timeline: Timeline;
  readonly ring: RingBuffer;
  /** Its row's transform now. */
  readonly world = pooledArray(Float64Array, AFFINE);
  kernel!: Kernel;
  emission!: Emission;
  /** Its sprites are out of date. */
  stale = true;
  #settings?: Settings;
  #appearance?: Appearance;
  /** The transform and the time that the stored particles were last brought to. */
  readonly #lastWorld = pooledArray(Float64Array, AFFINE);
  #lastTime = NaN;
  /** Where the turbulence is measured from. */
  #swirlOrigin!: Vec3;
  /** The time of the last frame in which it ran. */
  #clock?: number;
  /** It asked for no frame after its last one, and so has all the time since to make up. */
  #resting = false;
  /** Until this time on its timeline, there may be particles from another place or of other settings. */
  #unboundedUntil = 0;

  constructor(
    readonly emitter: Emitter,
    readonly params: StagedBuffer,
    readonly paramsIndex: number,
  ) {
    this.timeline = emitter.timeline ??= new Timeline();
    this.ring = new RingBuffer(this.timeline);
  }

  get running(): boolean {
    const { waiting, settings } = this.emitter;
    if (waiting || settings.paused) return false;
    return this.timeline.live > 0 || (settings.rate > 0 && this.emission.maxCount * this.emission.life > 0);
  }

  /** It has moved or changed, so that its bounds no longer hold the live particles. */
  invalidateBounds(): void {
    const { commands } = this.emitter;
    this.#resting = false;
    this.#unboundedUntil = this.timeline.live || commands.length ? NaN : 0;
  }

  /** Call it once a frame. It needs no other frame while nothing of it can be between the view's planes. */
  wantsFrame(planes: Float64Array, eye: Vec3): boolean {
    const { world, emission } = this;
    const { timeline } = this;
    const { source, bounds } = this.emitter;
    if (!this.running) return false;
    if (Number.isNaN(this.#unboundedUntil)) {
      this.#unboundedUntil = timeline.time + timeline.runs.reduce((longest, { life }) => Math.max(longest, life), 0);
    }
    const bounded = !source && emission.life <= MAX_PATH_SECONDS && timeline.time >= this.#unboundedUntil;
    for (let axis = 0; axis < 3; axis++) point[axis] = point[axis + 3] = world[9 + axis];
    this.#resting = bounded && !boxInPlanes(point, 0, planes, eye, bounds!.max[0] * scaleOf(world) * SPILL);
    return !this.#resting;
  }

  /** Spawns every live particle again, and brings it to its age. */
  respawn(): void {
    const { timeline } = this;
    timeline.fresh = timeline.live;
    this.#lastTime = NaN;
    this.stale = true;
  }

  /** Carries out the commands that share one set of settings and, if they were the last, this frame's time. True if more remain. */
  step(time: number): boolean {
    const { emitter, timeline } = this;
    const { commands } = emitter;
    const next = emitter.waiting ? undefined : commands[0];
    const settings = next ? emitter.settingsOf(next.written) : emitter.settings;
    if (settings !== this.#settings || emitter.appearance !== this.#appearance) this.#adopt(settings);
    if (next) {
      this.invalidateBounds();
      let done = 0;
      for (; commands[done]?.written === next.written; done++) {
        const { count, seconds, world } = commands[done];
        if (count) timeline.burst(count, this.emission, world);
        else timeline.pass(seconds, this.emission, world);
      }
      commands.splice(0, done);
      this.stale = true;
      if (commands.length || settings !== emitter.settings) return true;
    }
    const gap = this.running ? Math.max(time - (this.#clock ?? time), 0) : 0;
    const seconds = this.#resting ? Math.min(gap, MAX_PATH_SECONDS) : gap > LONGEST_FRAME ? SHORT_STEP : gap;
    if (gap || this.stale) timeline.pass(seconds, this.emission);
    this.#clock = this.running ? Math.max(time, this.#clock ?? time) : undefined;
    this.stale ||= gap > 0;
    return false;
  }

  #adopt(settings: Settings): void {
    const { emitter } = this;
    if (settings.space !== this.#settings?.space) this.respawn();
    this.#settings = settings;
    this.emission = emissionOf(settings);
    this.stale = true;
    const { colors, picture } = (this.#appearance = emitter.appearance);
    const { sizes, sheet, emitterSize, direction, gravity, drag, turbulence } = settings;
    const start = this.paramsIndex * PARAMS.words;
    // A longer list of colours is a scale, which loses nothing visible when sampled.
    const lastColor = Math.min(colors.length, MAX_COLORS) - 1;
    const seed = settings.seed ?? emitter.ownSeed;
    PARAMS.write(this.params, start, {
      emitterSize,
      direction,
      gravity,
      drag,
      turbulence,
      lastColor,
      lastSize: sizes.length - 1,
    });
    PARAMS.write(this.params, start, {
      lifetime: endsOf(settings.lifetime),
      speed: endsOf(settings.speed),
      spin: endsOf(settings.spin),
      cap: 1 - Math.cos(Math.min(settings.spread, 180) * RADIANS),
      aspect: picture ? (picture.width * sheet[1]) / (picture.height * sheet[0]) : 1,
      shape: EMITTERS.indexOf(settings.emitter),
      frames: sheet[0] * sheet[1],
      streaks: +(settings.facing === 'velocity'),
      // Fractions count, so that `seed = Math.random()` works.
      seed: seed ^ ((seed % 1) * 2 ** 32),
    });
    sizes.forEach((size, stop) => this.params.f32.set(endsOf(size), start + PARAMS.at.sizes + stop * 4));
    for (let stop = 0; stop <= lastColor; stop++)
      this.params.u32[start + PARAMS.at.colors + stop] = colors[Math.round((stop * (colors.length - 1)) / (lastColor || 1))];
  }

  /** One job moves the particles that the GPU has, and one for each run makes the new ones. */
  addJobs(): void {
    const { timeline } = this;
    const { world } = this;
    const { jobs } = this.kernel;
    const lastWorld = this.#lastWorld;
    const { time, live, fresh, runs } = timeline;
    const { at: field } = JOB;
    if (Number.isNaN(this.#lastTime)) {
      lastWorld.set(world);
      this.#swirlOrigin = [world[9], world[10], world[11]];
    }
    const elapsed = time - this.#lastTime || 0;
    const scale = live && scaleOf(world);
    const inWorld = this.#settings!.space === 'world';
    const offsetOf = (from: Float64Array, axis: number): number => (inWorld ? (from[9 + axis] - world[9 + axis]) / scale : 0);

    if (live > fresh) {
      const at = this.#addJob(0, live - fresh, scale);
      const { f32 } = jobs;
      for (let axis = 0; axis < 3; axis++) f32[at + field.origin + axis] = offsetOf(lastWorld, axis);
      f32[at + field.seconds] = elapsed;
      f32[at + field.interval] = 0;
      f32[at + field.rescale] = inWorld ? scaleOf(lastWorld) / scale : 1;
    }
    for (let index = runs.length - 1, left = fresh; left > 0; index--) {
      const run = runs[index];
      const count = Math.min(run.count, left);
      const age = time - run.born - (run.count - count) * run.interval;
      left -= count;
      const at = this.#addJob(live - fresh + left, count, scale);
      const { f32, u32 } = jobs;
      const birth = run.world ?? world;
      for (let axis = 0; axis < 3; axis++) {
        // Births are spread along the way that the emitter has come since the last frame.
        const perSecond = run.world || !elapsed ? 0 : offsetOf(lastWorld, axis) / elapsed;
        f32[at + field.origin + axis] = offsetOf(birth, axis) + perSecond * age;
        f32[at + field.stride + axis] = -perSecond * run.interval;
      }
      this.#writeAxes(at + field.birthX, inWorld ? birth : IDENTITY, inWorld ? 1 / scale : 1);
      f32[at + field.seconds] = age;
      f32[at + field.interval] = run.interval;
      f32[at + field.rescale] = 0;
      u32[at + field.id] = run.id + run.count - count;
    }
    timeline.fresh = 0;
    lastWorld.set(world);
    this.#lastTime = time;
    this.stale = false;
  }

  /** Writes what all of its jobs have in common. `index` counts from the oldest particle. */
  #addJob(index: number, count: number, scale: number): number {
    const { ring, world, kernel } = this;
    const { turbulence, space } = this.#settings!;
    const { time } = this.timeline;
    const { at: field } = JOB;
    const at = kernel.addJob(count);
    const { f32, u32 } = kernel.jobs;
    const inWorld = space === 'world';
    u32[at + field.paramsIndex] = this.paramsIndex;
    u32[at + field.base] = ring.base;
    u32[at + field.capacity] = ring.capacity;
    u32[at + field.slot] = ring.slotOf(index);
    u32[at + field.index] = index;
    f32[at + field.scale] = scale;
    f32[at + field.time] = time;
    f32[at + field.swirlPhase + 3] = time % (10 * TURN);
    for (let axis = 0; axis < 3; axis++) {
      f32[at + field.position + axis] = world[9 + axis];
      f32[at + field.swirlPhase + axis] =
        inWorld && turbulence ? ((world[9 + axis] - this.#swirlOrigin[axis]) / scale / turbulence) % TURN : 0;
    }
    this.#writeAxes(at + field.drawX, inWorld ? IDENTITY : world, inWorld ? scale : 1);
    return at;
  }

  #writeAxes(at: number, affine: ArrayLike<number>, factor: number): void {
    const { f32 } = this.kernel.jobs;
    for (let part = 0; part < 9; part++) f32[at + part + Math.floor(part / 3)] = affine[part] * factor;
  }
}
