// A glTF's nodes with their meshes and skins, and its clips.
import type { GLTF } from '@gltf-transform/core';
import { mat4 } from 'gl-matrix';
import { cached } from '../../math/arrays.js';
import type { Vec3, Vec4 } from '../../math/types.js';
import type { Clip, Features, Instances, Model, ModelNode, Primitive, ReadContext, Skin } from '../types.js';
import { Accessors } from './accessors.js';
import { Animatables } from './animatables.js';
import { instancingOf, item } from './check.js';
import { type ClipTargets, readClip } from './clips.js';
import { readPrimitive } from './primitives.js';
import { readVariants, variantNames } from './variants.js';

/** From a node's index in the file to its index in `Model.nodes`. */
type NodeIndices = Map<number | undefined, number>;

export async function readNodes(json: GLTF.IGLTF, views: Uint8Array[], context: ReadContext): Promise<Omit<Model, 'images'>> {
  const { slices, report } = context;
  const accessors = new Accessors(json, views, slices);
  const animatables = new Animatables(json, report);
  const readFeatures = async (holder: GLTF.IProperty, attributes: Record<string, number>): Promise<Features | undefined> => {
    const found = context.plugin?.featuresOf(holder, attributes, json, views);
    return found && { propertiesOf: found.propertiesOf, ids: await accessors.floats(found.accessor, 1) };
  };
  const readMesh = async ({ primitives = [] }: GLTF.IMesh): Promise<Primitive[]> => {
    const read: Primitive[] = [];
    for (const primitive of primitives.filter(({ attributes }) => attributes?.POSITION !== undefined)) {
      const look = primitive.material === undefined ? undefined : animatables.material(primitive.material);
      const variants = readVariants(primitive, (index) => animatables.material(index));
      const features = await readFeatures(primitive, primitive.attributes);
      read.push({ ...(await readPrimitive(primitive, accessors, look, variants, report)), features });
    }
    return read;
  };

  const nodes: ModelNode[] = [];
  const nodeIndices: NodeIndices = new Map();
  const meshes = new Map<GLTF.IMesh, Promise<Primitive[]>>();
  const pending = rootsOf(json)
    .map((index) => ({ index, parent: -1, withinNamed: false }))
    .reverse();
  for (let next; (next = pending.pop());) {
    if (nodeIndices.has(next.index)) continue;
    if (nodes.length % 256 === 0) await slices.yieldIfDue();
    const node = item(json.nodes, next.index, 'node');
    const mesh = json.meshes?.[node.mesh!];
    const name = String(node.name || (next.withinNamed ? '' : (mesh?.name ?? '')));
    const parent = nodes.length;
    nodeIndices.set(next.index, parent);
    const instances = node.extensions && (await readInstances(instancingOf(node), accessors));
    if (instances) instances.features = await readFeatures(node, instancingOf(node));
    nodes.push({
      name,
      parent: next.parent,
      primitives: mesh ? await cached(meshes, mesh, () => readMesh(mesh)) : [],
      translation: (node.translation ?? [0, 0, 0]) as unknown as Vec3,
      rotation: (node.rotation ?? [0, 0, 0, 1]) as unknown as Vec4,
      scale: (node.scale ?? [1, 1, 1]) as unknown as Vec3,
      matrix: node.matrix,
      weights: [...(node.weights?.length ? node.weights : (mesh?.weights ?? []))],
      properties: extrasOf(node, mesh),
      light: animatables.lightOf(node),
      visibility: animatables.visibilityOf(node, next.index),
      instances,
    });
    const withinNamed = next.withinNamed || name !== '';
    for (const index of node.children?.toReversed() ?? []) pending.push({ index, parent, withinNamed });
  }

  const skins = new Map<GLTF.ISkin, Promise<Skin>>();
  for (const [inFile, inModel] of nodeIndices) {
    const skin = json.skins?.[json.nodes![inFile!].skin!];
    if (!skin) continue;
    nodes[inModel].skin = await cached(skins, skin, async () => ({
      joints: skin.joints.map((joint) => nodeIndices.get(joint) ?? -1),
      inverseBinds: await accessors.floats(skin.inverseBindMatrices, 16, skin.joints.length),
    }));
  }

  const clips: Clip[] = [];
  const targets: ClipTargets = { node: (index) => nodeIndices.get(index), animatable: (pointer) => animatables.at(pointer) };
  for (const animation of json.animations ?? []) {
    const clip = await readClip(animation, accessors, targets, report);
    for (const { node } of clip.channels) poseFromMatrix(nodes[node]);
    clips.push({ name: String(animation.name || clips.length), ...clip });
  }
  return { nodes, clips, variants: variantNames(json) };
}

async function readInstances(attributes: Record<string, number>, accessors: Accessors): Promise<Instances | undefined> {
  const [first] = Object.values(attributes);
  if (first === undefined) return undefined;
  const { count } = accessors.at(first);
  return {
    count,
    translations: await accessors.floats(attributes.TRANSLATION, 3, count),
    rotations: await accessors.floats(attributes.ROTATION, 4, count),
    scales: await accessors.floats(attributes.SCALE, 3, count),
  };
}

/** A node's `extras`, over those of its mesh. */
function extrasOf(node: GLTF.INode, mesh: GLTF.IMesh | undefined): unknown {
  const both = [mesh?.extras, node.extras].every((extras) => extras?.constructor === Object);
  return both ? { ...mesh!.extras, ...node.extras } : (node.extras ?? mesh?.extras);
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
  const unmirrored = node.matrix.map((part, at) => (at < 3 ? part * hand : part));
  mat4.decompose(pose.rotation, pose.translation, pose.scale, unmirrored);
  pose.scale[0] *= hand;
  Object.assign(node, pose);
}
