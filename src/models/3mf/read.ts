// Reads a 3MF. It runs in a worker, and leaves only its images for the page to decode.
import { cached } from '../../math/arrays.js';
import { createSlices } from '../../slices.js';
import { unpackColor } from '../../values/color.js';
import type { JobContext } from '../decoders/serve.js';
import { abridged, MAX_BYTES } from '../limits.js';
import { hidesBackFaces } from '../sides.js';
import type { Bytes, Material, ModelNode } from '../types.js';
import { Archive } from '../zip/archive.js';
import { Package } from './package.js';
import { readSlicerProject } from './slicers.js';
import { type ImageFile, Textures } from './textures.js';
import { Tree } from './tree.js';

export interface Read3mf {
  nodes: ModelNode[];
  images: ImageFile[];
  ignored: string[];
  /** Of parts that are left out, or lack their colours. */
  problems: string[];
}

async function giveMaterials({ uses }: Tree): Promise<void> {
  const slices = createSlices();
  const materials = new Map<string, Material>();
  for (const [{ plain, surfaces }, users] of uses) {
    // The standard asks for closed meshes, which exporters do not always write.
    const doubleSided = !(await hidesBackFaces([plain], slices));
    const materialOf = (color?: number): Material | undefined =>
      color === undefined && !doubleSided
        ? undefined
        : cached(materials, `${color} ${doubleSided}`, () => ({
            ...(color !== undefined && { color: unpackColor(color) }),
            ...(doubleSided && { doubleSided }),
          }));
    if (surfaces[0].primitive === plain) for (const { node, color } of users) node.material = materialOf(color);
    else for (const { primitive, map } of surfaces) primitive.material = { ...materialOf(users[0].color), map };
  }
}

export async function read3mf(bytes: Bytes, context: JobContext<number>): Promise<Read3mf> {
  const [problems, ignored] = [new Set<string>(), new Set<string>()];
  const report = (problem: string): void => void problems.add(problem);
  const archive = new Archive(bytes, MAX_BYTES);
  const files = await Package.read(archive, context);
  const textures = new Textures((path) => files.bytes(path), ignored);
  const tree = new Tree(files, await readSlicerProject(archive, report), textures, ignored, report);
  await giveMaterials(tree);
  for (const document of files.documents.values()) for (const name of document.ignored) ignored.add(name);
  return { nodes: tree.nodes, images: await textures.finish(), ignored: [...ignored], problems: abridged([...problems]) };
}
