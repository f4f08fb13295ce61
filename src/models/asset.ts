// A model as contents and styles, which every element that shows it shares.
import { Geometry } from '../geometry/geometry.js';
import { Line } from '../lines/line.js';
import { LinePath } from '../lines/path.js';
import { DEFAULT_STROKE } from '../lines/stroke.js';
import { cached } from '../math/arrays.js';
import { PointColors } from '../points/lists.js';
import { PointPositions } from '../points/positions.js';
import { ScanPositions } from '../points/scan-positions.js';
import { Scan } from '../points/scan.js';
import type { Content } from '../scene/content.js';
import type { Picture } from '../scene/picture.js';
import type { Style } from '../scene/style.js';
import type { Slices } from '../slices.js';
import { WHITE } from '../values/color.js';
import { GrowingList } from '../values/growing-list.js';
import { styleOfMaterial } from './material-style.js';
import { Parts } from './parts.js';
import { split } from './split.js';
import type { Clip, Material, Model, ModelNode, Primitive } from './types.js';

/** A primitive, or a part of one that is too large for a GPU buffer. Each is one row. */
export interface Submesh {
  readonly primitive: Primitive;
  readonly content: Content;
}

export interface AssetNode extends Omit<ModelNode, 'primitives'> {
  readonly submeshes: readonly Submesh[];
  /** One past its last descendant. */
  end: number;
  /** It or a descendant has submeshes or a light. */
  hasContent: boolean;
}

export interface Asset {
  readonly nodes: readonly AssetNode[];
  readonly clips: readonly Clip[];
  readonly parts: Parts;
  readonly variants: readonly string[];
  readonly ignored: readonly string[];
  readonly contents: Content[];
  /** The material's style, less the fields that the page has set, which are listed with spaces between. */
  styleOf(material: Material, overridden: string): Partial<Style>;
}

/** A mesh on this many rows is worth a draw of its own. */
const OWN_DRAW_USES = 256;
const NODES_PER_STEP = 512;
/** For points and lines that have no colour. It shows on light and dark pages. */
const GREY = 0xff908478;
const HAIRLINE = { width: '1.5px', join: 'bevel', cap: 'butt', miterLimit: 1, additive: false, onTop: false } as const;

function packTangents(floats: Float32Array): Uint32Array {
  const bytes = new Int8Array(floats.length);
  for (let at = 0; at < floats.length; at += 4) {
    const scale = 127 / Math.sqrt(floats[at] ** 2 + floats[at + 1] ** 2 + floats[at + 2] ** 2);
    for (let part = at; part < at + 3; part++) bytes[part] = Math.round(floats[part] * scale);
    bytes[at + 3] = floats[at + 3] < 0 ? -127 : 127;
  }
  return new Uint32Array(bytes.buffer);
}

export function contentOf(primitive: Primitive, common = false): Content {
  const { topology, origin: centre, positions, normals, uvs, uvs2, indices, colors: bytes } = primitive;
  const colors = bytes && new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const tangents = primitive.tangents && packTangents(primitive.tangents);
  if (topology === 'triangles') return new Geometry({ positions, centre, indices, normals, uvs, uvs2, tangents, colors, common });
  if (topology === 'points') {
    const { readings, spacing, ranges } = primitive;
    const look = {
      colors: colors && new PointColors(colors),
      readings: readings && new GrowingList(readings, 1, Uint32Array),
      spacing,
      ranges,
    };
    return Scan.of(new (readings ? ScanPositions : PointPositions)(positions, centre), look, colors ? WHITE : GREY);
  }
  const points = new Float64Array(positions).map((value, at) => value + centre[at % 3]);
  return new Line(new LinePath(points, 'segments'), { ...DEFAULT_STROKE, ...HAIRLINE, colors: colors ?? null }, GREY);
}

/** Repeats of a name are numbered, so that each can be asked for. */
function uniqueNames(): (name: string) => string {
  const counts = new Map<string, number>();
  return function unique(given): string {
    const name = given.trim();
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count === 1 || !name ? name : unique(`${name} (${count})`);
  };
}

