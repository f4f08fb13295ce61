import type { GLTF } from '@gltf-transform/core';
import { toSrgb } from '../../values/color.js';
import type { MorphTarget, Primitive } from '../types.js';
import type { Accessors } from './accessors.js';
import type { GltfMaterial } from './materials.js';
import { fitVariants } from './variants.js';

/** The specification's. A mesh with no colours either says nothing of its look, and is left to the page. */
const DEFAULT_MATERIAL = { metalness: 1, roughness: 1 };

const [POINTS, LINES, LINE_LOOP, TRIANGLES, TRIANGLE_STRIP] = [0, 1, 2, 4, 5];

/** Most colours are stored as bytes, whose powers need be taken only once. */
const SRGB_OF_BYTE = Uint8ClampedArray.from({ length: 256 }, (_, byte) => 255 * toSrgb(byte / 255));

function readColors(accessors: Accessors, index: number, count: number, withAlpha: boolean): Promise<Uint8ClampedArray> {
  const { type, componentType, normalized } = accessors.at(index);
  const size = type === 'VEC3' ? 3 : 4;
  const areBytes = normalized && componentType === 5121;
  accessors.checked(index, size, count);
  return accessors.once(index, `colors ${withAlpha}`, async () => {
    const linear = await (areBytes ? accessors.read(index, size) : accessors.floats(index, size)!);
    const colors = new Uint8ClampedArray((linear.length / size) * 4).fill(255);
    await accessors.slices.each(linear.length / size, (from, to) => {
      for (let vertex = from; vertex < to; vertex++) {
        for (let i = 0; i < (withAlpha ? size : 3); i++) {
          const value = linear[vertex * size + i];
          if (areBytes) colors[vertex * 4 + i] = i < 3 ? SRGB_OF_BYTE[value] : value;
          // NaN stays white, as a vertex with no colour is.
          else if (value < 1) colors[vertex * 4 + i] = 255 * (i < 3 ? toSrgb(value) : value);
        }
      }
    });
    return colors;
  });
}

/** Lists, strips, loops and fans, as a list of separate triangles or segments. */
function listIndices(mode: number, given: ArrayLike<number> | undefined, count: number): Uint32Array | undefined {
  const length = given?.length ?? count;
  if (mode === POINTS || mode === LINES || mode === TRIANGLES) {
    const whole = length - (length % (mode === TRIANGLES ? 3 : mode + 1));
    if (given) return (given instanceof Uint32Array ? given : new Uint32Array(given)).subarray(0, whole);
    if (whole === length) return undefined;
  }
  const at = (i: number): number => (given ? given[i] : i);
  if (mode === LINES || mode === TRIANGLES)
    return Uint32Array.from({ length: length - (length % (mode === LINES ? 2 : 3)) }, (_, i) => i);
  if (mode < TRIANGLES) {
    return Uint32Array.from({ length: 2 * (mode === LINE_LOOP ? length : length - 1) }, (_, i) => at(((i + 1) >> 1) % length));
  }
  return Uint32Array.from({ length: 3 * (length - 2) }, (_, i) => {
    const [triangle, corner] = [Math.floor(i / 3), i % 3];
    if (mode === TRIANGLE_STRIP) return at(triangle + (corner && triangle & 1 ? 3 - corner : corner));
    return at(corner < 2 ? triangle + 1 + corner : 0);
  });
}

function highestOf(values: Uint32Array): number {
  let highest = -1;
  for (let i = 0; i < values.length; i++) if (values[i] > highest) highest = values[i];
  return highest;
}

function allFinite(values: Float32Array): boolean {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return Number.isFinite(sum);
}

export async function readPrimitive(
  source: GLTF.IMeshPrimitive,
  accessors: Accessors,
  look: GltfMaterial | undefined,
  variantLooks: Map<number, GltfMaterial> | undefined,
  report: (problem: string) => void,
): Promise<Primitive> {
  const { attributes, indices: index, mode = TRIANGLES } = source;
  const { uvSets, variants } = fitVariants(look, variantLooks, report);
  const materials = [...(look ? [look.material] : []), ...(variants?.values() ?? [])];
  const positions = await accessors.floats(attributes.POSITION, 3)!;
  if (!(await accessors.once(attributes.POSITION, 'finite', async () => allFinite(positions)))) {
    throw new Error('a position is not a number');
  }
  const count = positions.length / 3;
  const floats = (accessor: number | undefined, size: number) => accessors.floats(accessor, size, count);
  const { indices, highest } = await accessors.once(index ?? attributes.POSITION, `mode ${mode}`, async () => {
    const indices = listIndices(mode, index === undefined ? undefined : await accessors.read(index, 1), count);
    await accessors.slices.yieldIfDue();
    return { indices, highest: indices ? highestOf(indices) : -1 };
  });
  if (highest >= count) throw new Error(`a mesh uses vertex ${highest}, and has ${count}`);

  const influences: Primitive['influences'] = [];
  for (let set = 0; ; set++) {
    const [joints, weights] = [await floats(attributes[`JOINTS_${set}`], 4), await floats(attributes[`WEIGHTS_${set}`], 4)];
    if (!joints || !weights) break;
    influences.push({ joints, weights });
  }
  const needsTangents =
    materials.some(({ normalMap, layers }) => normalMap || layers?.anisotropy || layers?.maps.clearcoatNormal) &&
    attributes.NORMAL !== undefined;
  const targets: MorphTarget[] = [];
  for (const { POSITION, NORMAL, TANGENT } of source.targets ?? []) {
    const tangents = needsTangents ? await floats(TANGENT, 3) : undefined;
    targets.push({ positions: await floats(POSITION, 3), normals: await floats(NORMAL, 3), tangents });
  }
  // The default material is opaque, and an opaque one ignores alpha.
  const withAlpha = materials.some(({ alphaMode }) => alphaMode !== 'OPAQUE');
  return {
    topology: mode === POINTS ? 'points' : mode < TRIANGLES ? 'lines' : 'triangles',
    origin: [0, 0, 0],
    positions,
    indices,
    influences,
    targets,
    material: look?.material ?? (attributes.COLOR_0 === undefined ? undefined : DEFAULT_MATERIAL),
    variants,
    normals: await floats(attributes.NORMAL, 3),
    uvs: await floats(attributes[`TEXCOORD_${uvSets[0]}`], 2),
    uvs2: await floats(attributes[`TEXCOORD_${uvSets[1]}`], 2),
    tangents: needsTangents ? await floats(attributes.TANGENT, 4) : undefined,
    colors: attributes.COLOR_0 === undefined ? undefined : await readColors(accessors, attributes.COLOR_0, count, withAlpha),
  };
}
