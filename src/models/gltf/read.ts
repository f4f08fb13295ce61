// Reads a glTF or GLB: gathers its files and undoes its compression, so that nodes.ts finds only plain accessors.
import type { GLTF } from '@gltf-transform/core';
import { lazyImport } from '../../lazy-import.js';
import { cached } from '../../math/arrays.js';
import { messageOf } from '../../message.js';
import type { Slices } from '../../slices.js';
import type { DracoInput } from '../decoders/draco.js';
import { runJob } from '../decoders/job.js';
import { startOf, unescapePath } from '../files.js';
import { readImage } from '../images.js';
import { checkLength } from '../limits.js';
import type { Bytes, Model, ModelImage, ReadContext } from '../types.js';
import { checkGltf, COMPONENTS, DRACO, item, meshoptOf, primitivesOf } from './check.js';
import { readNodes } from './nodes.js';

/** Draco takes about 20 ms for this many vertices. */
const HEAVY_DRACO = 20_000;

const importDraco = lazyImport('Draco decoder', () => import('../decoders/draco.js'));
const importMeshopt = lazyImport('meshopt decoder', () => import('meshoptimizer/decoder'));

function splitGlb(bytes: Bytes): [json: Bytes, binary?: Bytes] {
  if (startOf(bytes, 4) !== 'glTF') return [bytes];
  checkLength(20, bytes, 'a GLB header needs');
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const word = (at: number): number => view.getUint32(at, true);
  if (word(4) !== 2) throw new Error(`it is GLB ${word(4)}; only glTF 2 is read`);
  const end = 20 + word(12);
  checkLength(Math.max(word(8), end), bytes, 'its header declares');
  return [bytes.subarray(20, end), end + 8 <= bytes.length ? bytes.subarray(end + 8, end + 8 + word(end)) : undefined];
}

function parseJson(bytes: Bytes): GLTF.IGLTF {
  // Some exporters pad the JSON chunk with zeros, not spaces.
  let { length } = bytes;
  while (length && !bytes[length - 1]) length--;
  try {
    return JSON.parse(startOf(bytes, length));
  } catch (error) {
    throw new Error(`its JSON is cut short or damaged (${messageOf(error)})`, { cause: error });
  }
}

/** A model's files may be on a disk. A tile's are on a server, whose URLs must stay as they are written. */
const pathOf = (uri: string, { plugin }: ReadContext): string =>
  plugin || /^(data:|(https?:)?\/\/)/i.test(uri) ? uri : unescapePath(uri);

export async function readGltf(bytes: Bytes, context: ReadContext): Promise<Model> {
  try {
    return await readDocument(bytes, context);
  } catch (error) {
    // Only a document of the wrong shape, such as a number where a list belongs, gets this far.
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    throw new Error(`it is not valid glTF (${error.message})`, { cause: error });
  }
}

async function readDocument(bytes: Bytes, context: ReadContext): Promise<Model> {
  const { slices } = context;
  const [text, binary] = splitGlb(bytes);
  const json = parseJson(text);
  await slices.yieldIfDue();
  context.plugin?.prepare(json);
  const ignored = checkGltf(json, context.report);
  const views = await readViews(json, binary, context);
  const images = Promise.all(
    wantedImages(json).map(async (image, index): Promise<ModelImage> => {
      if (!image) return { name: '' };
      const path = pathOf(image.uri ?? '', context);
      const name = path && !/^data:/i.test(path) ? path : (image.name ?? `image ${index}`);
      return readImage(name, async () => (path ? context.open(path) : item(views, image.bufferView, 'buffer view')), context);
    }),
  );
  const scene = inflateDraco(json, views, slices).then(() => readNodes(json, views, context));
  const [content, read] = await Promise.all([scene, images]);
  return { ...content, images: read, ignored };
}

/** The images that textures use, each texture having been pointed at the best one that it offers. */
function wantedImages(json: GLTF.IGLTF): (GLTF.IImage | undefined)[] {
  const wanted = new Set<number | undefined>();
  for (const texture of json.textures ?? []) {
    const sourceOf = (name: string) => (texture.extensions?.[name] as { source: number } | undefined)?.source;
    texture.source =
      sourceOf('EXT_texture_webp') ?? sourceOf('EXT_texture_avif') ?? texture.source ?? sourceOf('KHR_texture_basisu');
    wanted.add(texture.source);
  }
  return (json.images ?? []).map((image, index) => (wanted.has(index) ? image : undefined));
}

