import { expect } from 'chai';
import fc from 'fast-check';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { dracoGltf } from '../../support/draco.js';
import { Gltf, ktx2, png, sheet, SQUARE } from '../../support/models.js';
import { cornersOf, primitivesOf, read, refuses } from './support.js';

const CORNERS = SQUARE.indices.map((vertex) => SQUARE.positions.slice(vertex * 3, vertex * 3 + 3));
const sorted = (corners) => corners.map(String).sort();

function square(edit, primitive) {
  const gltf = new Gltf();
  gltf.node({ name: 'square', mesh: gltf.mesh(SQUARE, primitive) });
  edit?.(gltf.json, gltf);
  return gltf;
}

const textured = (image) =>
  square(
    (json, gltf) => {
      const source = gltf.add('images', typeof image === 'string' ? { uri: image } : { bufferView: gltf.view(image) });
      const texture = typeof image === 'string' ? { source } : { extensions: { KHR_texture_basisu: { source } } };
      gltf.unlit([1, 1, 1, 1], { baseColorTexture: { index: gltf.add('textures', texture) } });
    },
    { material: 0 },
  );

/** Counts the workers that `run` starts, which `Worker` may stand in for. */
async function workersIn(run, Worker = globalThis.Worker) {
  const real = globalThis.Worker;
  let answers = 0;
  globalThis.Worker = class extends Worker {
    constructor(...options) {
      super(...options);
      this.addEventListener('message', ({ data }) => {
        answers += data.output ? 1 : 0;
      });
    }
  };
  await run().finally(() => {
    globalThis.Worker = real;
  });
  return answers;
}

