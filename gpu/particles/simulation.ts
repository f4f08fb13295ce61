// One emitter on one renderer: turns what its timeline says into parameters and jobs.
import { AFFINE, IDENTITY, RADIANS } from '../../src/math/affine.js';
import { pooledArray } from '../../src/math/arrays.js';
import { boxInPlanes } from '../../src/math/boxes.js';
import type { Vec3 } from '../../src/math/types.js';
import { type Appearance, emissionOf, type Emitter, highOf, lowOf, MAX_PATH_SECONDS } from '../../src/particles/emitter.js';
import { EMITTERS, type Range, type Settings } from '../../src/particles/settings.js';
import type { Emission } from '../../src/particles/timeline.js';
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

function writeRange(out: Float32Array, at: number, range: Range): void {
  out[at] = lowOf(range);
  out[at + 1] = highOf(range);
}

export class Simulation {
  readonly ring: RingBuffer;
  /** Its row's transform now. */
  readonly world = pooledArray(Float64Array, AFFINE);
  kernel!: Kernel;
  flow!: Emission;
  /** Its sprites are out of date. */
  stale = true;
  #settings?: Settings;
  #look?: Appearance;
  /** The transform and the time that the stored particles were last brought to. */
  readonly #was = pooledArray(Float64Array, AFFINE);
  #wasAt = NaN;
  /** Where the turbulence is measured from. */
  #home!: Vec3;
  /** The time of the last frame in which it ran. */
  #clock?: number;
  /** It asked for no frame after its last one, and so has all the time since to make up. */
  #resting = false;
  /** Until this time on its timeline, there may be particles from another place or of other settings. */
  #straysUntil = 0;
  readonly #params: StagedBuffer;

  constructor(
    readonly emitter: Emitter,
    params: StagedBuffer,
    readonly paramsIndex: number,
  ) {
    this.#params = params;
    this.ring = new RingBuffer(emitter.timeline);
  }

  get running(): boolean {
    const { waiting, settings, timeline } = this.emitter;
    return !waiting && !settings.paused && (timeline.live > 0 || (settings.rate > 0 && this.flow.maxCount * this.flow.life > 0));
  }

  /** It has moved or changed, so that its bounds no longer hold those who are alive. */
  unsettle(): void {
    const { timeline, commands: orders } = this.emitter;
    this.#resting = false;
    this.#straysUntil = timeline.live || orders.length ? NaN : 0;
  }

