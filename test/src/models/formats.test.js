import { expect } from 'chai';
import fc from 'fast-check';
import { Scanner } from '../../../src/models/scanner.js';
import { binaryStl, bytesOf, concat, png, sheet, SQUARE } from '../../support/models.js';
import { cornersOf, primitivesOf, read, refuses } from './support.js';

const CORNERS = [
  [0, 0, 0],
  [2, 0, 0],
  [2, 1.5, 0],
  [0, 0, 0],
  [2, 1.5, 0],
  [0, 1.5, -0.25],
];
const facet = (corners) =>
  `facet normal 0 0 0\nouter loop\n${corners.map((c) => `vertex ${c.join(' ')}\n`).join('')}endloop\nendfacet\n`;
const STL = `solid plate\n${facet(CORNERS.slice(0, 3))}${facet(CORNERS.slice(3))}endsolid plate\n`;
const VERTICES = '0 0 0\n2 0 0\n2 1.5 0\n0 1.5 -0.25\n';
const OBJ = `# a plate\n${VERTICES.replace(/^(?=.)/gm, 'v ')}f 1 2 3 4\n`;
const plyHeader = (format, extra = '', faces = 1) =>
  `ply\nformat ${format} 1.0\nelement vertex 4\nproperty float x\nproperty float y\n` +
  `property float z\n${extra}element face ${faces}\nproperty list uchar int vertex_indices\nend_header\n`;
const RGB = ['red', 'green', 'blue'].map((name) => `property uchar ${name}\n`).join('');
const WHITE = [255, 255, 255, 255];
const PLY = `${plyHeader('ascii')}${VERTICES}4 0 1 2 3\n`;

function binaryPly(littleEndian) {
  const body = new DataView(new ArrayBuffer(65));
  VERTICES.trim()
    .split(/\s/)
    .forEach((value, i) => body.setFloat32(i * 4, value, littleEndian));
  body.setUint8(48, 4);
  for (let i = 0; i < 4; i++) body.setInt32(49 + i * 4, i, littleEndian);
  return concat(bytesOf(plyHeader(`binary_${littleEndian ? 'little' : 'big'}_endian`)), body);
}
const BINARY_STL = binaryStl({ positions: CORNERS.flat(), indices: [0, 1, 2, 3, 4, 5] }, 'solid plate');

describe('text models as people save them', () => {
  const SAVED = {
    clean: (text) => text,
    CRLF: (text) => text.replaceAll('\n', '\r\n'),
    CR: (text) => text.replaceAll('\n', '\r'),
    'a byte-order mark': (text) => `\uFEFF${text}`,
    'no last line break': (text) => text.trimEnd(),
    'tabs, indents and blank lines': (text) => text.replaceAll(' ', ' \t').replaceAll('\n', ' \n\n  '),
    'upper case': (text) => text.toUpperCase(),
    'decimal commas': (text) => text.replaceAll('.', ','),
    exponents: (text) => text.replaceAll('1.5', '+1.500E+000').replaceAll('-0.25', '-25e-2'),
  };
  for (const [how, save] of Object.entries(SAVED)) {
    it(`reads STL, OBJ and PLY with no extension: ${how}`, async () => {
      for (const text of [STL, OBJ, PLY]) expect(cornersOf(await read(save(text)))).to.deep.equal(CORNERS);
    });
  }

  it('reads numbers as JavaScript does', () => {
    fc.assert(
      fc.property(
        fc.double({ min: -1e30, max: 1e30, noNaN: true }),
        fc.constantFrom('toString', 'toExponential'),
        (value, how) => {
          expect(new Scanner(bytesOf(value[how]())).number()).to.be.closeTo(value, Math.abs(value) * 1e-15);
        },
      ),
    );
  });

  it('keeps the millimetres of survey coordinates', async () => {
    const [, corner] = cornersOf(await read('v 5000000.001 0 0\nv 5000000.002 0 0\nv 5000000 1 0\nf 1 2 3'));
    expect(corner[0]).to.be.closeTo(5000000.002, 1e-6);
  });
});

