// A glTF's nodes, skins and clips, straight from its JSON: there may be too many to copy to a worker and back.
import type { GLTF } from '@gltf-transform/core';
import { mat4 } from 'gl-matrix';
import { cached } from '../../math/arrays.js';
import type { Vec3, Vec4 } from '../../math/types.js';
import type { Slices } from '../../slices.js';
import type { Channel, Instances, Model, ModelNode, Primitive, Skin } from '../types.js';
import { instancingOf, item } from './check.js';
import type { Described, Wanted } from './describe.js';

const PATH_SIZES = new Map([
  ['translation', 3],
  ['rotation', 4],
  ['scale', 3],
  ['weights', 1],
]);

/** `describe` reads the meshes and lists that the nodes turn out to need. */
export async function readNodes(
  json: GLTF.IGLTF,
  slices: Slices,
  describe: (wanted: Wanted) => Promise<Described>,
): Promise<Omit<Model, 'images'>> {
  const lists: Wanted['lists'] = [];
  const takers: ((list: Float32Array) => void)[] = [];
  const want = (accessor: number | undefined, size: number, count: number, take: (list: Float32Array) => void): void => {
    if (accessor === undefined) return;
    item(json.accessors, accessor, 'accessor');
    lists.push({ accessor, size, count });
    takers.push(take);
  };
  const countOf = (accessor: number): number => item(json.accessors, accessor, 'accessor').count;
  const instancesOf = (node: GLTF.INode): Instances | undefined => {
    const attributes = instancingOf(node);
    const [first] = Object.values(attributes);
    if (first === undefined) return undefined;
    const instances: Instances = { count: countOf(first) };
    want(attributes.TRANSLATION, 3, instances.count, (list) => (instances.translations = list));
    want(attributes.ROTATION, 4, instances.count, (list) => (instances.rotations = list));
    want(attributes.SCALE, 3, instances.count, (list) => (instances.scales = list));
    return instances;
  };

  const nodes: ModelNode[] = [];
  /** From the file's numbers to those of `nodes`. */
  const places = new Map<number | undefined, number>();
  const meshes = new Map<number, Primitive[]>();
  const pending = rootsOf(json)
    .map((index) => ({ index, parent: -1, withinNamed: false }))
    .reverse();
  for (let next; (next = pending.pop());) {
    if (places.has(next.index)) continue;
    if (nodes.length % 256 === 0) await slices.yieldIfDue();
    const node = item(json.nodes, next.index, 'node');
    const mesh = json.meshes?.[node.mesh!];
    const name = String(node.name || (next.withinNamed ? '' : (mesh?.name ?? '')));
    const parent = nodes.length;
    places.set(next.index, parent);
    nodes.push({
      name,
      parent: next.parent,
      primitives: mesh ? cached(meshes, node.mesh!, () => []) : [],
      translation: (node.translation ?? [0, 0, 0]) as unknown as Vec3,
      rotation: (node.rotation ?? [0, 0, 0, 1]) as unknown as Vec4,
      scale: (node.scale ?? [1, 1, 1]) as unknown as Vec3,
      matrix: node.matrix,
      weights: [...(node.weights?.length ? node.weights : (mesh?.weights ?? []))],
      instances: instancesOf(node),
    });
    const withinNamed = next.withinNamed || name !== '';
    for (const index of node.children?.toReversed() ?? []) pending.push({ index, parent, withinNamed });
  }

  const skins = new Map<number, Skin>();
  for (const [index, place] of places) {
    const { skin: number } = json.nodes![index!];
    if (number === undefined) continue;
    nodes[place].skin = cached(skins, number, () => {
      const { joints, inverseBindMatrices } = json.skins![number];
      const skin: Skin = { joints: joints.map((joint) => places.get(joint) ?? -1) };
      want(inverseBindMatrices, 16, joints.length, (list) => (skin.inverseBinds = list));
      return skin;
    });
  }

  const clips = (json.animations ?? []).map(({ name, channels: given = [], samplers }, index) => {
    const channels: Channel[] = [];
    for (const { target, sampler } of given) {
      const [node, size] = [places.get(target.node), PATH_SIZES.get(target.path)];
      if (node === undefined || !size) continue;
      const { input, output, interpolation = 'LINEAR' } = item(samplers, sampler, 'sampler');
      if (!countOf(input) || output === undefined) continue;
      const channel = { node, path: target.path, interpolation } as Channel;
      want(input, 1, 0, (list) => (channel.times = list));
      want(output, size, countOf(input) * (interpolation === 'CUBICSPLINE' ? 3 : 1), (list) => (channel.values = list));
      channels.push(channel);
      poseFromMatrix(nodes[node]);
    }
    return { name: String(name || index), channels };
  });

  const described = await describe({ meshes: [...meshes.keys()], lists });
  [...meshes.values()].forEach((primitives, at) => described.meshes[at].forEach((primitive) => primitives.push(primitive)));
  takers.forEach((take, at) => take(described.lists[at]));
  const durationOf = (channels: Channel[]): number =>
    channels.reduce((longest, { times }) => Math.max(longest, times.at(-1)!), 0);
  return { nodes, clips: clips.map((clip) => ({ ...clip, duration: durationOf(clip.channels) })) };
}

/** The default scene's nodes; with no scene, all that have no parent. */
function rootsOf({ scenes, scene = 0, nodes = [] }: GLTF.IGLTF): number[] {
  const listed = (scenes?.[scene] ?? scenes?.[0])?.nodes;
  if (listed) return listed;
  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  return [...nodes.keys()].filter((index) => !children.has(index));
}

/** glTF forbids a clip to move a node that has a matrix, but exporters write it. */
function poseFromMatrix(node: ModelNode): void {
  if (!node.matrix) return;
  const pose = { rotation: [0, 0, 0, 1], translation: [0, 0, 0], scale: [1, 1, 1] };
  const hand = mat4.determinant(node.matrix as number[]) < 0 ? -1 : 1;
  mat4.decompose(
    pose.rotation,
    pose.translation,
    pose.scale,
    node.matrix.map((part, at) => (at < 3 ? part * hand : part)),
  );
  pose.scale[0] *= hand;
  Object.assign(node, pose);
}
