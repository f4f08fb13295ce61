import { cached } from '../math/arrays.js';
import { List, Positions } from './builder.js';
import { createNode } from './node.js';
import { checkCount, MAX_NODES, MAX_TRIANGLES } from './limits.js';
import { readMaterials } from './mtl.js';
import { buildPrimitive, CORNER, type ObjFaces, type ObjVertices } from './obj-mesh.js';
import { keyword, Scanner } from './scanner.js';
import type { Model, Primitive, ReadContext } from './types.js';

const [V, VT, VN, FACE, LINE, POINT, OBJECT, GROUP, SMOOTH, USE_MTL, MTL_LIB] = 'v vt vn f l p o g s usemtl mtllib'
  .split(' ')
  .map(keyword);

/** Faces, lines and points by object, then group, then material and topology. */
type Objects = Map<string, Map<string, Map<string, ObjFaces>>>;

export async function readObj(bytes: Uint8Array, context: ReadContext): Promise<Model> {
  const text = new Scanner(bytes);
  const positions = new Positions();
  const [uvs, normals, colors] = [new List(Float32Array), new List(Float32Array), new List(Float32Array)];
  const objects: Objects = new Map();
  const libraries = new Set<string>();
  const used = new Set<string>();
  let [object, group, material, smoothing, triangles, runs, brightest] = ['', '', '', 0, 0, 0, 0];
  let run: ObjFaces | undefined;
  const extras: number[] = [];

  const readVertex = (): void => {
    positions.add(text.number(), text.number(), text.number());
    let count = 0;
    while (text.more()) extras[count++] = text.number(true);
    if (count < 3) return;
    while (colors.length < positions.length - 3) colors.push(NaN);
    for (let i = 0; i < 3; i++) colors.push(extras[i]);
    brightest = Math.max(brightest, extras[0] || 0, extras[1] || 0, extras[2] || 0);
  };
  // An index past the end is checked later: a few exporters write faces first.
  const readIndex = (defined: number, what: string): number => {
    const index = text.number();
    if (!index || index !== (index | 0) || index < -defined) text.fail(`there is no ${what} ${index}`);
    return index < 0 ? defined + index : index - 1;
  };
  const readCorners = (topology: Primitive['topology']): void => {
    if (run?.topology !== topology) {
      const groups = cached(objects, object, () => new Map());
      const inGroup = cached(groups, group, () => new Map<string, ObjFaces>());
      run = cached(inGroup, topology + material, (): ObjFaces => {
        checkCount(++runs, MAX_NODES, 'or more parts');
        used.add(material);
        return { topology, material, corners: new List(Int32Array), sizes: new List(Int32Array) };
      });
    }
    const { corners, sizes } = run!;
    const first = corners.length;
    while (text.more()) {
      corners.push(readIndex(positions.length / 3, 'vertex'));
      corners.push(text.slash() && text.touching ? readIndex(uvs.length / 2, 'texture coordinate') : -1);
      corners.push(text.slash() && text.touching ? readIndex(normals.length / 3, 'normal') : -2 - smoothing);
    }
    const size = (corners.length - first) / CORNER;
    sizes.push(size);
    if (topology !== 'triangles') return;
    if (size < 3 && !text.anyLeft()) text.fail('the file is cut short, within a face');
    checkCount((triangles += Math.max(0, size - 2)), MAX_TRIANGLES, 'or more triangles');
  };

  await text.lines(context.slices, () => {
    const word = text.keyword();
    if (word === V) readVertex();
    else if (word === FACE) readCorners('triangles');
    else if (word === VN) for (let i = 0; i < 3; i++) normals.push(text.number(true) || 0);
    else if (word === VT) {
      uvs.push(text.number(true) || 0);
      uvs.push(1 - (text.more() ? text.number(true) || 0 : 0));
    } else if (word === LINE || word === POINT) readCorners(word === LINE ? 'lines' : 'points');
    else if (word === SMOOTH) smoothing = Math.abs(Number(text.word().replace(/^on$/i, '1'))) & 0xfffffff;
    else if (word === MTL_LIB) libraries.add(text.rest());
    else if (word === OBJECT || word === GROUP || word === USE_MTL) {
      if (word === OBJECT) [object, group] = [text.rest(), ''];
      else if (word === GROUP) group = text.rest();
      else material = text.rest();
      run = undefined;
    }
  });

  while (colors.length && colors.length < positions.length) colors.push(NaN);
  const vertices: ObjVertices = {
    origin: positions.origin,
    positions: positions.finish(),
    uvs: uvs.finish(),
    normals: normals.finish(),
    colors: colors.finish(),
    fullColor: brightest > 2 ? 255 : 1,
    latest: new Int32Array(positions.length / 3).fill(-1),
  };
  const { materials, images } = await readMaterials(libraries, used, context);
  const model: Model = { nodes: [], images, clips: [] };
  for (const [objectName, groups] of objects) {
    let parent = -1;
    // An object is a node of its own only where it holds groups with other names.
    if (objectName && (groups.size > 1 || !(groups.has('') || groups.has(objectName)))) {
      parent = model.nodes.push(createNode(objectName, [])) - 1;
    }
    for (const [groupName, inGroup] of groups) {
      const primitives: Primitive[] = [];
      for (const each of inGroup.values()) {
        primitives.push({ ...(await buildPrimitive(each, vertices, context.slices)), material: materials.get(each.material) });
      }
      model.nodes.push(createNode(parent < 0 ? groupName || objectName : groupName, primitives, parent));
    }
  }
  if (!objects.size) model.nodes.push(createNode(object || group, [await buildPrimitive(undefined, vertices, context.slices)]));
  return model;
}