describe('the sides of STL, OBJ and PLY', () => {
  it('are both drawn, unless the part is closed and faces out', async () => {
    const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, -0, -0, -0];
    const closed = [0, 2, 1, 4, 1, 3, 0, 3, 2, 1, 2, 3];
    const meshes = [closed, closed.toReversed(), closed.slice(3), [0, 1, 2, ...closed.slice(3)]];
    const models = await Promise.all(meshes.map((indices) => read(binaryStl({ positions, indices }))));
    expect(models.map((model) => !!primitivesOf(model)[0].material?.doubleSided)).to.deep.equal([false, true, true, true]);
  });
});

describe('STL', () => {
  it('reads a binary file that starts with "solid", also with bytes after it', async () => {
    for (const file of [BINARY_STL, concat(BINARY_STL, new Uint8Array(2))])
      expect(cornersOf(await read(file))).to.deep.equal(CORNERS);
  });

  it('makes a part of each solid', async () => {
    expect((await read(STL + STL.replaceAll('plate', 'Ø lid'))).nodes.map((node) => node.name)).to.deep.equal(['plate', 'Ø lid']);
  });

  it("reads VisCAM's colours, and takes none from bytes that only look like them", async () => {
    const colorsOf = async (...words) => {
      const file = binaryStl(SQUARE);
      words.forEach((word, facet) => file.set([word & 255, word >> 8], 132 + facet * 50));
      const { colors } = primitivesOf(await read(file))[0];
      return colors && [...colors.subarray(0, 3), ...colors.subarray(12, 15)];
    };
    expect(await colorsOf(0x801f, 0xfc00)).to.deep.equal([0, 0, 255, 255, 0, 0]);
    expect(await colorsOf(0x83e0, 0x001f)).to.deep.equal([0, 255, 0, 255, 255, 255]);
    expect([await colorsOf(0x2020, 0x2020), await colorsOf(0x8000, 0x8000)]).to.deep.equal([undefined, undefined]);
  });

  it("reads Materialise's colours", async () => {
    const file = binaryStl(SQUARE, 'COLOR=\0\0\x7f\x7f');
    file.set([31, 0], 132);
    const { colors } = primitivesOf(await read(file))[0];
    expect([...colors.subarray(0, 4), ...colors.subarray(12, 15)]).to.deep.equal([255, 0, 0, 255, 0, 0, 127]);
  });
});

