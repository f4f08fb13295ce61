import type { Slices } from '../slices.js';
import { addPolygon, createNode, List, Positions } from './builder.js';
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

  let primitive: Primitive | undefined;
  const links: Links = { triangles: new List(Uint32Array), lines: new List(Uint32Array), cornerUvs: new List(Float32Array) };
  for (const element of elements) {
    if (element.name === 'vertex') primitive = await readVertices(element, read, meshed, context.slices);
    else await readLinks(element, read, primitive?.positions, links, context.slices);
  }
  if (!primitive) throw new Error('its header has no "element vertex"');
  if (links.triangles.length) Object.assign(primitive, { topology: 'triangles', indices: links.triangles.finish() });
  else if (links.lines.length) Object.assign(primitive, { topology: 'lines', indices: links.lines.finish() });
  // Each corner has its own texture coordinates, and so needs its own vertex.
  if (links.cornerUvs.length)
    primitive = { ...(await gather(primitive, primitive.indices!, context.slices)), uvs: links.cornerUvs.finish() };

  const images = texture && primitive.uvs ? [await readImage(texture, () => context.open(texture), context)] : [];
  if (images.length) primitive.material = { map: { ...PLAIN_TEXTURE, image: 0 } };
  return { nodes: [createNode('', [primitive])], images, clips: [] };
}

function skip(property: PlyProperty, read: ReadValue): void {
  for (let left = property.countType ? read(property.countType) : 1; left > 0; left--) read(property.type);
}

async function readVertices(
  { count, properties }: PlyElement,
  read: ReadValue,
  meshed: boolean,
  slices: Slices,
): Promise<Primitive> {
  const columns = (...names: string[]): number[] | undefined => {
    const found = names.map((each) => properties.findIndex(({ name, countType }) => !countType && name.match(`^(${each})$`)));
    return found.includes(-1) ? undefined : found;
  };
  const xyz = columns('x', 'y', 'z');
  if (!xyz) throw new Error('its vertices have no x, y and z');
  const normal = meshed ? columns('nx|normal_x', 'ny|normal_y', 'nz|normal_z') : undefined;
  const uv = columns('s|u|texture_[su]', 't|v|texture_[tv]');
  const rgb = columns('r|(diffuse_)?red', 'g|(diffuse_)?green', 'b|(diffuse_)?blue');
  const splat = columns('f_dc_0', 'f_dc_1', 'f_dc_2');

  const positions = new Positions(count);
  const normals = normal && new Float32Array(count * 3);
  const uvs = uv && new Float32Array(count * 2);
  // Alpha is left out, as MeshLab does: scanners and painting tools leave zeros in it.
  const colors = (rgb ?? splat) && new Uint8ClampedArray(count * 4).fill(255);
  // Some exporters write 0 to 255 in floats, which shows only once all have been seen.
  const unscaled = rgb && properties[rgb[0]].type.full === 1 ? new Uint8ClampedArray(count * 4).fill(255) : undefined;
  const row = new Float64Array(properties.length);
  let [kept, brightest] = [0, 0];
  await slices.each(count, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      for (let i = 0; i < row.length; i++) {
        if (properties[i].countType) skip(properties[i], read);
        else row[i] = read(properties[i].type);
      }
      if (!(Math.abs(row[xyz[0]]) + Math.abs(row[xyz[1]]) + Math.abs(row[xyz[2]]) < 1e38)) {
        if (meshed) throw new Error(`vertex ${vertex} is not a number`);
        continue; // A depth camera writes NaN where it saw nothing.
      }
      positions.add(row[xyz[0]], row[xyz[1]], row[xyz[2]]);
      if (normal) for (let i = 0; i < 3; i++) normals![kept * 3 + i] = row[normal[i]] || 0;
      if (uv) {
        uvs![kept * 2] = row[uv[0]];
        uvs![kept * 2 + 1] = 1 - row[uv[1]];
      }
      for (let i = 0; colors && i < 3; i++) {
        const value = rgb ? row[rgb[i]] / properties[rgb[i]].type.full : 0.5 + SPLAT_DC * row[splat![i]];
        colors[kept * 4 + i] = value * 255;
        if (unscaled) brightest = Math.max(brightest, (unscaled[kept * 4 + i] = value) || 0);
      }
      kept++;
    }
  });
  return {
    topology: 'points',
    origin: positions.origin,
    positions: positions.finish(),
    normals,
    uvs: uvs?.subarray(0, kept * 2),
    colors: (brightest > 2 ? unscaled : colors)?.subarray(0, kept * 4),
  };
}

interface Links {
  triangles: List<Uint32Array>;
  lines: List<Uint32Array>;
  /** Two for each of `triangles`, where faces have a `texcoord` list. */
  cornerUvs: List<Float32Array>;
}

/** Reads faces, strips or edges, and steps over any other element. */
async function readLinks(
  { name, count, properties }: PlyElement,
  read: ReadValue,
  positions: Float32Array | undefined,
  links: Links,
  slices: Slices,
): Promise<void> {
  const { triangles, lines, cornerUvs } = links;
  const roles = properties.map((property) => {
    if (name === 'edge') return /^vertex_?[12]$/.test(property.name) && 'end';
    if (!property.countType || (name !== 'face' && name !== 'tristrips')) return false;
    return /^vertex_ind(ex|ices)$/.test(property.name) ? 'corners' : property.name === 'texcoord' && 'uvs';
  });
  if (count && name === 'face' && !roles.includes('corners')) throw new Error('its faces have no "vertex_indices" list');
  if (count && !positions && roles.some(Boolean)) throw new Error(`its "${name}" element comes before its vertices`);
  const vertices = (positions?.length ?? 0) / 3;
  const checked = (index: number): number => {
    if (index >>> 0 === index && index < vertices) return index;
    throw new Error(`a ${name} uses vertex ${index}, and there are ${vertices}, counted from 0`);
  };
  const [corners, uvs]: number[][] = [[], []];
  await slices.each(properties.length && count, (from, to) => {
    for (let item = from; item < to; item++) {
      let [length, uvCount] = [0, 0];
      for (let i = 0; i < properties.length; i++) {
        const { type, countType } = properties[i];
        if (roles[i] === 'end') lines.push(checked(read(type)));
        else if (roles[i] === 'corners') for (const n = read(countType!); length < n; length++) corners[length] = read(type);
        else if (roles[i] === 'uvs') for (const n = read(countType!); uvCount < n; uvCount++) uvs[uvCount] = read(type);
        else skip(properties[i], read);
      }
      const first = triangles.length;
      if (name === 'tristrips') addStrips(triangles, corners.slice(0, length), checked);
      else if (length > 2) {
        for (let i = 0; i < length; i++) checked(corners[i]);
        addPolygon(triangles, corners, length, positions!);
      }
      for (let i = first; i < triangles.length && roles.includes('uvs'); i++) {
        const corner = corners.indexOf(triangles.items[i]) * 2;
        cornerUvs.push(corner < uvCount ? uvs[corner] : 0);
        cornerUvs.push(corner < uvCount ? 1 - uvs[corner + 1] : 0);
      }
    }
    checkCount(triangles.length / 3, MAX_TRIANGLES, 'or more triangles');
  });
}

/** In a `tristrips` list, -1 starts a new strip. */
function addStrips(triangles: List<Uint32Array>, corners: number[], checked: (index: number) => number): void {
  for (let i = 0, run = 0; i < corners.length; i++) {
    run = corners[i] < 0 ? 0 : run + 1;
    if (run > 2) for (const back of run & 1 ? [2, 1, 0] : [1, 2, 0]) triangles.push(checked(corners[i - back]));
  }
}
