// Tilesets too large to store, made a file at a time: quadtrees about the origin, with Z up and their lowest point at 0.
import { bytesOf, concat, Gltf } from '../../support/models.js';
import { FOV, HEIGHT, radians } from './common.js';

/** Pixels that a tile may err by: 3d-tiles-renderer's default, and ours at the default `detail`. */
export const ERROR_TARGET = 16;
export const FOCAL_PIXELS = HEIGHT / 2 / Math.tan(radians(FOV / 2));
const LEVELS_PER_FILE = 4;

/** From 0 to 1, and the same for the same whole numbers. */
function hash(a, b, c) {
  let bits = Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

const PLOTS = 32;
const TALLEST = 50;
/** The roof, then the walls: a normal, and four corners whose bits are x, y and z. */
const FACES = [
  { normal: [0, 1, 0], corners: [2, 6, 7, 3] },
  { normal: [1, 0, 0], corners: [1, 3, 7, 5] },
  { normal: [-1, 0, 0], corners: [0, 4, 6, 2] },
  { normal: [0, 0, 1], corners: [4, 5, 7, 6] },
  { normal: [0, 0, -1], corners: [0, 2, 3, 1] },
];

/** Flat ground, with a building on each plot. Above the leaves, one building stands for all those of its plot. */
function cityTile({ level, x, y, width, middle }) {
  const quads = PLOTS * PLOTS * FACES.length + 1;
  const [positions, normals, colors] = [new Float32Array(quads * 12), new Float32Array(quads * 12), new Uint8Array(quads * 16)];
  let vertex = 0;
  const addFace = ({ normal, corners }, ends, color) => {
    for (const corner of corners) {
      for (let axis = 0; axis < 3; axis++) positions[vertex * 3 + axis] = ends[(corner >> axis) & 1][axis];
      normals.set(normal, vertex * 3);
      colors.set(color, vertex++ * 4);
    }
  };
  const [half, plot] = [width / 2, width / PLOTS];
  const ground = [-half, half].map((end) => [end, 0, end]);
  addFace(FACES[0], ground, [40, 50, 40, 255]);
  for (let at = 0; at < PLOTS * PLOTS; at++) {
    const [column, row] = [at % PLOTS, Math.floor(at / PLOTS)];
    const random = (part) => hash(x * PLOTS + column, y * PLOTS + row, level * 8 + part);
    const [east, south] = [(column + 0.5) * plot - half, half - (row + 0.5) * plot];
    const [across, deep] = [0, 1].map((part) => plot * (0.25 + 0.15 * random(part)));
    const ends = [
      [east - across, 0, south - deep],
      [east + across, TALLEST * (0.2 + 0.8 * random(2) ** 3), south + deep],
    ];
    const color = [120 + 100 * random(3), 120 + 60 * random(3), 90 + 90 * random(4), 255];
    for (const face of FACES) addFace(face, ends, color);
  }
  const indices = new Uint16Array(quads * 6).map((_, at) => 4 * Math.floor(at / 6) + Number('012023'[at % 6]));
  const gltf = new Gltf();
  const material = gltf.add('materials', { pbrMetallicRoughness: { metallicFactor: 0 } });
  const attributes = { COLOR_0: gltf.accessor(colors, 4, { normalized: true }) };
  const mesh = gltf.mesh({ positions, normals, indices }, { material, attributes });
  gltf.node({ mesh, translation: [middle[0], 0, -middle[1]] });
  return gltf.glb();
}

/** A tile's error is its plots' diagonal. That is more than any building's height, so it never understates. */
export const CITY = {
  refine: 'REPLACE',
  extension: 'glb',
  perTile: PLOTS * PLOTS * FACES.length * 2 + 2,
  leafWidth: 20 * PLOTS,
  top: TALLEST,
  errorOf: (width) => (Math.SQRT2 * width) / PLOTS,
  content: cityTile,
};

const POINTS_ACROSS = 136;
const RELIEF = 24;

/** A point somewhere in each cell of a grid, on rolling fields. */
function cloudTile({ level, x, y, width, middle }) {
  const count = POINTS_ACROSS ** 2;
  const [positions, colors] = [new Float32Array(count * 3), new Uint8Array(count * 3)];
  for (let at = 0; at < count; at++) {
    const [column, row] = [at % POINTS_ACROSS, Math.floor(at / POINTS_ACROSS)];
    const random = (part) => hash(x * POINTS_ACROSS + column, y * POINTS_ACROSS + row, level * 8 + part);
    const offset = [column, row].map((step, axis) => ((step + random(axis)) / POINTS_ACROSS - 0.5) * width);
    const [east, north] = [middle[0] + offset[0], middle[1] + offset[1]];
    const height = (2 + Math.sin(east / 70) * Math.cos(north / 90) + Math.sin((east + north) / 40)) / 4;
    const [field, grain] = [hash(Math.floor(east / 30), Math.floor(north / 45), 0), 30 * random(2)];
    positions.set([...offset, RELIEF * height], at * 3);
    colors.set([60 + 130 * height + grain, 110 + 100 * field + grain, 50 + grain], at * 3);
  }
  const table = JSON.stringify({
    POINTS_LENGTH: count,
    RTC_CENTER: [...middle, 0],
    POSITION: { byteOffset: 0 },
    RGB: { byteOffset: positions.byteLength },
  });
  const json = bytesOf(table.padEnd(table.length + (-(28 + table.length) & 7)));
  const body = positions.byteLength + colors.length;
  const header = new Uint32Array([1, 28 + json.length + body, json.length, body, 0, 0]);
  return concat(bytesOf('pnts'), header, json, positions, colors);
}

export const POINT_PIXELS = 2;

/** A tile's error is such that it is refined once its points are too far apart to meet. */
export const CLOUD = {
  refine: 'ADD',
  extension: 'pnts',
  perTile: POINTS_ACROSS ** 2,
  leafWidth: POINTS_ACROSS / 4,
  top: RELIEF,
  errorOf: (width) => ((ERROR_TARGET / POINT_PIXELS) * width) / POINTS_ACROSS,
  content: cloudTile,
};

/** The shallowest tree of a kind, `CITY` or `CLOUD`, whose tiles hold `count` triangles or points in all. */
export function quadtree({ refine, extension, perTile, leafWidth, top, errorOf, content }, count) {
  const depth = Math.max(Math.ceil(Math.log2((3 * count) / perTile + 1) / 2) - 1, 0);
  const side = leafWidth * 2 ** depth;

  function tileAt(level, x, y) {
    const width = side / 2 ** level;
    const middle = [x, y].map((step) => (step + 0.5) * width - side / 2);
    return { level, x, y, width, middle, name: `${level}-${x}-${y}`, error: level < depth ? errorOf(width) : 0 };
  }
  const childrenOf = ({ level, x, y }) =>
    level < depth ? [0, 1, 2, 3].map((at) => tileAt(level + 1, 2 * x + (at & 1), 2 * y + (at >> 1))) : [];

  function describe(tile, isExternal) {
    const half = tile.width / 2;
    return {
      boundingVolume: { box: [...tile.middle, top / 2, half, 0, 0, 0, half, 0, 0, 0, top / 2] },
      // An external tileset is only a link, and must be followed whenever its parent is refined.
      geometricError: isExternal ? errorOf(2 * tile.width) : tile.error,
      content: { uri: `${tile.name}.${isExternal ? 'json' : extension}` },
      ...(!isExternal &&
        tile.level < depth && { children: childrenOf(tile).map((each) => describe(each, each.level % LEVELS_PER_FILE === 0)) }),
    };
  }
  const tileset = (root, geometricError) =>
    bytesOf(JSON.stringify({ asset: { version: '1.1' }, geometricError, root: { ...root, refine } }));

  /** `sample.json` has one tile, for a contender to load its code and compile its shaders on. */
  function file(name) {
    const root = tileAt(0, 0, 0);
    if (name === 'tileset.json') return tileset(describe(root), side);
    if (name === 'sample.json')
      return tileset(
        { ...describe(root), geometricError: 0, content: { uri: `sample.${extension}` }, children: undefined },
        side,
      );
    if (name === `sample.${extension}`) return content(root);
    const [, level, x, y, type] = /^(\d+)-(\d+)-(\d+)\.(\w+)$/.exec(name) ?? [];
    const tile = type && tileAt(Number(level), Number(x), Number(y));
    if (type === 'json') return tileset(describe(tile), errorOf(2 * tile.width));
    return type === extension ? content(tile) : undefined;
  }

  /** The contents that a camera at `eye`, with Y up, needs in any direction, and a margin. */
  function namesAround(eye, tile = tileAt(0, 0, 0)) {
    const gaps = [eye[0], -eye[2]].map((part, axis) => Math.max(Math.abs(part - tile.middle[axis]) - tile.width / 2, 0));
    const isRefined = 1.1 * tile.error * FOCAL_PIXELS > ERROR_TARGET * Math.hypot(...gaps, Math.max(eye[1] - top, 0));
    return [`${tile.name}.${extension}`, ...(isRefined ? childrenOf(tile).flatMap((each) => namesAround(eye, each)) : [])];
  }

  return { side, file, namesAround };
}
