import type { Slices } from '../slices.js';
import { addPolygon, List, Positions } from './builder.js';
import { createNode } from './node.js';
import { readImage } from './images.js';
import { checkCount, checkLength, MAX_POINTS, MAX_TRIANGLES, MAX_VERTICES } from './limits.js';
import { type PlyElement, type PlyProperty, readPlyHeader, type ReadValue } from './ply-header.js';
import { gather } from './split.js';
import { PLAIN_TEXTURE } from './texture.js';
import type { Model, Primitive, ReadContext } from './types.js';

/** The zeroth spherical harmonic, which turns a Gaussian splat's `f_dc` into its colour. */
const SPLAT_DC = 0.28209479;

export async function readPly(bytes: Uint8Array, context: ReadContext): Promise<Model> {
  const { elements, read, texture, leastBytes } = readPlyHeader(bytes);
  const countOf = (name: string): number => elements.find((element) => element.name === name)?.count ?? 0;
  const meshed = countOf('face') + countOf('tristrips') + countOf('edge') > 0;
  checkCount(countOf('vertex'), meshed ? MAX_VERTICES : MAX_POINTS, meshed ? 'vertices' : 'points');
  checkCount(countOf('face'), MAX_TRIANGLES, 'triangles');
  checkLength(leastBytes, bytes, 'what its header lists needs at least');

  let vertices: Primitive | undefined;
  const primitives: Primitive[] = [];
  for (const element of elements) {
    if (element.name === 'vertex') vertices = await readVertices(element, read, meshed, context.slices);
    else primitives.push(...(await readConnectivity(element, read, vertices, context.slices)));
  }
  if (!vertices) throw new Error('its header has no "element vertex"');
  if (!primitives.length) primitives.push(vertices);

  const textured = texture ? primitives.filter(({ uvs }) => uvs) : [];
  for (const primitive of textured) primitive.material = { map: { ...PLAIN_TEXTURE, image: 0 } };
  const images = textured.length ? [await readImage(texture!, () => context.open(texture!), context)] : [];
  return { nodes: [createNode('', primitives)], images, clips: [] };
}

/** The index of the property that matches each pattern, if all are there. */
function columnsOf(properties: PlyProperty[], ...patterns: string[]): number[] | undefined {
  const found = patterns.map((each) => properties.findIndex(({ name, countType }) => !countType && name.match(`^(${each})$`)));
  return found.includes(-1) ? undefined : found;
}

/** Gathers a colour from each row of an element, if it has any. Alpha is left out: scanners and painting tools leave zeros in it. */
function colorReader({ count, properties }: PlyElement) {
  const rgb = columnsOf(properties, 'r|(diffuse_)?red', 'g|(diffuse_)?green', 'b|(diffuse_)?blue');
  const splat = columnsOf(properties, 'f_dc_0', 'f_dc_1', 'f_dc_2');
  if (!rgb && !splat) return undefined;
  const colors = new Uint8ClampedArray(count * 4).fill(255);
  // Some exporters write 0 to 255 in floats, which shows only once all have been seen.
  const unscaled = rgb && properties[rgb[0]].type.full === 1 ? colors.slice() : undefined;
  let [length, brightest] = [0, 0];
  return {
    add(row: Float64Array): void {
      for (let i = 0; i < 3; i++) {
        const value = rgb ? row[rgb[i]] / properties[rgb[i]].type.full : 0.5 + SPLAT_DC * row[splat![i]];
        if (!Number.isFinite(value)) continue;
        colors[length + i] = value * 255;
        if (unscaled) brightest = Math.max(brightest, (unscaled[length + i] = value));
      }
      length += 4;
    },
    finish: (): Uint8ClampedArray => (brightest > 2 ? unscaled! : colors).subarray(0, length),
  };
}

const isUniform = (colors: Uint8ClampedArray): boolean => colors.every((part, at) => part === colors[at & 3]);

function skipList({ countType, type }: PlyProperty, read: ReadValue): void {
  for (let left = read(countType!); left > 0; left--) read(type);
}

async function readVertices(element: PlyElement, read: ReadValue, meshed: boolean, slices: Slices): Promise<Primitive> {
  const { count, properties } = element;
  const xyz = columnsOf(properties, 'x', 'y', 'z');
  if (!xyz) throw new Error('its vertices have no x, y and z');
  const normal = meshed ? columnsOf(properties, 'nx|normal_x', 'ny|normal_y', 'nz|normal_z') : undefined;
  const uv = columnsOf(properties, 's|u|texture_[su]', 't|v|texture_[tv]');

  const positions = new Positions(count);
  const normals = normal && new Float32Array(count * 3);
  const uvs = uv && new Float32Array(count * 2);
  const colors = colorReader(element);
  const row = new Float64Array(properties.length);
  let kept = 0;
  await slices.each(count, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      for (let i = 0; i < row.length; i++) {
        if (properties[i].countType) skipList(properties[i], read);
        else row[i] = read(properties[i].type);
      }
      if (!(Math.abs(row[xyz[0]]) + Math.abs(row[xyz[1]]) + Math.abs(row[xyz[2]]) < 1e38)) {
        if (meshed) throw new Error(`vertex ${vertex} is not a number`);
        continue; // A depth camera writes NaN where it saw nothing.
      }
      positions.add(row[xyz[0]], row[xyz[1]], row[xyz[2]]);
      if (normal) for (let i = 0; i < 3; i++) normals![kept * 3 + i] = row[normal[i]] || 0;
      if (uv) {
        uvs![kept * 2] = row[uv[0]] || 0;
        uvs![kept * 2 + 1] = 1 - row[uv[1]] || 0;
      }
      colors?.add(row);
      kept++;
    }
  });
  const lists = { positions: positions.finish(), normals, uvs: uvs?.subarray(0, kept * 2), colors: colors?.finish() };
  return { topology: 'points', origin: positions.origin, ...lists };
}