describe('glTF', () => {
  it("reads a sparse accessor's lists from their own starts, whatever the accessor's offset", async () => {
    const gltf = square((json, gltf) =>
      Object.assign(json.accessors[0], {
        bufferView: gltf.view(new Float32Array([7, 7, 7, ...SQUARE.positions])),
        byteOffset: 12,
        sparse: {
          count: 1,
          indices: { bufferView: gltf.view(new Uint32Array([1])), componentType: 5125 },
          values: { bufferView: gltf.view(new Float32Array([4, 5, 6])) },
        },
      }),
    );
    const [{ positions }] = primitivesOf(await read({ 'a.glb': gltf.glb() }));
    expect([...positions]).to.deep.equal(SQUARE.positions.toSpliced(3, 3, 4, 5, 6));
  });

  it('reads a GLB, a data URI, and files with escaped names', async () => {
    const gltf = square();
    for (const files of [
      gltf.glb(),
      `\uFEFF\r\n${gltf.text(`data:application/octet-stream;base64,${btoa(String.fromCharCode(...gltf.binary))}`)}`,
      { 'a.GLTF': gltf.text('data/100% %E2%9D%A4.bin'), '100% ❤.bin': gltf.binary },
    ])
      expect(cornersOf(await read(files))).to.deep.equal(CORNERS);
  });

  it('lists strips, fans and loops as triangles and segments', async () => {
    const indices = {};
    for (const mode of [2, 3, 5, 6])
      indices[mode] = primitivesOf(await read(square(null, { mode, indices: undefined }).glb()))[0].indices.join('');
    expect(indices).to.deep.equal({ 2: '01122330', 3: '011223', 5: '012132', 6: '120230' });
  });

  it('falls back to the base material for a required material extension', async () => {
    const model = await read(
      square(
        (json) => {
          json.extensionsRequired = json.extensionsUsed = ['KHR_materials_sheen'];
          json.materials = [
            { pbrMetallicRoughness: { baseColorFactor: [0.2140411, 0, 0, 1] }, extensions: { KHR_materials_sheen: {} } },
          ];
        },
        { material: 0 },
      ).glb(),
    );
    expect(primitivesOf(model)[0].material.color[0]).to.be.closeTo(0.5, 1e-6);
  });

  it('names a missing texture, and keeps the mesh', async () => {
    const model = await read({ 'a.glb': textured('maps/rust%202.png').glb(), 'other.png': await png(['red']) });
    expect(model.reports).to.deep.equal(['the texture "maps/rust 2.png" is left out: it is not among the files given']);
    expect(cornersOf(model)).to.deep.equal(CORNERS);
  });

  it('leaves out the textures that together declare too many pixels', async () => {
    const vast = await png(['red']);
    vast.set([0, 0, 64, 0, 0, 0, 64, 0], 16);
    const { reports } = await read(
      square((json, gltf) => {
        const bufferView = gltf.view(vast);
        for (let i = 0; i < 4; i++) gltf.add('textures', { source: gltf.add('images', { bufferView }) });
      }).glb(),
    );
    expect(reports.join()).to.match(/^the texture "image 3" is left out: .* unpack to 4097 MB; the limit is 4096 MB$/);
  });

  it('reads meshopt', async () => {
    await MeshoptEncoder.ready;
    const packed = MeshoptEncoder.encodeGltfBuffer(
      new Uint8Array(new Float32Array(SQUARE.positions).buffer),
      4,
      12,
      'ATTRIBUTES',
    );
    const model = await read(
      square(({ bufferViews }, gltf) => {
        gltf.view(packed);
        const extension = { ...bufferViews.pop(), count: 4, byteStride: 12, mode: 'ATTRIBUTES' };
        bufferViews[0] = { buffer: 1, byteLength: 48, extensions: { EXT_meshopt_compression: extension } };
      }).glb(),
    );
    expect(cornersOf(model)).to.deep.equal(CORNERS);
  });

  it('reads a small Draco mesh in place, and a large one in a worker', async () => {
    for (const [mesh, workers] of [
      [sheet(2), 0],
      [sheet(150), 1],
    ]) {
      const file = (await dracoGltf(mesh)).glb();
      expect(
        await workersIn(async () => {
          const corners = cornersOf(await read(file));
          expect(corners.length).to.equal(mesh.indices.length);
          expect(sorted(corners.filter(([x]) => x === 0.5))).to.deep.equal(
            sorted([...mesh.indices].map((i) => [...mesh.positions.subarray(i * 3, i * 3 + 3)]).filter(([x]) => x === 0.5)),
          );
        }),
      ).to.equal(workers);
    }
  });

  it('transcodes a small KTX2 image in place, and a large one in a worker', async () => {
    for (const [side, workers] of [
      [4, 0],
      [1024, 1],
    ]) {
      expect(
        await workersIn(async () => {
          const {
            images: [{ data }],
            reports,
          } = await read(textured(ktx2([10, 200, 30, 128], side)).glb());
          expect([reports, data?.width, ...(data?.rgba.subarray(-4) ?? [])]).to.deep.equal([[], side, 10, 200, 30, 128]);
        }),
      ).to.equal(workers);
    }
  });

  it('gives a pose to a node with a matrix that a clip moves, also a mirrored one', async () => {
    const file = square((json, gltf) => {
      json.nodes[0].matrix = [-2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1];
      gltf.clip('turn', [0, 'rotation', [0], [0, 0, 0, 1]]);
    }).glb();
    const [{ translation, rotation, scale }] = (await read(file)).nodes;
    expect([...translation, ...rotation.map(Math.abs), ...scale]).to.deep.equal([5, 6, 7, 0, 0, 0, 1, -2, 3, 4]);
  });

  it('decodes on the main thread where workers are forbidden', async () => {
    const file = (await dracoGltf(sheet(150))).glb();
    const check = async () => expect(primitivesOf(await read(file))[0].indices.length).to.equal(150 * 150 * 6);
    function Forbidden() {
      throw new DOMException('blocked', 'SecurityError');
    }
    expect(await workersIn(check, Forbidden)).to.equal(0);
  });

  it('reads accessors of any type, stride and offset', () => {
    const types = fc.constantFrom([Int8Array, 127], [Uint8Array, 255], [Int16Array, 32767], [Uint16Array, 65535], [Float32Array]);
    const values = fc.array(fc.integer({ min: -32768, max: 65535 }), { minLength: 12, maxLength: 12 });
    return fc.assert(
      fc.asyncProperty(
        types,
        values,
        fc.nat(3),
        fc.nat(3),
        fc.boolean(),
        async ([Type, full], given, gap, offset, normalized) => {
          const stored = Type.from(given);
          const interleaved = new Type(offset + 4 * (3 + gap)).fill(9);
          for (let vertex = 0; vertex < 4; vertex++)
            interleaved.set(stored.slice(vertex * 3, vertex * 3 + 3), offset + vertex * (3 + gap));
          const file = square((json, gltf) => {
            const bufferView = gltf.view(interleaved, { byteStride: (3 + gap) * Type.BYTES_PER_ELEMENT });
            const byteOffset = offset * Type.BYTES_PER_ELEMENT;
            json.meshes[0].primitives[0].attributes.POSITION = gltf.accessor(stored, 3, { bufferView, byteOffset, normalized });
          }).glb();
          const expected = Float32Array.from(stored, (value) => (normalized && full ? Math.max(value / full, -1) : value));
          expect(primitivesOf(await read(file))[0].positions).to.deep.equal(expected);
        },
      ),
    );
  });

  it('gives each texture the set of coordinates that it names, and says so when a third has no room', async () => {
    const image = await png(['red']);
    const readWith = async (...sets) => {
      const file = square(
        (json, gltf) => {
          const index = gltf.add('textures', { source: gltf.add('images', { bufferView: gltf.view(image) }) });
          const [baseColorTexture, normalTexture, occlusionTexture] = sets.map((texCoord) => ({ index, texCoord }));
          gltf.unlit([1, 1, 1, 1], { baseColorTexture, normalTexture, occlusionTexture });
          for (const set of [0, 1, 2, 3])
            json.meshes[0].primitives[0].attributes[`TEXCOORD_${set}`] = gltf.accessor(Array(8).fill(set), 2);
        },
        { material: 0 },
      ).glb();
      const model = await read(file);
      const [{ material, uvs, uvs2 }] = primitivesOf(model);
      const textures = [material.map, material.normalMap, material.occlusionMap].filter(Boolean);
      return [...textures.map(({ uvSet }) => [uvs, uvs2][uvSet][0]), ...model.reports];
    };
    for (const sets of [[0], [1], [2], [3, 0], [2, 1, 2], [0, 0, 3]]) expect(await readWith(...sets)).to.deep.equal(sets);
    expect((await readWith(2, 1, 0)).join()).to.match(/^2,1,texture 0 is left out of material 0, which uses more than two sets/);
  });

  it('keeps the alpha of vertex colours unless the material is opaque, as the default one is', async () => {
    const alphas = [];
    for (const alphaMode of ['MASK', 'BLEND', 'OPAQUE', undefined]) {
      const file = square((json, gltf) => {
        const [primitive] = json.meshes[0].primitives;
        primitive.attributes.COLOR_0 = gltf.accessor(new Uint8Array(16).fill(51), 4, { normalized: true });
        primitive.material = alphaMode && gltf.unlit([1, 1, 1, 1], { alphaMode });
      }).glb();
      alphas.push(primitivesOf(await read(file))[0].colors[3]);
    }
    expect(alphas).to.deep.equal([51, 51, 255, 255]);
  });
});

