// Reads a plain glTF's meshes and lists with glTF Transform. This is a job: see decoders/job.ts for what it may import.
import { type Document, type GLTF, Logger, WebIO } from '@gltf-transform/core';
import {
  KHRMaterialsEmissiveStrength,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsUnlit,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { defineJob } from '../decoders/job.js';
import type { Primitive } from '../types.js';
import { describeMaterials } from './materials.js';
import { describePrimitive, floatsOf } from './primitives.js';

/** The meshes to read, by index; and the accessors, each of which must hold `count` items of `size` numbers. */
export interface Wanted {
  meshes: number[];
  lists: { accessor: number; size: number; count: number }[];
}

/** In the order of `Wanted`. */
export interface Described {
  meshes: Primitive[][];
  lists: Float32Array[];
}

interface PlainGltf extends Wanted {
  json: GLTF.IGLTF;
  /** The bytes of each buffer view. */
  views: Uint8Array<ArrayBuffer>[];
}

const EXTENSIONS = [KHRMaterialsEmissiveStrength, KHRMaterialsPBRSpecularGlossiness, KHRMaterialsUnlit, KHRTextureTransform];

/** Each view becomes a buffer of its own, and images become names: their bytes are read elsewhere. */
function readDocument({ json, views }: PlainGltf): Promise<Document> {
  const plain: GLTF.IGLTF = {
    ...json,
    asset: { version: '2.0' },
    extensionsRequired: [],
    // Exporters forget to list what they use.
    extensionsUsed: EXTENSIONS.map((extension) => extension.EXTENSION_NAME),
    buffers: views.map(({ length }, index) => ({ uri: `${index}`, byteLength: length })),
    bufferViews: views.map(({ length }, buffer) => ({
      buffer,
      byteLength: length,
      byteStride: json.bufferViews![buffer].byteStride || undefined,
    })),
    // glTF Transform would take a sparse list's missing offset from the accessor, where the specification says 0.
    accessors: json.accessors?.map(({ sparse, ...accessor }) => ({
      ...accessor,
      sparse: sparse && { ...sparse, indices: { byteOffset: 0, ...sparse.indices }, values: { byteOffset: 0, ...sparse.values } },
    })),
    images: json.images?.map((_, index) => ({ uri: 'image', name: `${index}` })),
  };
  const resources = { ...Object.fromEntries(views.entries()), image: new Uint8Array() };
  return new WebIO()
    .setLogger(new Logger(Logger.Verbosity.SILENT))
    .registerExtensions(EXTENSIONS)
    .readJSON({ json: plain, resources });
}

export const describeGltf = defineJob(import.meta.url, async (gltf: PlainGltf, yieldIfDue): Promise<Described> => {
  await yieldIfDue();
  const root = (await readDocument(gltf)).getRoot();
  const materials = describeMaterials(root.listMaterials());
  const [allMeshes, accessors] = [root.listMeshes(), root.listAccessors()];
  const meshes: Primitive[][] = [];
  for (const index of gltf.meshes) {
    const primitives: Primitive[] = [];
    for (const primitive of allMeshes[index].listPrimitives().filter((each) => each.getAttribute('POSITION'))) {
      primitives.push({ ...(await describePrimitive(primitive, yieldIfDue)), material: materials.get(primitive.getMaterial()) });
    }
    meshes.push(primitives);
  }
  return { meshes, lists: gltf.lists.map(({ accessor, size, count }) => floatsOf(accessors[accessor], size, count)!) };
});