/** Reads faces, strips or edges into a primitive, and steps over any other element. */
async function readConnectivity(
  element: PlyElement,
  read: ReadValue,
  vertices: Primitive | undefined,
  slices: Slices,
): Promise<Primitive[]> {
  const { name, count, properties } = element;
  const roles = properties.map((property) => {
    if (name === 'edge') return /^vertex_?[12]$/.test(property.name) && 'end';
    if (!property.countType || (name !== 'face' && name !== 'tristrips')) return false;
    return /^vertex_ind(ex|ices)$/.test(property.name) ? 'corners' : property.name === 'texcoord' && 'uvs';
  });
  if (count && name === 'face' && !roles.includes('corners')) throw new Error('its faces have no "vertex_indices" list');
  if (count && !vertices && roles.some(Boolean)) throw new Error(`its "${name}" element comes before its vertices`);
  const vertexCount = (vertices?.positions.length ?? 0) / 3;
  const checked = (index: number): number => {
    if (index >>> 0 === index && index < vertexCount) return index;
    throw new Error(`a ${name} uses vertex ${index}, and there are ${vertexCount}, counted from 0`);
  };
  // For each of `indices`: its texture coordinates, and the row that it came from.
  const [indices, cornerUvs, cornerRows] = [new List(Uint32Array), new List(Float32Array), new List(Uint32Array)];
  const hasUvs = roles.includes('uvs');
  // Beside a texture, MeshLab writes face colours that it does not show.
  const rowColors = hasUvs ? undefined : colorReader(element);
  const row = new Float64Array(properties.length);
  const [corners, uvs]: number[][] = [[], []];
  await slices.each(properties.length && count, (from, to) => {
    for (let item = from; item < to; item++) {
      const first = indices.length;
      let [length, uvCount] = [0, 0];
      for (let i = 0; i < properties.length; i++) {
        const { type, countType } = properties[i];
        if (roles[i] === 'end') indices.push(checked(read(type)));
        else if (roles[i] === 'corners') for (const n = read(countType!); length < n; length++) corners[length] = read(type);
        else if (roles[i] === 'uvs') for (const n = read(countType!); uvCount < n; uvCount++) uvs[uvCount] = read(type);
        else if (countType) skipList(properties[i], read);
        else row[i] = read(type);
      }
      if (name === 'tristrips') addStrips(indices, corners.slice(0, length), checked);
      else if (length > 2) {
        for (let i = 0; i < length; i++) checked(corners[i]);
        addPolygon(indices, corners, length, vertices!.positions);
      }
      rowColors?.add(row);
      while (rowColors && cornerRows.length < indices.length) cornerRows.push(item);
      for (let i = first; hasUvs && i < indices.length; i++) {
        const corner = corners.indexOf(indices.items[i]) * 2;
        cornerUvs.push(corner < uvCount ? uvs[corner] : 0);
        cornerUvs.push(corner < uvCount ? 1 - uvs[corner + 1] : 0);
      }
    }
    checkCount(indices.length / 3, MAX_TRIANGLES, 'or more triangles');
  });
  if (!vertices || !indices.length) return [];

  const primitive: Primitive = { ...vertices, topology: name === 'edge' ? 'lines' : 'triangles', indices: indices.finish() };
  // Texture coordinates or a colour of its own give each corner a vertex of its own.
  if (hasUvs) return [{ ...(await gather(primitive, indices.finish(), slices)), uvs: cornerUvs.finish() }];
  const colors = rowColors?.finish();
  // MeshLab writes both kinds of colour, and fills the unused kind with a single one.
  if (!colors || (vertices.colors && (!isUniform(vertices.colors) || isUniform(colors)))) return [primitive];
  const packed = new Uint32Array(colors.buffer);
  const cornerColors = new Uint8ClampedArray(cornerRows.finish().map((item) => packed[item]).buffer);
  return [{ ...(await gather(primitive, indices.finish(), slices)), colors: cornerColors }];
}

/** In a `tristrips` list, -1 starts a new strip. */
function addStrips(triangles: List<Uint32Array>, corners: number[], checked: (index: number) => number): void {
  for (let i = 0, run = 0; i < corners.length; i++) {
    run = corners[i] < 0 ? 0 : run + 1;
    if (run > 2) for (const back of run & 1 ? [2, 1, 0] : [1, 2, 0]) triangles.push(checked(corners[i - back]));
  }
}