describe('OBJ', () => {
  it('smooths each side by itself where faces are doubled, or wound at random', () => {
    const { positions, normals, indices } = sheet(24);
    const vertices = Array.from(
      { length: positions.length / 3 },
      (_, at) => `v ${positions.slice(at * 3, at * 3 + 3).join(' ')}\n`,
    );
    const faces = Array.from({ length: indices.length / 3 }, (_, at) =>
      [...indices.slice(at * 3, at * 3 + 3)].map((index) => index + 1),
    );
    const windings = fc.array(fc.boolean(), { minLength: faces.length, maxLength: faces.length });
    return fc.assert(
      fc.asyncProperty(windings, async (flipped) => {
        const first = faces.map((face, at) => (flipped[at] ? face.toReversed() : face));
        const written = [...first, ...first.map((face) => face.toReversed())];
        const [mesh] = primitivesOf(
          await read(`${vertices.join('')}s 1\n${written.map((face) => `f ${face.join(' ')}\n`).join('')}`),
        );
        const agreements = written.flat().map((index, at) => {
          const face = Math.floor(at / 3);
          const sign = flipped[face % faces.length] === face >= faces.length ? 1 : -1;
          return [0, 1, 2].reduce(
            (sum, axis) => sum + sign * mesh.normals[mesh.indices[at] * 3 + axis] * normals[(index - 1) * 3 + axis],
            0,
          );
        });
        expect(Math.min(...agreements)).to.be.above(0.93);
        expect(mesh.material?.doubleSided).to.equal(undefined);
      }),
      { numRuns: 5 },
    );
  });

  it('leaves white a vertex whose colour is not a number', async () => {
    const ply = plyHeader('ascii', RGB.replaceAll('uchar', 'float'), 0);
    for (const [head, start] of [
      ['', 'v '],
      [ply, ''],
    ]) {
      const rows = ['nan nan nan', '255 51 0', '-inf -nan(ind) 1.#INF', '0 0 0'].map((color) => `${start}0 0 0 ${color}\n`);
      expect([...primitivesOf(await read(head + rows.join('')))[0].colors]).to.deep.equal(
        [WHITE, [255, 51, 0, 255], WHITE, [0, 0, 0, 255]].flat(),
      );
    }
  });

  it("takes opacity from map_d's alpha, or else from its brightness, as a cutout unless much of it is partial", async () => {
    const images = {
      'red.png': await png(['red', 'red']),
      'grey.png': await png(['white', 'rgb(102 102 102)']),
      'stencil.png': await png(['black', 'white']),
      'leaf.png': await png(['blue', 'transparent']),
    };
    const readWith = async (lines) => {
      const model = await read({ 'a.obj': `mtllib a.mtl\nusemtl m\n${OBJ}`, 'a.mtl': `newmtl m\n${lines}`, ...images });
      const { map, alphaMode } = primitivesOf(model)[0].material;
      const { rgba } = model.images[map.image].data;
      return [alphaMode, ...rgba.subarray(0, 4), rgba.at(-1)].join(' ');
    };
    expect(await readWith('map_Kd red.png\nmap_d grey.png')).to.equal('BLEND 255 0 0 255 102');
    expect(await readWith('map_Kd red.png\nmap_d leaf.png')).to.equal('MASK 255 0 0 255 0');
    expect(await readWith('map_Kd leaf.png\nmap_d leaf.png')).to.equal('MASK 0 0 255 255 0');
    expect(await readWith('map_Kd red.png\nmap_d red.png')).to.equal('MASK 255 0 0 255 255');
    expect(await readWith('map_d stencil.png\nd 0.5')).to.equal('BLEND 255 255 255 0 255');
  });

  it('reads negative indices, continued lines and comments', async () => {
    expect(cornersOf(await read(OBJ.replace('f 1 2 3 4', 'f -4 -3 \\\r\n-2 -1 # the face')))).to.deep.equal(CORNERS);
  });

  it('fills a concave face exactly, with its winding, in any plane', async () => {
    const outline = [
      [4, 0],
      [1, 1],
      [0, 4],
      [0, 0],
    ];
    for (const axis of [0, 1, 2]) {
      for (const sign of [1, -1]) {
        const places = outline.map(([u, v]) => [0, u, v * sign]).map((p) => [0, 1, 2].map((i) => p[(i + 3 - axis) % 3]));
        const corners = cornersOf(await read(`${places.map((p) => `v ${p.join(' ')}\n`).join('')}f 1 2 3 4`));
        const flat = corners.map((p) => [p[(axis + 1) % 3], p[(axis + 2) % 3]]);
        const area = ([a, b, c]) => ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
        expect([area(flat), area(flat.slice(3))]).to.deep.equal([2 * sign, 2 * sign]);
      }
    }
  });

  it('makes parts of objects and their groups', async () => {
    const { nodes } = await read(`${OBJ}o pump\ng body\nf 1 2 3\ng lid\nf 1 2 3\ng body\nf 1 3 4\no valve 2\nl 1 2 3\np 4`);
    expect(
      nodes.map(({ name, parent, primitives }) => [name, parent, primitives.map((each) => each.topology).join()]),
    ).to.deep.equal([
      ['', -1, 'triangles'],
      ['pump', -1, ''],
      ['body', 1, 'triangles'],
      ['lid', 1, 'triangles'],
      ['valve 2', -1, 'lines,points'],
    ]);
  });

  it('smooths within a smoothing group, across a texture seam', async () => {
    const roof = 'v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\nvt 0 0\nvt 1 1\ns 1\nf 1/1 2/1 3/1\nf 2/2 1/2 4/2\n';
    const [{ normals, uvs }] = primitivesOf(await read(roof));
    expect([...normals.subarray(0, 3), ...normals.subarray(9, 12), ...uvs.subarray(0, 2)]).to.deep.equal([
      0, 1, 0, 0, 1, 0, 0, 1,
    ]);
    expect(primitivesOf(await read(roof.replace('s 1', 's off')))[0].normals).to.equal(undefined);
  });

  it('is a point cloud when it has no faces', async () => {
    const [{ topology, colors }] = primitivesOf(await read('v 0 0 0 255 0 0\nv 1 0 0\n'));
    expect([topology, ...colors]).to.deep.equal(['points', 255, 0, 0, 255, 255, 255, 255, 255]);
  });

  it('finds its materials and textures through Windows paths, options, spaces and case', async () => {
    const model = await read({
      'Mein Modell.OBJ': `mtllib .\\mein modell.mtl\nusemtl red paint\n${OBJ}`,
      'Mein Modell.MTL':
        '\uFEFFnewmtl red paint\r\nKd 1,0 0 0.5\r\nd 0.5\r\nmap_Kd -s 2 2 1 -clamp on C:\\Users\\Zoë\\rost 1.png\r\n',
      'Rost 1.PNG': await png(['red']),
    });
    const { color, alphaMode, map } = primitivesOf(model)[0].material;
    expect([model.reports, color, alphaMode, map.scale, map.wrap[0]]).to.deep.equal([
      [],
      [1, 0, 0.5, 0.5],
      'BLEND',
      [2, 2],
      'clamp-to-edge',
    ]);
    expect(model.images[map.image].data).to.be.instanceOf(Blob);
  });

  it('is drawn without a missing library or texture, which it names', async () => {
    const model = await read({ 'a.obj': `mtllib a.mtl b.mtl\nusemtl m\n${OBJ}`, 'a.mtl': 'newmtl m\nmap_Kd gone.png' });
    expect(model.reports.join('\n')).to.match(/library "b.mtl".*not among.*\n.*texture "gone.png".*not among/);
    expect(cornersOf(model)).to.deep.equal(CORNERS);
  });
});