  /** Call it once a frame. It needs no other frame while nothing of it can be between the view's planes. */
  wantsFrame(planes: Float64Array, eye: Vec3): boolean {
    const {
      emitter: { timeline, source, bounds },
      world,
      flow,
    } = this;
    if (!this.running) return false;
    if (Number.isNaN(this.#straysUntil)) {
      this.#straysUntil = timeline.time + timeline.runs.reduce((longest, { life }) => Math.max(longest, life), 0);
    }
    const bounded = !source && flow.life <= MAX_PATH_SECONDS && timeline.time >= this.#straysUntil;
    for (let axis = 0; axis < 3; axis++) point[axis] = point[axis + 3] = world[9 + axis];
    this.#resting = bounded && !boxInPlanes(point, 0, planes, eye, bounds!.max[0] * scaleOf(world) * SPILL);
    return !this.#resting;
  }

  /** Has all who are alive born again, and brought to their age. */
  respawn(): void {
    const { timeline } = this.emitter;
    timeline.fresh = timeline.live;
    this.#wasAt = NaN;
    this.stale = true;
  }

  /** Carries out the orders that share one set of settings and, if they were the last, this frame's time. True if more remain. */
  step(time: number): boolean {
    const { emitter } = this;
    const { commands: orders, timeline } = emitter;
    const next = emitter.waiting ? undefined : orders[0];
    const settings = next ? emitter.settingsOf(next.written) : emitter.settings;
    if (settings !== this.#settings || emitter.appearance !== this.#look) this.#adopt(settings);
    if (next) {
      this.unsettle();
      let done = 0;
      for (; orders[done]?.written === next.written; done++) {
        const { count, seconds, world } = orders[done];
        if (count) timeline.burst(count, this.flow, world);
        else timeline.pass(seconds, this.flow, world);
      }
      orders.splice(0, done);
      this.stale = true;
      if (orders.length || settings !== emitter.settings) return true;
    }
    const gap = this.running ? Math.max(time - (this.#clock ?? time), 0) : 0;
    const seconds = this.#resting ? Math.min(gap, MAX_PATH_SECONDS) : gap > LONGEST_FRAME ? SHORT_STEP : gap;
    if (gap || this.stale) timeline.pass(seconds, this.flow);
    this.#clock = this.running ? Math.max(time, this.#clock ?? time) : undefined;
    this.stale ||= gap > 0;
    return false;
  }

  #adopt(settings: Settings): void {
    const { emitter } = this;
    if (settings.space !== this.#settings?.space) this.respawn();
    this.#settings = settings;
    this.flow = emissionOf(settings);
    this.stale = true;
    const { colors, picture } = (this.#look = emitter.appearance);
    const { sizes, sheet, emitterSize, direction, gravity } = settings;
    const start = this.paramsIndex * PARAMS.words;
    this.#params.reserve(start + PARAMS.words);
    this.#params.touch(start, PARAMS.words);
    const { f32, u32 } = this.#params;
    const { at } = PARAMS;
    for (let axis = 0; axis < 3; axis++) {
      f32[start + at.emitterSize + axis] = emitterSize[axis];
      f32[start + at.direction + axis] = direction[axis];
      f32[start + at.gravity + axis] = gravity[axis];
    }
    writeRange(f32, start + at.lifetime, settings.lifetime);
    writeRange(f32, start + at.speed, settings.speed);
    writeRange(f32, start + at.spin, settings.spin);
    for (let stop = 0; stop < sizes.length; stop++) writeRange(f32, start + at.sizes + stop * 4, sizes[stop]);
    // A longer list of colours is a scale, which loses nothing visible when sampled.
    const last = (u32[start + at.lastColor] = Math.min(colors.length, MAX_COLORS) - 1);
    for (let stop = 0; stop <= last; stop++)
      u32[start + at.colors + stop] = colors[Math.round((stop * (colors.length - 1)) / (last || 1))];
    f32[start + at.cap] = 1 - Math.cos(Math.min(settings.spread, 180) * RADIANS);
    f32[start + at.drag] = settings.drag;
    f32[start + at.turbulence] = settings.turbulence;
    f32[start + at.aspect] = picture ? (picture.width * sheet[1]) / (picture.height * sheet[0]) : 1;
    u32[start + at.shape] = EMITTERS.indexOf(settings.emitter);
    u32[start + at.frames] = sheet[0] * sheet[1];
    u32[start + at.streaks] = +(settings.facing === 'velocity');
    u32[start + at.lastSize] = sizes.length - 1;
    // Fractions count, so that `seed = Math.random()` works.
    const seed = settings.seed ?? emitter.ownSeed;
    u32[start + at.seed] = seed ^ ((seed % 1) * 2 ** 32);
  }

  /** One job moves the particles that the GPU has, and one for each run makes the new ones. */
  addJobs(): void {
    const { timeline } = this.emitter;
    const {
      world,
      kernel: { jobs },
    } = this;
    const was = this.#was;
    const { time, live, fresh, runs } = timeline;
    const { at: field } = JOB;
    if (Number.isNaN(this.#wasAt)) {
      was.set(world);
      this.#home = [world[9], world[10], world[11]];
    }
    const elapsed = time - this.#wasAt || 0;
    const scale = live && scaleOf(world);
    const inWorld = this.#settings!.space === 'world';
    const offsetOf = (from: Float64Array, axis: number): number => (inWorld ? (from[9 + axis] - world[9 + axis]) / scale : 0);

    if (live > fresh) {
      const at = this.#addJob(0, live - fresh, scale);
      const { f32 } = jobs;
      for (let axis = 0; axis < 3; axis++) f32[at + field.origin + axis] = offsetOf(was, axis);
      f32[at + field.seconds] = elapsed;
      f32[at + field.interval] = 0;
      f32[at + field.rescale] = inWorld ? scaleOf(was) / scale : 1;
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
        const perSecond = run.world || !elapsed ? 0 : offsetOf(was, axis) / elapsed;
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
    was.set(world);
    this.#wasAt = time;
    this.stale = false;
  }

  /** Writes what all of its jobs have in common. `index` counts from the oldest particle. */
  #addJob(index: number, count: number, scale: number): number {
    const { ring, world, kernel } = this;
    const { turbulence, space } = this.#settings!;
    const { time } = this.emitter.timeline;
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
    f32[at + field.eddies + 3] = time % (10 * TURN);
    for (let axis = 0; axis < 3; axis++) {
      f32[at + field.position + axis] = world[9 + axis];
      f32[at + field.eddies + axis] =
        inWorld && turbulence ? ((world[9 + axis] - this.#home[axis]) / scale / turbulence) % TURN : 0;
    }
    this.#writeAxes(at + field.drawX, inWorld ? IDENTITY : world, inWorld ? scale : 1);
    return at;
  }

  #writeAxes(at: number, affine: ArrayLike<number>, factor: number): void {
    const { f32 } = this.kernel.jobs;
    for (let part = 0; part < 9; part++) f32[at + part + Math.floor(part / 3)] = affine[part] * factor;
  }
}