describe('bad glTF', () => {
  const CASES = [
    [
      (json) => {
        json.extensionsRequired = ['ACME_holograms'];
      },
      /requires the glTF extension ACME_holograms/,
    ],
    [
      (json) => {
        json.asset.version = '1.0';
      },
      /glTF 1.0; only glTF 2/,
    ],
    [
      (json) => {
        json.nodes[0].mesh = 7;
      },
      /refers to mesh 7/,
    ],
    [
      (json) => {
        json.nodes[0].children = [0];
      },
      /loop/,
    ],
    [
      (json) => {
        json.nodes[0].scale = [1, null, 1];
      },
      /node 0 has an invalid scale/,
    ],
    [
      (json) => {
        json.accessors[0].count = 3;
        json.accessors[1].count = 3;
      },
      /uses vertex 3, and has 3/,
    ],
    [
      (json) => {
        json.accessors[0].count = 1e9;
      },
      /accessor 0 declares 1,000,000,000 items, more than its buffer view holds/,
    ],
    [
      (json) => {
        json.accessors[0] = { count: 1e7, type: 'VEC3', componentType: 5126 };
      },
      /10,000,000 items and stores none/,
    ],
    [
      (json) => {
        json.accessors[2].count = 3 * 20_000_001;
      },
      /20,000,001 triangles; the limit is 20,000,000/,
    ],
    [
      (json) => {
        json.buffers = [{ byteLength: 1e9 }];
      },
      /buffer 0 cannot be read: it is cut short/,
    ],
    [
      (json) => {
        json.buffers = [{ byteLength: 8, uri: 'a.bin' }];
      },
      /buffer "a.bin" cannot be read: it is not among the files/,
    ],
    [
      (json) => {
        json.bufferViews[0].extensions = { EXT_meshopt_compression: { buffer: 0, byteLength: 48, count: 1e7, byteStride: 12 } };
      },
      /declares more data than it can hold/,
    ],
    [
      (json) => {
        json.meshes[0].primitives[0].extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes: {} } };
      },
      /Draco data is damaged/,
    ],
  ];
  for (const [edit, pattern] of CASES) it(`says ${pattern.source}`, () => refuses(square(edit).glb(), pattern));

  it('says that a file is cut short, or is other JSON', async () => {
    await refuses(square().glb().slice(0, -10), /cut short: its header declares/);
    await refuses(square().text().slice(0, -10), /JSON is cut short/);
    await refuses('{"error": "no such key"}', /JSON, but not glTF/);
  });

  it('gives a sound model or an error of its own for any value in any place', () => {
    const places = (value, path = []) =>
      Object.entries(value).flatMap(([key, inner]) => [
        [...path, key],
        ...(inner && typeof inner === 'object' ? places(inner, [...path, key]) : []),
      ]);
    const sample = () =>
      square(
        (json, gltf) => {
          gltf.unlit([1, 0, 0, 1]);
          gltf.node({ children: [0], rotation: [0, 0, 0, 1] });
          gltf.clip('slide', [0, 'translation', [0, 1], [0, 0, 0, 1, 0, 0]]);
        },
        { material: 0 },
      );
    const values = fc.constantFrom(undefined, null, -1, 0, 1, 2, 0.5, 1e12, 'x', [], {}, true);
    return fc.assert(
      fc.asyncProperty(fc.constantFrom(...places(sample().json)), values, async (path, value) => {
        const gltf = sample();
        const scenes = [{ nodes: [1] }];
        path.slice(0, -1).reduce((inner, key) => inner[key], gltf.json)[path.at(-1)] = value;
        const text = JSON.stringify({ scenes, buffers: [{ uri: 'a.bin', byteLength: 0 }], ...gltf.json });
        const result = await read({ 'a.gltf': text, 'a.bin': gltf.binary }).catch((error) => error);
        if (result instanceof Error) expect(result.name, result.stack).to.equal('Error');
        else expect(cornersOf(result).flat().every(Number.isFinite)).to.equal(true);
      }),
      { numRuns: 300 },
    );
  });
});
