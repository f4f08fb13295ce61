// Reads a plain glTF with glTF Transform, and describes it as a model. This is a job: see decoders/job.ts for what it may import.
import { type Document, type GLTF, Logger, type Mesh, type Node, type Skin as GltfSkin, WebIO } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  type InstancedMesh,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsUnlit,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { defineJob } from '../decoders/job.js';
import type { Channel, Clip, Model, ModelNode, Primitive, Skin } from '../types.js';
import { describeMaterials } from './materials.js';
import { describePrimitive, floatsOf } from './primitives.js';

interface PlainGltf {
  json: GLTF.IGLTF;
  /** The bytes of each buffer view. */
  views: Uint8Array<ArrayBuffer>[];
}

const EXTENSIONS = [
  EXTMeshGPUInstancing,
  KHRMaterialsEmissiveStrength,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsUnlit,
  KHRTextureTransform,
];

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

export const describeGltf = defineJob(import.meta.url, async (gltf: PlainGltf, breathe): Promise<Omit<Model, 'images'>> => {
  await breathe();
  const root = (await readDocument(gltf)).getRoot();
  const materials = describeMaterials(root.listMaterials());
  const meshes = new Map<Mesh | null, Primitive[]>([[null, []]]);
  const definitions = new Map(root.listNodes().map((node, index) => [node, gltf.json.nodes![index]]));
  const indices = new Map<Node | null, number>();
  const nodes: ModelNode[] = [];

  const add = async (node: Node, parent: number, withinNamed = false): Promise<void> => {
    if (indices.has(node)) return;
    await breathe();
    const mesh = node.getMesh();
    if (mesh && !meshes.has(mesh)) {
      const primitives: Primitive[] = [];
      for (const primitive of mesh.listPrimitives().filter((each) => each.getAttribute('POSITION'))) {
        primitives.push({ ...(await describePrimitive(primitive, breathe)), material: materials.get(primitive.getMaterial()) });
      }
      meshes.set(mesh, primitives);
    }
    const index = nodes.length;
    const name = String(node.getName() || (withinNamed ? '' : (mesh?.getName() ?? '')));
    indices.set(node, index);
    nodes.push({
      name,
      parent,
      primitives: meshes.get(mesh)!,
      translation: node.getTranslation(),
      rotation: node.getRotation(),
      scale: node.getScale(),
      matrix: definitions.get(node)!.matrix,
      weights: node.getWeights().length ? node.getWeights() : (mesh?.getWeights() ?? []),
      instances: instancesOf(node.getExtension<InstancedMesh>('EXT_mesh_gpu_instancing')),
    });
    for (const child of node.listChildren()) await add(child, index, withinNamed || name !== '');
  };
  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  const sceneNodes = gltf.json.scenes?.[root.listScenes().indexOf(scene)]?.nodes;
  const all = root.listNodes();
  for (const node of sceneNodes?.map((index) => all[index]) ?? all.filter((each) => !each.getParentNode())) await add(node, -1);

  const skins = new Map<GltfSkin | null, Skin>(
    root.listSkins().map((skin) => {
      const joints = skin.listJoints().map((joint) => indices.get(joint) ?? -1);
      return [skin, { joints, inverseBinds: floatsOf(skin.getInverseBindMatrices(), 16, joints.length) }];
    }),
  );
  for (const [node, index] of indices) nodes[index].skin = skins.get(node!.getSkin());

  const clips = root.listAnimations().map((animation, index): Clip => {
    const channels = animation.listChannels().flatMap((channel): Channel[] => {
      const [node, path, sampler] = [indices.get(channel.getTargetNode()), channel.getTargetPath(), channel.getSampler()];
      const size = { translation: 3, rotation: 4, scale: 3, weights: 1 }[path!];
      const times = floatsOf(sampler?.getInput(), 1);
      if (node === undefined || !size || !times?.length) return [];
      const interpolation = sampler!.getInterpolation();
      const values = floatsOf(sampler!.getOutput(), size, times.length * (interpolation === 'CUBICSPLINE' ? 3 : 1));
      return values ? [{ node, path: path!, interpolation, times, values }] : [];
    });
    const duration = channels.reduce((longest, { times }) => Math.max(longest, times.at(-1)!), 0);
    return { name: String(animation.getName() || index), duration, channels };
  });
  return { nodes, clips };
});

function instancesOf(batch: InstancedMesh | null): ModelNode['instances'] {
  const count = batch?.listAttributes()[0]?.getCount();
  if (count === undefined) return undefined;
  const column = (semantic: string, size: number): Float32Array | undefined =>
    floatsOf(batch!.getAttribute(semantic), size, count);
  return { count, translations: column('TRANSLATION', 3), rotations: column('ROTATION', 4), scales: column('SCALE', 3) };
}