const isUnmoved = ({ matrix, translation, rotation, scale }: ModelNode): boolean =>
  matrix
    ? matrix.every((part, at) => part === (at % 5 ? 0 : 1))
    : `${translation} ${rotation} ${scale}` === '0,0,0 0,0,0,1 1,1,1';

/** `built` has the submeshes of a model's earlier assets, as it was being read, so that they are made and sent to the GPU once. */
export async function createAsset(
  model: Model,
  pictures: (Picture | null)[],
  slices: Slices,
  built = new Map<Primitive, Submesh[]>(),
): Promise<Asset> {
  const eachNode = (visit: (node: ModelNode) => void): Promise<void> =>
    slices.each(model.nodes.length, (from, to) => model.nodes.slice(from, to).forEach(visit), NODES_PER_STEP);
  const uses = new Map<Primitive, number>();
  await eachNode(({ primitives, instances }) => {
    for (const primitive of primitives) uses.set(primitive, (uses.get(primitive) ?? 0) + (instances?.count ?? 1));
  });
  const submeshesOf = new Map<Primitive, Submesh[]>();
  for (const [whole, count] of uses) {
    const common = count >= OWN_DRAW_USES;
    let submeshes = built.get(whole);
    if (!submeshes || common) {
      built.set(whole, (submeshes = []));
      for (const primitive of whole.content ? [whole] : await split(whole, slices)) {
        await slices.yieldIfDue();
        submeshes.push({ primitive, content: primitive.content ?? contentOf(primitive, common) });
      }
    }
    submeshesOf.set(whole, submeshes);
  }

  const solids = new Map<ModelNode | number, Geometry[]>();
  await eachNode((node) => {
    const { primitives } = node;
    const rigid = primitives.filter(({ influences, targets }) => !influences?.length && !targets?.length);
    const contents = rigid.flatMap((primitive) => submeshesOf.get(primitive)!).map(({ content }) => content);
    const meshes = contents.filter((content) => content.triangles) as Geometry[];
    if (meshes.length > 1) for (const mesh of meshes) mesh.siblings = meshes;
    // CAD exporters may give each face a node of its own, with no transform.
    const pieces = cached(solids, isUnmoved(node) ? node.parent : node, () => []);
    for (const mesh of meshes) pieces.push(mesh);
  });
  for (const pieces of solids.values()) {
    if (pieces.length > 1) for (const piece of pieces) piece.cousins = pieces;
  }

  const [partName, clipName, variantName] = [uniqueNames(), uniqueNames(), uniqueNames()];
  const nodes: AssetNode[] = [];
  await eachNode(({ primitives, ...node }) => {
    const name = partName(node.name);
    const submeshes = primitives.flatMap((primitive) => submeshesOf.get(primitive)!);
    nodes.push({ ...node, name, submeshes, end: nodes.length + 1, hasContent: primitives.length > 0 || !!node.light });
  });
  for (const { parent, end, hasContent } of nodes.toReversed()) {
    if (parent < 0) continue;
    nodes[parent].end = Math.max(nodes[parent].end, end);
    nodes[parent].hasContent ||= hasContent;
  }

  // A clip makes new materials at each frame.
  const styles = new WeakMap<Material, Map<string, Partial<Style>>>();
  const styleOf = (material: Material, overridden: string): Partial<Style> => {
    const byOverridden = cached(styles, material, () => new Map());
    return cached(byOverridden, overridden, () => {
      const left = Object.fromEntries(Object.entries(material).filter(([field]) => !overridden.split(' ').includes(field)));
      // Recoloured glass is still glass.
      return styleOfMaterial({ color: material.color && [1, 1, 1, material.color[3]], ...left }, pictures);
    });
  };
  const clips = model.clips.map((clip) => ({ ...clip, name: clipName(clip.name) }));
  const contents = [...submeshesOf.values()].flat().map((submesh) => submesh.content);
  const variants = Object.freeze(model.variants?.map(variantName) ?? []);
  return {
    nodes,
    parts: new Parts(nodes, model.supertypes),
    variants,
    ignored: Object.freeze(model.ignored ?? []),
    clips,
    contents,
    styleOf,
  };
}
