// An emitter as a row's content: its settings, its clock, and its bounds.
import { AFFINE, normalized, RADIANS } from '../math/affine.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { clamp, dot } from '../math/vectors.js';
import type { Content } from '../scene/content.js';
import type { Picture } from '../scene/picture.js';
import { formatCount } from '../values/kinds.js';
import { MAX_PARTICLES, type Command, type Range, type Settings } from './settings.js';
import type { Emission, Timeline } from './timeline.js';

const MAX_SORTED = 2 ** 18;
const PATH_SAMPLES = 16;
/** Seconds. A fall of many minutes would make the scene so large that nothing else could be framed. */
export const MAX_PATH_SECONDS = 20;

export const lowOf = (range: Range): number => (typeof range === 'number' ? range : +range.slice(0, range.indexOf('..')));
export const highOf = (range: Range): number => (typeof range === 'number' ? range : +range.slice(range.indexOf('..') + 2));

const limitOf = ({ blend }: Settings): number => (blend === 'add' ? MAX_PARTICLES : MAX_SORTED);

export function checkCount(settings: Settings, count: number, cause: string): void {
  if (count <= limitOf(settings)) return;
  const sorted = count > MAX_PARTICLES ? '' : `${formatCount(MAX_SORTED)} sorted particles, or with blend="add" `;
  throw new RangeError(`${cause} asks for ${formatCount(count)}; the limit is ${sorted}${formatCount(MAX_PARTICLES)} particles`);
}

export const emissionOf = (settings: Settings): Emission => ({
  rate: settings.rate,
  life: highOf(settings.lifetime),
  maxCount: Math.min(settings.maxCount ?? Infinity, limitOf(settings)),
});

/** How far from its birthplace a particle can get along a line, given the parts of its speed and of gravity along that. */
function travel({ sizes, lifetime, drag, turbulence }: Settings, speed: number, fall: number): number {
  const life = highOf(lifetime);
  const highs = sizes.map(highOf);
  let most = 0;
  for (let sample = 0; sample <= PATH_SAMPLES; sample++) {
    const time = (Math.min(life, MAX_PATH_SECONDS) * sample) / PATH_SAMPLES;
    const coast = drag > 1e-6 ? -Math.expm1(-drag * time) / drag : time;
    const drop = drag > 1e-6 ? (time - coast) / drag : (time * time) / 2;
    const stop = Math.min(time / life || 0, 1) * (sizes.length - 1);
    const size = Math.max(highs[Math.floor(stop)], highs[Math.ceil(stop)]);
    most = Math.max(most, speed * coast + fall * drop + size / 2 - (turbulence && turbulence * Math.expm1(-time)) / 2);
  }
  return most;
}

/** The greatest `direction · point` that particles get to, for a unit direction. `fall` is gravity's part along it. */
function reachAlong(settings: Settings, direction: Vec3, fall: number): number {
  const { emitter, emitterSize, spread } = settings;
  const [x, y, z] = direction.map((part, axis) => Math.abs(part * emitterSize[axis]) / 2);
  const start = { point: 0, box: x + y + z, sphere: Math.hypot(x, y, z), disc: Math.hypot(x, z) }[emitter];
  const off = Math.acos(clamp(dot(direction, normalized(settings.direction)), -1, 1));
  const along = (speed: number): number =>
    Math.abs(speed) * Math.cos(Math.max((speed < 0 ? Math.PI - off : off) - spread * RADIANS, 0));
  return start + travel(settings, Math.max(along(lowOf(settings.speed)), along(highOf(settings.speed))), fall);
}

/** The settings that depend on CSS or on a loaded image. */
export interface Appearance {
  readonly colors: Uint32Array;
  readonly picture: Picture | null;
  /** From 0, covering what is behind, to 1, only adding to it. */
  readonly glow: number;
}

export class Emitter implements Content {
  readonly kind = 'particles';
  readonly ownColorOnly = true;
  /** The first renderer to draw it starts this, and any later one goes on with it. */
  timeline?: Timeline;
  readonly commands: Command[] = [];
  readonly ownSeed = Math.floor(Math.random() * 2 ** 32);
  bounds: Bounds | null = null;
  defaultColor?: number;
  settings!: Settings;
  appearance!: Appearance;
  /** The page's WGSL, known to compile; empty for the built-in motion. */
  source = '';
  /** Its WGSL is compiling, so the clock and the commands wait. */
  waiting = false;
  /** The world transforms of its store, and its row there. */
  store!: { readonly world: Float64Array };
  row = 0;

  constructor(readonly settingsOf: (written: object) => Settings) {}

  configure(settings: Settings): void {
    const { rate, life } = emissionOf(settings);
    if (settings.maxCount === null) checkCount(settings, Math.ceil(rate * life - 1e-6), 'rate times lifetime');
    else checkCount(settings, settings.maxCount, 'max-count');
    this.settings = settings;
    // A cube, since a parent may turn it against gravity at any time. `reach` is the tight measure.
    const { speed, gravity, emitterSize } = settings;
    const fastest = Math.max(-lowOf(speed), highOf(speed));
    const half = travel(settings, fastest, Math.sqrt(dot(gravity, gravity))) + Math.sqrt(dot(emitterSize, emitterSize)) / 2;
    this.bounds = { min: [-half, -half, -half], max: [half, half, half] };
  }

  reach(x: number, y: number, z: number): number {
    const { settings } = this;
    const length = Math.hypot(x, y, z);
    if (!length) return 0;
    const direction = normalized([x, y, z]);
    const { store, row } = this;
    const alongAxis = (axis: number): number => {
      const own = [...store.world.subarray(row * AFFINE + axis * 3, row * AFFINE + axis * 3 + 3)] as unknown as Vec3;
      return dot(own, settings.gravity) / (Math.hypot(...own) || 1);
    };
    const gravity: Vec3 = settings.space === 'local' ? settings.gravity : [alongAxis(0), alongAxis(1), alongAxis(2)];
    return length * reachAlong(settings, direction, dot(direction, gravity));
  }
}
