// Samples an animation channel, as in appendix C of the glTF specification.
import { quat } from 'gl-matrix';
import { cached } from '../math/arrays.js';
import type { Asset } from './asset.js';
import type { Channel, Clip, Keyframes, Pose } from './types.js';

export type LivePose = Record<keyof Pose, number[]>;

export interface BoundClip {
  readonly clip: Clip;
  /** By node; and by channel, the list that it writes. */
  readonly moved: Map<number, LivePose>;
  readonly targets: number[][];
}

export function bindClip(clip: Clip, { nodes }: Asset): BoundClip {
  const moved = new Map<number, LivePose>();
  const copyOf = ({ translation, rotation, scale, weights }: Pose): LivePose => ({
    translation: [...translation],
    rotation: [...rotation],
    scale: [...scale],
    weights: [...weights],
  });
  return { clip, moved, targets: clip.channels.map(({ node, path }) => cached(moved, node, () => copyOf(nodes[node]))[path]) };
}

/** Sets a number, or a list of them, in JSON. The object that holds it must be there. */
export function writeProperty(json: object, keys: readonly string[], value: readonly number[]): void {
  const last = keys.at(-1)!;
  let holder = json as Record<string, unknown>;
  for (const key of keys.slice(0, -1)) {
    if (!Object.hasOwn(holder, key) || !(holder[key] instanceof Object)) throw new Error(`there is no ${key}`);
    holder = holder[key] as typeof holder;
  }
  if (last in holder && !Object.hasOwn(holder, last)) throw new Error(`there is no ${last}`);
  holder[last] = value.length > 1 ? [...value] : value[0];
}

let lastKey = 0;

/** The last key at or before `time`, or the first. */
function keyAt(times: Float32Array, time: number): number {
  // A clip's channels mostly have their keys at the same times.
  if (times[lastKey] <= time && time < times[lastKey + 1]) return lastKey;
  let low = 0;
  let high = times.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return (lastKey = low);
}

const from = new Float64Array(4);
const to = new Float64Array(4);

/** Writes the channel's value at `time` seconds into `out`. Before the first key and after the last, the value holds. */
export function sample(channel: Keyframes & Partial<Channel>, time: number, out: number[]): void {
  const { path, first = 0, interpolation, times, values } = channel;
  const cubic = interpolation === 'CUBICSPLINE';
  // A cubic key is a tangent in, a value and a tangent out.
  const stride = Math.floor(values.length / times.length);
  const size = cubic ? Math.floor(stride / 3) : stride;
  const key = keyAt(times, time);
  const next = Math.min(key + 1, times.length - 1);
  const span = times[next] - times[key];
  const t = span > 0 && interpolation !== 'STEP' ? Math.max(0, (time - times[key]) / span) : 0;
  const a = key * stride + (cubic ? size : 0);
  const b = next * stride + (cubic ? size : 0);

  if (path === 'rotation' && !cubic) {
    for (let i = 0; i < 4; i++) {
      from[i] = values[a + i];
      to[i] = values[b + i];
    }
    quat.slerp(out as quat, from, to, t);
  } else {
    const ease = cubic ? t * t * (3 - 2 * t) : t;
    for (let i = 0; i < size; i++) {
      out[first + i] = values[a + i] * (1 - ease) + values[b + i] * ease;
      if (cubic) out[first + i] += span * t * (t - 1) * ((t - 1) * values[a + size + i] + t * values[b - size + i]);
    }
  }
  if (path === 'rotation' && cubic) quat.normalize(out as quat, out as quat);
}
