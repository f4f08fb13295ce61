// A glTF's clips. A channel moves a node, or, by KHR_animation_pointer, changes a number in the JSON of a material, a light or a node.
import type { GLTF } from '@gltf-transform/core';
import { messageOf } from '../../message.js';
import { writeProperty } from '../animate.js';
import type { Animatable, Channel, Clip, Keyframes, Pose } from '../types.js';
import type { Accessors } from './accessors.js';
import { COMPONENTS, item } from './check.js';

/** What a file's channels may point at. Each is undefined for what the scene does not use. */
export interface ClipTargets {
  /** From a node's index in the file to its index in `Model.nodes`. */
  node(index: number | undefined): number | undefined;
  /** By a pointer such as `/materials/3`. */
  animatable(pointer: string): Animatable | undefined;
}

const PATH_SIZES = new Map(Object.entries({ translation: 3, rotation: 4, scale: 3, weights: 1 }));
const POSE_POINTER = /^\/nodes\/(\d+)\/(translation|rotation|scale|weights)(?:(?<=weights)\/(\d{1,3}))?$/;
const PROPERTY_POINTER =
  /^(\/materials\/\d+|\/extensions\/KHR_lights_punctual\/lights\/\d+|\/nodes\/\d+\/extensions\/KHR_node_visibility)\/(.+)$/;
/** Numbers that name something, and so cannot be animated. */
const REFERENCES = ['index', 'texCoord'];

export async function readClip(
  animation: GLTF.IAnimation,
  accessors: Accessors,
  targets: ClipTargets,
  report: (problem: string) => void,
): Promise<Omit<Clip, 'name'>> {
  const clip: Omit<Clip, 'name'> = { duration: 0, channels: [], properties: [] };
  for (const { target, sampler } of animation.channels ?? []) {
    const pointer = (target.extensions?.KHR_animation_pointer as { pointer?: string } | undefined)?.pointer ?? '';
    const [, pointedNode, path = target.path, weight] = POSE_POINTER.exec(pointer) ?? [];
    const node = PATH_SIZES.has(path) ? targets.node(pointedNode ? +pointedNode : target.node) : undefined;
    const [, owner, rest] = PROPERTY_POINTER.exec(pointer) ?? [];
    const subject = owner ? targets.animatable(owner) : undefined;
    if (node === undefined && !subject) continue;

    const { input, output, interpolation = 'LINEAR' } = item(animation.samplers, sampler, 'sampler');
    const { count } = accessors.at(input);
    const size = PATH_SIZES.get(path) ?? COMPONENTS[accessors.at(output).type];
    const values = count && (await accessors.floats(output, size, count * (interpolation === 'CUBICSPLINE' ? 3 : 1)));
    if (!values) continue;
    const keyframes: Keyframes = { interpolation, times: await accessors.floats(input, 1)!, values };
    clip.duration = Math.max(clip.duration, keyframes.times.at(-1)!);
    if (node !== undefined) {
      const channel: Channel = { ...keyframes, node, path: path as keyof Pose };
      clip.channels.push(weight ? { ...channel, first: +weight } : channel);
      continue;
    }
    try {
      const keys = rest.split('/');
      checkProperty(subject!, keys, [...values.subarray(0, size)]);
      clip.properties.push({ ...keyframes, subject: subject!, keys });
    } catch (error) {
      report(`the animation of ${pointer} is left out: ${messageOf(error)}`);
    }
  }
  return clip;
}

/** Tries a value now, so that no frame can fail on it. */
function checkProperty(subject: Animatable, keys: string[], value: number[]): void {
  if (REFERENCES.includes(keys.at(-1)!)) throw new Error('it is an index');
  const copy = structuredClone(subject.json);
  writeProperty(copy, keys, value);
  subject.read(copy);
}
