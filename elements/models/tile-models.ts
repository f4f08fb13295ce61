// What tiles take from the chunk of model readers.
import { type Asset, createAsset } from '../../src/models/asset.js';
import { readGltf } from '../../src/models/gltf/read.js';
import { ModelInstance } from '../../src/models/instance.js';
import type { Bytes, Model, ReadContext } from '../../src/models/types.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import type { Content } from '../../src/scene/content.js';
import type { Picture } from '../../src/scene/picture.js';
import { DEFAULT_STYLE } from '../../src/scene/style.js';
import type { Slices } from '../../src/slices.js';
import type { D3Node } from '../core/node.js';
import { dataCode } from '../data/code.js';
import type { FrameLoop } from '../scene/frame-loop.js';
import { gpuFeatures, MODEL_FEATURES, picturesOf } from './needs.js';
import { overriddenBy } from './overridden.js';
import { upload } from './present.js';

export const readTileGltf = (bytes: Bytes, context: ReadContext): Promise<Model> => readGltf(bytes, { ...context, gpuFeatures });

/** About what a row takes, on the GPU and off it. */
const ROW_BYTES = 400;
const NODES_PER_STEP = 256;

function bytesOf({ nodes }: Model, pictures: (Picture | null)[]): number {
  let bytes = nodes.reduce((sum, { primitives }) => sum + (1 + primitives.length) * ROW_BYTES, 0);
  for (const { topology, positions, normals, uvs, uvs2, tangents, colors, indices, readings } of new Set(
    nodes.flatMap((node) => node.primitives),
  )) {
    const words = [positions, uvs, uvs2, indices, readings].reduce((sum, list) => sum + (list?.length ?? 0), 0);
    // Each of these is a word for each vertex. A point has one for its colour in any case.
    const packed = [normals, tangents, colors || topology === 'points', !indices && topology !== 'points'].filter(Boolean).length;
    bytes += 4 * (words + (packed * positions.length) / 3);
  }
  // With its mipmaps. A compressed texel is a byte.
  const texelBytes = ({ compressed, width, height }: Picture): number =>
    compressed ? compressed.width * compressed.height : width * height * 4;
  return pictures.reduce((sum, picture) => sum + (picture ? (texelBytes(picture) * 4) / 3 : 0), bytes);
}

/** Keeps an asset's textures on the GPU, as `upload` does its meshes. */
function holdTextures({ nodes, styleOf }: Asset, frameLoop: FrameLoop, releases: (() => void)[]): void {
  const { renderer } = frameLoop;
  if (!renderer) return;
  // The features for its materials may be new.
  renderer.sync();
  const { materials } = renderer.scene;
  for (const { primitive, content } of new Set(nodes.flatMap((node) => node.submeshes))) {
    if (!primitive.material || !content.triangles) continue;
    const material = materials.acquire({ ...DEFAULT_STYLE, ...styleOf(primitive.material, '') }, content as Geometry);
    releases.push(() => frameLoop.renderer === renderer && materials.release(material));
  }
}

interface TileModelOptions {
  /** The row to go below. */
  readonly row: number;
  readonly traits: Pick<Content, 'tiling' | 'backdrop'>;
  readonly slices: Slices;
  /** Is given what undoes the work, which must be called even if that fails. */
  readonly releases: (() => void)[];
  report(problem: string): void;
}

/** Gives a model rows, and holds it on the GPU whether they show or not, so that showing it costs nothing. */
export async function addTileModel(
  element: D3Node,
  model: Model,
  { row, traits, slices, releases, report }: TileModelOptions,
): Promise<{ instance: ModelInstance; bytes: number }> {
  const { store, features, scene } = element.sceneHost!;
  const pictures = await picturesOf(model, report);
  const asset = await createAsset(model, pictures, slices);
  await slices.yieldIfDue();
  for (const feature of MODEL_FEATURES) features.add(feature);
  for (const content of asset.contents) Object.assign(content, traits);
  if (asset.contents.some(({ kind }) => kind === 'points')) dataCode.use(element, 0);
  await upload(asset.contents, scene.frameLoop, slices.signal, releases);
  await slices.yieldIfDue();
  if (pictures.length) holdTextures(asset, scene.frameLoop, releases);
  const instance = new ModelInstance(store, row, asset, true);
  releases.push(() => instance.destroy());
  instance.override(row, overriddenBy(element));
  while (instance.grow(NODES_PER_STEP)) await slices.yieldIfDue();
  return { instance, bytes: bytesOf(model, pictures) };
}
