// A model's nodes, and their transforms.
import { scaleAndMove, setMatrix, setQuaternion } from '../math/affine.js';
import type { Vec3, Vec4 } from '../math/types.js';
import type { LivePose } from './animate.js';
import type { Instances, ModelNode, Pose, Primitive } from './types.js';

const NO_ROTATION: Vec4 = [0, 0, 0, 1];
const REST_POSE: Pose = { translation: [0, 0, 0], rotation: NO_ROTATION, scale: [1, 1, 1], weights: [] };

export function createNode(name: string, primitives: Primitive[], parent = -1): ModelNode {
  return { name, parent, primitives, ...REST_POSE };
}

export function writePose(
  out: Float64Array,
  at: number,
  { translation, rotation, scale }: Omit<Pose | LivePose, 'weights'>,
): void {
  setQuaternion(out, at, rotation[3] || rotation.some(Boolean) ? (rotation as Vec4) : NO_ROTATION);
  scaleAndMove(out, at, scale as Vec3, translation as Vec3);
}

export function writeNodeTransform(out: Float64Array, at: number, node: Omit<ModelNode, 'primitives'>): void {
  if (node.matrix) setMatrix(out, at, node.matrix);
  else writePose(out, at, node);
}

export function instancePose({ translations, rotations, scales }: Instances, index: number): Omit<LivePose, 'weights'> {
  const item = (values: Float32Array | undefined, fallback: readonly number[]): number[] =>
    fallback.map((otherwise, i) => values?.[index * fallback.length + i] ?? otherwise);
  return { translation: item(translations, [0, 0, 0]), rotation: item(rotations, NO_ROTATION), scale: item(scales, [1, 1, 1]) };
}
