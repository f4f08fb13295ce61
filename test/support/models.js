// Models made in code, for tests and benchmarks.

export const bytesOf = (text) => new TextEncoder().encode(text);
const view = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

export function concat(...parts) {
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.byteLength, 0));
  parts.reduce((at, part) => (bytes.set(view(part), at), at + part.byteLength), 0);
  return bytes;
}

/** A unit square about the origin, facing +Z. */
export const SQUARE = {
  positions: [-0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0, -0.5, 0.5, 0],
  uvs: [0, 1, 1, 1, 1, 0, 0, 0],
  indices: [0, 1, 2, 0, 2, 3],
};

/** A rippled sheet in x and z, one unit across, of `2 * cells * cells` triangles. */
export function sheet(cells) {
  const side = cells + 1;
  const [positions, normals] = [new Float32Array(side * side * 3), new Float32Array(side * side * 3)];
  const indices = new Uint32Array(cells * cells * 6);
  for (let i = 0; i < side * side; i++) {
    const [x, z] = [(i % side) / cells - 0.5, Math.floor(i / side) / cells - 0.5];
    const [slopeX, slopeZ] = [Math.cos(x * 20) * Math.sin(z * 20) * 0.6, Math.sin(x * 20) * Math.cos(z * 20) * 0.6];
    const length = Math.hypot(slopeX, 1, slopeZ);
    positions.set([x, Math.sin(x * 20) * Math.sin(z * 20) * 0.03, z], i * 3);
    normals.set([-slopeX / length, 1 / length, -slopeZ / length], i * 3);
  }
  for (let cell = 0; cell < cells * cells; cell++) {
    const corner = cell + Math.floor(cell / cells);
    indices.set([corner, corner + side, corner + 1, corner + 1, corner + side, corner + side + 1], cell * 6);
  }
  return { positions, normals, indices };
}

export function binaryStl({ positions, normals, indices }, header = '') {
  const data = new DataView(new ArrayBuffer(84 + (indices.length / 3) * 50));
  view(data).set(bytesOf(header));
  data.setUint32(80, indices.length / 3, true);
  for (let i = 0; i < indices.length * 3; i++) {
    data.setFloat32(96 + Math.floor(i / 9) * 50 + (i % 9) * 4, positions[indices[Math.floor(i / 3)] * 3 + (i % 3)], true);
  }
  // Only three.js reads the normals of facets.
  for (let facet = 0; normals && facet < indices.length / 3; facet++) {
    for (let axis = 0; axis < 3; axis++)
      data.setFloat32(84 + facet * 50 + axis * 4, normals[indices[facet * 3] * 3 + axis], true);
  }
  return view(data);
}

export async function png(...rows) {
  const context = new OffscreenCanvas(rows[0].length * 8, rows.length * 8).getContext('2d');
  rows.forEach((row, y) => row.forEach((color, x) => Object.assign(context, { fillStyle: color }).fillRect(x * 8, y * 8, 8, 8)));
  return new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer());
}

/** A KTX2 file in UASTC's solid blocks. `color` is RGB or RGBA bytes, or a function that gives them for a block's x and y from 0 to 1. */
export function ktx2(color, side = 4, levelCount = 1) {
  const colorAt = typeof color === 'function' ? color : () => color;
  const levels = Array.from({ length: levelCount }, (_, level) => {
    const across = Math.ceil((side >> level) / 4);
    return BigUint64Array.from({ length: across * across * 2 }, (_, at) => {
      if (at & 1) return 0n;
      const [red, green, blue, alpha = 255] = colorAt(((at / 2) % across) / across, Math.floor(at / 2 / across) / across);
      // A block also holds its nearest ETC1 colour, which the transcoder copies.
      const etc = 0x11 | ((red >> 3) << 6) | ((green >> 3) << 11) | ((blue >> 3) << 16);
      return BigInt(0x17 + red * 2 ** 5 + green * 2 ** 13 + blue * 2 ** 21 + alpha * 2 ** 29) | (BigInt(etc) << 37n);
    });
  });
  const formatAt = 80 + 24 * levelCount;
  const header = [0, 1, side, side, 0, 0, 1, levelCount, 0, formatAt, 44, 0, 0, 0, 0, 0, 0];
  const channels = colorAt(0, 0).length === 4 ? 3 : 0;
  const format = [
    44,
    0,
    2 | (40 << 16),
    166 | (1 << 8) | (2 << 16),
    3 | (3 << 8),
    16,
    0,
    (127 << 16) | (channels << 24),
    0,
    0,
    -1,
  ];
  const padding = new Uint8Array(-(formatAt + 44) & 15);
  let offset = formatAt + 44 + padding.length;
  const index = levels.flatMap(({ byteLength }) => [(offset += byteLength) - byteLength, 0, byteLength, 0, byteLength, 0]);
  const signature = new Uint8Array([0xab, ...bytesOf('KTX 20'), 0xbb, 13, 10, 26, 10]);
  return concat(signature, new Uint32Array([...header, ...index, ...format]), padding, ...levels);
}

const COMPONENT_TYPES = { Int8: 5120, Uint8: 5121, Int16: 5122, Uint16: 5123, Uint32: 5125, Float32: 5126 };

