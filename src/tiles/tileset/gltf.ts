// A tile's glTF as pieces, with the extensions that only tiles use.
import type { GLTF } from '@gltf-transform/core';
import { AFFINE, IDENTITY } from '../../math/affine.js';
import { cached } from '../../math/arrays.js';
import { instancePose, writeNodeTransform, writePose } from '../../models/node.js';
import type { Bytes, Features, GltfPlugin, Model } from '../../models/types.js';
import type { Piece } from '../pieces.js';
import { product } from '../product.js';
import type { Part } from './content.js';
import { propertyTableOf } from './metadata.js';

interface FeatureIds {
  attribute?: number;
  texture?: object;
  propertyTable?: number;
  nullFeatureId?: number;
}

const TECHNIQUES = 'KHR_techniques_webgl';
const HANDLED = ['CESIUM_RTC', 'EXT_mesh_features', 'EXT_instance_features', 'EXT_structural_metadata', TECHNIQUES];

/** By a glTF's up axis: the turn to a tileset's, which is Z. */
const TO_Z_UP: Record<string, number[]> = {
  X: [0, 0, 1, 0, 1, 0, -1, 0, 0],
  Y: [1, 0, 0, 0, 0, 1, 0, -1, 0],
  Z: IDENTITY.slice(0, 9),
};

/** Tiles that were converted from glTF 1 keep their texture among the values of a shader, which is not run. */
function replaceTechnique(material: GLTF.IMaterial): void {
  const { values } = Object(material.extensions?.[TECHNIQUES]) as { values?: Record<string, GLTF.ITextureInfo | number[]> };
  if (!values || material.pbrMetallicRoughness) return;
  const diffuse = values.u_diffuse ?? values.u_tex;
  material.pbrMetallicRoughness = {
    metallicFactor: 0,
    [Array.isArray(diffuse) ? 'baseColorFactor' : 'baseColorTexture']: diffuse,
  };
}

/** Draco may have quantised the ids. `none` is the id of no feature. */
const rounding = (table: Features['propertiesOf'], none?: number) => (id: number) =>
  Math.round(id) === none ? undefined : table(Math.round(id));

/** `batch` is the batch table of a b3dm. */
function pluginFor(centre: number[], batch?: Features['propertiesOf']): GltfPlugin {
  const tables = new Map<number, Features['propertiesOf']>();
  return {
    prepare(json) {
      json.extensionsRequired = json.extensionsRequired?.filter((name) => !HANDLED.includes(name));
      json.materials?.forEach(replaceTechnique);
      Object.assign(centre, Object(json.extensions?.CESIUM_RTC).center);
    },
    featuresOf({ extensions }, attributes, json, views) {
      const sets: FeatureIds[] = Object(extensions?.EXT_mesh_features ?? extensions?.EXT_instance_features).featureIds ?? [];
      const set = sets.find(({ propertyTable, texture }) => propertyTable !== undefined && !texture);
      if (!set) {
        const accessor = attributes._BATCHID ?? attributes.BATCHID;
        return batch && accessor !== undefined ? { accessor, propertiesOf: rounding(batch) } : undefined;
      }
      const table = cached(tables, set.propertyTable!, () => propertyTableOf(json, views, set.propertyTable!));
      const accessor = attributes[`_FEATURE_ID_${set.attribute}`];
      return { accessor, propertiesOf: rounding(table, set.nullFeatureId) };
    },
  };
}

const lookUp = (features: Features | undefined, at: number): Piece['properties'] =>
  features && (() => features.propertiesOf(features.ids?.[at] ?? at));

/** Each node that shows something, and each of its instances, at rest. */
function* piecesOf({ nodes }: Model, base: Float64Array): Generator<Piece> {
  const matrices: (Float64Array | undefined)[] = [];
  const own = new Float64Array(AFFINE);
  for (const [index, node] of nodes.entries()) {
    const { parent, instances, visibility } = node;
    const above = parent < 0 ? base : matrices[parent];
    if (!above || visibility?.visible === false) continue;
    writeNodeTransform(own, 0, node);
    const matrix = (matrices[index] = product(above, own));
    const primitives = node.primitives.filter(({ indices, positions }) => (indices ?? positions).length);
    if (primitives.length && !instances) yield { primitives, matrix };
    for (let at = 0; primitives.length && instances && at < instances.count; at++) {
      writePose(own, 0, instancePose(instances, at));
      yield { primitives, matrix: product(matrix, own), properties: lookUp(instances.features, at) };
    }
  }
}

export async function readPieces(
  bytes: Bytes,
  read: (bytes: Bytes, plugin: GltfPlugin) => Promise<Model>,
  { gltfUpAxis = 'Y', batch }: { gltfUpAxis?: string; batch?: Features['propertiesOf'] },
): Promise<Part> {
  const centre = [0, 0, 0];
  const model = await read(bytes, pluginFor(centre, batch));
  const base = Float64Array.of(...(TO_Z_UP[gltfUpAxis.toUpperCase()] ?? TO_Z_UP.Y), ...centre.slice(0, 3));
  return { pieces: piecesOf(model, base), images: model.images };
}