async function readViews(json: GLTF.IGLTF, binary: Bytes | undefined, context: ReadContext): Promise<Bytes[]> {
  const { open, slices } = context;
  const { bufferViews = [] } = json;
  const buffers = new Map<number, Promise<Bytes>>();
  const readBuffer = async (index: number): Promise<Bytes> => {
    const { uri, byteLength } = item(json.buffers, index, 'buffer');
    try {
      const bytes = uri ? await open(pathOf(uri, context)) : (binary ?? new Uint8Array());
      checkLength(byteLength, bytes, 'it should have');
      return bytes;
    } catch (error) {
      const name = uri && !/^data:/i.test(uri) ? `"${uri}"` : index;
      throw new Error(`its buffer ${name} cannot be read: ${messageOf(error)}`, { cause: error });
    }
  };
  const views = await Promise.all(
    bufferViews.map(async (view, index) => {
      const { buffer, byteOffset = 0, byteLength } = meshoptOf(view) ?? view;
      const bytes = await cached(buffers, buffer, () => readBuffer(buffer));
      checkLength(byteOffset + byteLength, bytes, `buffer view ${index} needs`);
      return bytes.subarray(byteOffset, byteOffset + byteLength);
    }),
  );
  if (!bufferViews.some(meshoptOf)) return views;

  const { MeshoptDecoder } = await importMeshopt(slices.signal);
  await MeshoptDecoder.ready;
  for (const [index, packed] of bufferViews.map(meshoptOf).entries()) {
    if (!packed) continue;
    await slices.yieldIfDue();
    const inflated = new Uint8Array(packed.count * packed.byteStride);
    try {
      MeshoptDecoder.decodeGltfBuffer(inflated, packed.count, packed.byteStride, views[index], packed.mode, packed.filter);
    } catch (error) {
      throw new Error(`its meshopt data is damaged (${messageOf(error)})`, { cause: error });
    }
    views[index] = inflated;
  }
  return views;
}

/** Gives each Draco primitive plain accessors, over views added to `views`. */
async function inflateDraco(json: GLTF.IGLTF, views: Bytes[], slices: Slices): Promise<void> {
  const packedOf = (primitive: GLTF.IMeshPrimitive) =>
    primitive.extensions?.[DRACO] as { bufferView: number; attributes: Record<string, number> };
  // Primitives that differ only in material share their compressed data.
  const byView = Map.groupBy(primitivesOf(json).filter(packedOf), (primitive) => packedOf(primitive).bufferView);
  if (!byView.size) return;

  const groups = [...byView.values()];
  const accessor = (index?: number): GLTF.IAccessor => item(json.accessors, index, 'accessor');
  const semanticsOf = (primitive: GLTF.IMeshPrimitive): string[] =>
    Object.keys(packedOf(primitive).attributes).filter((semantic) => semantic in primitive.attributes);
  const inputs = groups.map(([primitive]): DracoInput => ({
    bytes: item(views, packedOf(primitive).bufferView, 'buffer view').slice(),
    indexCount: primitive.indices === undefined ? undefined : accessor(primitive.indices).count,
    vertexCount: accessor(primitive.attributes.POSITION).count,
    attributes: semanticsOf(primitive).map((semantic) => {
      const { componentType, type } = accessor(primitive.attributes[semantic]);
      return { id: packedOf(primitive).attributes[semantic], componentType, size: COMPONENTS[type] };
    }),
  }));
  const light = !inputs.some(({ vertexCount }) => vertexCount > HEAVY_DRACO);
  const outputs = await runJob((await importDraco(slices.signal)).job, inputs, { slices, light, queued: true });

  const addAccessor = (like: Omit<GLTF.IAccessor, 'count'>, count: number, bytes: Bytes): number => {
    json.bufferViews!.push({ buffer: 0, byteLength: bytes.length });
    return json.accessors!.push({ ...like, count, byteOffset: 0, bufferView: views.push(bytes) - 1 }) - 1;
  };
  outputs.forEach(({ vertexCount, indices, attributes }, index) => {
    const [first] = groups[index];
    const plain: Record<string, number> = {};
    for (const [i, semantic] of semanticsOf(first).entries())
      plain[semantic] = addAccessor(accessor(first.attributes[semantic]), vertexCount, attributes[i]);
    const plainIndices = indices && addAccessor({ type: 'SCALAR', componentType: 5125 }, indices.length / 4, indices);
    for (const each of groups[index])
      Object.assign(each, { attributes: { ...each.attributes, ...plain }, indices: plainIndices, mode: indices ? 4 : 0 });
  });
}