describe('PLY', () => {
  it("colours faces and edges, unless the vertices' colours say more", async () => {
    const colorsOf = async (vertexColors) => {
      const header = plyHeader('ascii', vertexColors ? RGB : '', 2).replace(
        'end_header',
        `${RGB}element edge 1\nproperty int vertex1\nproperty int vertex2\n${RGB}end_header`,
      );
      const vertices = VERTICES.trim()
        .split('\n')
        .map((line, at) => `${line} ${vertexColors?.[at] ?? ''}\n`);
      const model = await read(`${header}${vertices.join('')}4 0 1 2 3 10 0 0\n3 0 1 3 20 0 0\n0 2 30 0 0`);
      return primitivesOf(model).map(({ colors }) => colors.filter((_, at) => at % 4 === 0).join());
    };
    expect(await colorsOf()).to.deep.equal(['10,10,10,10,10,10,20,20,20', '30,30']);
    expect((await colorsOf(Array(4).fill('9 9 9')))[0]).to.equal('10,10,10,10,10,10,20,20,20');
    expect(await colorsOf(['1 0 0', '2 0 0', '3 0 0', '4 0 0'])).to.deep.equal(['1,2,3,4', '1,2,3,4']);
  });

  it('reads both byte orders', async () => {
    for (const littleEndian of [true, false]) expect(cornersOf(await read(binaryPly(littleEndian)))).to.deep.equal(CORNERS);
  });

  it('reads a coloured point cloud, leaving out the samples that are missing', async () => {
    const colors = ['red', 'green', 'blue', 'alpha'].map((name) => `property uchar ${name}\n`).join('');
    const model = await read(
      `${plyHeader('ascii', colors, 0)}1 2 3 255 0 0 0\nnan nan nan 0 0 0 0\n4 5 6 0 255 0 0\n7 8 9 0 0 255 0`,
    );
    expect(cornersOf(model).flat()).to.deep.equal([1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect([...primitivesOf(model)[0].colors]).to.deep.equal([255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255]);
  });

  it('reads float colours on either scale, from a header with no-break spaces', async () => {
    const header = plyHeader('ascii', ['red', 'green', 'blue'].map((name) => `property\u00a0float ${name}\n`).join(''), 0);
    for (const color of ['1 0.2 0', '255 51 0']) {
      expect([...primitivesOf(await read(header + `0 0 0 ${color}\n`.repeat(4)))[0].colors.subarray(0, 4)]).to.deep.equal([
        255, 51, 0, 255,
      ]);
    }
  });

  it('reads texture coordinates on faces, and the texture that a comment names', async () => {
    const text = PLY.replace('end_header', 'property list uchar float texcoord\ncomment TextureFile a b.png\nend_header');
    const model = await read({ 'a.ply': `${text.trim()} 8 0 0 1 0 1 1 0 1`, 'a b.png': await png(['red']) });
    expect([...primitivesOf(model)[0].uvs]).to.deep.equal([0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0]);
    expect([cornersOf(model), model.images[0].name]).to.deep.equal([CORNERS, 'a b.png']);
  });
});

describe('bad models', () => {
  const hugeStl = BINARY_STL.slice();
  hugeStl.fill(0x7f, 80, 84);
  const CASES = [
    ['', /empty/],
    ['<!DOCTYPE html><title>Not found</title>', /an HTML page/],
    ['version https://git-lfs.github.com/spec/v1\n', /Git LFS/],
    ['PK\x03\x04\0\0', /ZIP/],
    ['hello', /not a glTF, GLB, OBJ, PLY, STL, 3MF, IFC/],
    [STL.slice(0, STL.indexOf('endsolid')), /line 16: the file is cut short/],
    [STL.replace('1.5', 'x1'), /line 6: expected a number, not "x1"/],
    ['solid\nendsolid', /nothing to draw/],
    [BINARY_STL.slice(0, 150), /cut short: its 2 triangles need 184 bytes, and there are 150/],
    [hugeStl, /2,139,062,143 triangles; the limit is 20,000,000/],
    [OBJ.replace('3 4', '3 9'), /vertex 9, and there are 4/],
    [OBJ.replace('3 4', '3 0'), /line 6: there is no vertex 0/],
    [OBJ.slice(0, -5), /cut short/],
    [PLY.slice(0, -5), /cut short/],
    [binaryPly(true).slice(0, -3), /cut short/],
    [PLY.replace('vertex 4', 'vertex 50000000'), /cut short: what its header lists needs at least/],
    [PLY.replace('vertex 4', 'vertex 4000000000'), /4,000,000,000 vertices; the limit is/],
    [PLY.replace('2 3\n', '2 4\n'), /vertex 4, and there are 4/],
  ];
  for (const [file, pattern] of CASES) it(`says ${pattern.source}`, () => refuses(file, pattern));

  it('gives a sound model or an error of its own for any damage', () => {
    const samples = [
      bytesOf(STL),
      bytesOf(`vt 0 0\nvn 0 0 1\ns 1\n${OBJ}f 1/1/1 2//1 3/1\nl 1 2`),
      bytesOf(PLY),
      BINARY_STL,
      binaryPly(false),
    ];
    const edit = fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(...bytesOf('0129-./e \n'))));
    return fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...samples),
        fc.array(edit, { maxLength: 4 }),
        fc.nat(2000),
        async (sample, edits, end) => {
          const bytes = sample.slice(0, end);
          for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
          const result = await read(bytes).catch((error) => error);
          if (result instanceof Error) expect(result.name, result.stack).to.equal('Error');
          else expect(cornersOf(result).flat().every(Number.isFinite)).to.equal(true);
        },
      ),
      { numRuns: 400 },
    );
  });
});