/** Writes a glTF piece by piece. Each method returns the index of what it added. */
export class Gltf {
  json = { asset: { version: '2.0' } };
  #chunks = [];
  #length = 0;

  add(list, value) {
    return (this.json[list] ??= []).push(value) - 1;
  }

  view(array, extra) {
    const byteOffset = this.#length;
    this.#chunks.push(array, new Uint8Array(-array.byteLength & 3));
    this.#length += (array.byteLength + 3) & ~3;
    return this.add('bufferViews', { buffer: 0, byteOffset, byteLength: array.byteLength, ...extra });
  }

  accessor(values, size, extra) {
    const array = ArrayBuffer.isView(values) ? values : new Float32Array(values);
    const range = (pick) =>
      Array.from({ length: size }, (_, axis) =>
        array.reduce((best, value, i) => (i % size === axis ? pick(best, value) : best), array[axis]),
      );
    return this.add('accessors', {
      bufferView: this.view(array),
      count: array.length / size,
      type: { 1: 'SCALAR', 16: 'MAT4' }[size] ?? `VEC${size}`,
      componentType: COMPONENT_TYPES[array.constructor.name.replace('Array', '')],
      min: range(Math.min),
      max: range(Math.max),
      ...extra,
    });
  }

  mesh({ positions, normals, uvs, indices } = SQUARE, { attributes, ...primitive } = {}) {
    return this.add('meshes', {
      primitives: [
        {
          attributes: {
            POSITION: this.accessor(positions, 3),
            NORMAL: normals && this.accessor(normals, 3),
            TEXCOORD_0: uvs && this.accessor(uvs, 2),
            ...attributes,
          },
          indices: indices && this.accessor(new Uint32Array(indices), 1),
          ...primitive,
        },
      ],
    });
  }

  /** An unlit material of a linear colour, so that a test can read it back from a pixel. */
  unlit(baseColorFactor, { baseColorTexture, ...extra } = {}) {
    this.json.extensionsUsed = ['KHR_materials_unlit'];
    return this.add('materials', {
      pbrMetallicRoughness: { baseColorFactor, baseColorTexture },
      extensions: { KHR_materials_unlit: {} },
      ...extra,
    });
  }

  node(node) {
    return this.add('nodes', node);
  }

  /** Each channel is `[node, path, times, values, interpolation]`. */
  clip(name, ...channels) {
    return this.add('animations', {
      name,
      channels: channels.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
      samplers: channels.map(([, path, times, values, interpolation]) => ({
        input: this.accessor(times, 1),
        output: this.accessor(values, { rotation: 4, weights: 1 }[path] ?? 3),
        interpolation,
      })),
    });
  }

  /** Each channel is `[pointer, times, values, size, interpolation]`, as KHR_animation_pointer has it. */
  pointerClip(name, ...channels) {
    return this.add('animations', {
      name,
      channels: channels.map(([pointer], sampler) => ({
        sampler,
        target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
      })),
      samplers: channels.map(([, times, values, size = 1, interpolation]) => ({
        input: this.accessor(times, 1),
        output: this.accessor(values, size),
        interpolation,
      })),
    });
  }

  get binary() {
    return concat(...this.#chunks);
  }

  text(uri) {
    const children = new Set(this.json.nodes?.flatMap((node) => node.children ?? []));
    const scenes = [{ nodes: [...(this.json.nodes?.keys() ?? [])].filter((index) => !children.has(index)) }];
    return JSON.stringify({ scene: 0, scenes, buffers: [{ byteLength: this.#length, uri }], ...this.json });
  }

  glb() {
    const text = bytesOf(this.text());
    const json = concat(text, bytesOf(' '.repeat(-text.length & 3)));
    const header = new Uint32Array([0x46546c67, 2, 28 + json.length + this.#length, json.length, 0x4e4f534a]);
    return concat(header, json, new Uint32Array([this.#length, 0x4e4942]), this.binary);
  }

  file(name = 'model.glb') {
    return new File([this.glb()], name);
  }
}

/** A glTF of one Draco-compressed mesh. `draco` is the encoder module. */
export function dracoGltf(draco, { positions, indices }) {
  const [mesh, builder, packed] = [new draco.Mesh(), new draco.MeshBuilder(), new draco.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, indices.length / 3, new Uint32Array(indices));
  const id = builder.AddFloatAttributeToMesh(mesh, draco.POSITION, positions.length / 3, 3, new Float32Array(positions));
  const length = new draco.Encoder().EncodeMeshToDracoBuffer(mesh, packed);
  const gltf = new Gltf();
  const bufferView = gltf.view(Int8Array.from({ length }, (_, i) => packed.GetValue(i)));
  const primitive = {
    attributes: { POSITION: gltf.add('accessors', { count: positions.length / 3, type: 'VEC3', componentType: 5126 }) },
    indices: gltf.add('accessors', { count: indices.length, type: 'SCALAR', componentType: 5125 }),
    extensions: { KHR_draco_mesh_compression: { bufferView, attributes: { POSITION: id } } },
  };
  gltf.node({ mesh: gltf.add('meshes', { primitives: [primitive] }) });
  gltf.json.extensionsRequired = gltf.json.extensionsUsed = ['KHR_draco_mesh_compression'];
  return gltf;
}
