// 3D Tiles made in code. Arguments are in a scene's axes (X east, Y up, Z south), and are written in the format's own. It loads in Node too.
import { bytesOf, concat, Gltf } from '../models.js';

const zUp = ([x, y, z]) => [x, -z, y];
const padded = (bytes, before = 0, fill = 0) => concat(bytes, new Uint8Array(-(before + bytes.byteLength) & 7).fill(fill));
const jsonBytes = (json, before) => (json ? padded(bytesOf(JSON.stringify(json)), before, 32) : new Uint8Array());

/** Level rectangles `[x0, z0, x1, z1, y]` that face up. */
export const floors = (...rectangles) => ({
  positions: rectangles.flatMap(([x0, z0, x1, z1, y = 0]) => [x0, y, z1, x1, y, z1, x1, y, z0, x0, y, z0]),
  indices: rectangles.flatMap((_, at) => [0, 1, 2, 0, 2, 3].map((corner) => at * 4 + corner)),
});

/** An unlit glTF, of a colour whose parts are 0 or 255. `more(gltf)` may return `{ primitive, node }` to add to those. */
export function glb(mesh, color, more) {
  const gltf = new Gltf();
  const material = gltf.unlit(color.map((part) => part / 255));
  const { primitive, node } = more?.(gltf) ?? {};
  gltf.node({ mesh: gltf.mesh(mesh, { material, ...primitive }), ...node });
  return gltf.glb();
}

/** A typed array among `columns` goes in the binary body. `columns[name].as` says more of it. */
function table(columns, before) {
  let body = new Uint8Array();
  const entries = Object.entries(columns ?? {}).map(([name, values]) => {
    if (!ArrayBuffer.isView(values)) return [name, values];
    const byteOffset = body.length;
    body = padded(concat(body, values));
    return [name, { byteOffset, ...values.as }];
  });
  return [jsonBytes(columns && Object.fromEntries(entries), before), body];
}

function tableFile(magic, features, batch, rest = new Uint8Array(), flags = []) {
  const headerBytes = 28 + flags.length * 4;
  const tables = [...table(features, headerBytes), ...table(batch, 0)];
  const body = concat(...tables, padded(rest));
  const header = Uint32Array.of(1, headerBytes + body.length, ...tables.map(({ length }) => length), ...flags);
  return concat(bytesOf(magic), header, body);
}

export const b3dm = (model, features, batch) => tableFile('b3dm', { BATCH_LENGTH: 0, ...features }, batch, model);

/** `model` is a GLB, or the URL of one. */
export function i3dm(model, places, features, batch) {
  const linked = typeof model === 'string';
  const all = { INSTANCES_LENGTH: places.length, POSITION: Float32Array.from(places.flatMap(zUp)), ...features };
  return tableFile('i3dm', all, batch, linked ? padded(bytesOf(model), 0, 32) : model, [+!linked]);
}

export const pnts = (places, features, batch) =>
  tableFile('pnts', { POINTS_LENGTH: places.length, POSITION: Float32Array.from(places.flatMap(zUp)), ...features }, batch);

export function cmpt(...files) {
  const body = concat(...files);
  return concat(bytesOf('cmpt'), Uint32Array.of(1, 16 + body.length, files.length), body);
}

/** Gives a glTF one table of `EXT_structural_metadata`, with a string and a number in each row. */
export function addMetadata(gltf, rows) {
  const names = rows.map(({ name }) => bytesOf(name));
  const ends = names.map((_, at) => concat(...names.slice(0, at + 1)).length);
  const kinds = { name: { type: 'STRING' }, storeys: { type: 'SCALAR', componentType: 'UINT16' } };
  const properties = {
    name: { values: gltf.view(concat(...names)), stringOffsets: gltf.view(Uint32Array.of(0, ...ends)) },
    storeys: { values: gltf.view(Uint16Array.from(rows, ({ storeys }) => storeys)) },
  };
  gltf.json.extensionsUsed.push('EXT_structural_metadata');
  gltf.json.extensions = {
    EXT_structural_metadata: {
      schema: { id: 'town', classes: { house: { properties: kinds } } },
      propertyTables: [{ class: 'house', count: rows.length, properties }],
    },
  };
}

/** A bounding volume over a rectangle. */
export const box = ([x0, z0, x1, z1], low = -2, high = 2) => ({
  box: [
    ...zUp([(x0 + x1) / 2, (low + high) / 2, (z0 + z1) / 2]),
    (x1 - x0) / 2,
    0,
    0,
    0,
    (z1 - z0) / 2,
    0,
    0,
    0,
    (high - low) / 2,
  ],
});

export const tile = (boundingVolume, uri, geometricError = 0, more = {}) => ({
  boundingVolume,
  geometricError,
  ...(uri && { content: { uri } }),
  ...more,
});

export const tileset = (root, version = '1.1') => ({
  asset: { version },
  geometricError: 10_000,
  root: { refine: 'REPLACE', ...root },
});

/** The subtree file whose root is `[level, x, y, z?]`. `tiles` lists every such tile of the tree, and `filled` those with content. */
export function subtree(root, levels, tiles, filled) {
  const axes = root.length - 1;
  const below = (list, depths) =>
    list.flatMap(([level, ...cell]) => {
      const depth = level - root[0];
      if (!depths(depth) || cell.some((part, axis) => part >> depth !== root[axis + 1])) return [];
      let morton = 0;
      for (let bit = 0; bit < depth * axes; bit++) morton |= ((cell[bit % axes] >> Math.floor(bit / axes)) & 1) << bit;
      return depth === levels ? morton : morton + (2 ** (axes * depth) - 1) / (2 ** axes - 1);
    });
  const inside = (depth) => depth >= 0 && depth < levels;
  const size = Math.ceil(2 ** (axes * levels) / 64) * 8;
  const bits = new Uint8Array(size * 3);
  const lists = [below(tiles, inside), below(filled, inside), below(tiles, (depth) => depth === levels)];
  const [tileAvailability, content, childSubtreeAvailability] = lists.map((list, bitstream) => {
    for (const bit of list) bits[bitstream * size + (bit >> 3)] |= 1 << (bit & 7);
    return list.length ? { bitstream, availableCount: list.length } : { constant: 0 };
  });
  const json = jsonBytes({
    buffers: [{ byteLength: bits.length }],
    bufferViews: lists.map((_, at) => ({ buffer: 0, byteOffset: at * size, byteLength: size })),
    tileAvailability,
    contentAvailability: [content],
    childSubtreeAvailability,
  });
  return concat(bytesOf('subt'), Uint32Array.of(1, json.length, 0, bits.length, 0), json, bits);
}
