import { expect } from 'chai';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { mat4, vec3 } from 'gl-matrix';
import { is3mf } from '../../../src/models/3mf/format.js';
import { visitPaint } from '../../../src/models/3mf/paint.js';
import { read3mf } from '../../../src/models/3mf/read.js';
import { bytesOf, png } from '../../support/models.js';
import { expectNear } from '../../support/near.js';
import { cubes, modelXml, threeMf } from '../../support/prints.js';

const [RED, GREEN, BLUE] = ['255,0,0,255', '0,255,0,255', '0,0,255,255'];
const COLORS =
  '<m:colorgroup id="9"><m:color color="#FF0000"/><m:color color="#00ff00FF"/><m:color color="#0000FF80"/></m:colorgroup>';
const BASES =
  '<basematerials id="8"><base name="a" displaycolor="#0000FF00"/><base name="b" displaycolor="#FF0000"/></basematerials>';

const read = (...parts) => read3mf(threeMf(...parts), { send() {} });
const cube = (attributes = '', more) => `<object id="1" ${attributes}>${cubes([[1]], more)}</object>`;
const failure = (promise) =>
  promise.then(
    () => 'it was read',
    ({ message }) => message,
  );
const named = ({ nodes }, name) => nodes.find((node) => node.name === name);
const colorOf = ({ material }) => material?.color?.map((part) => Math.round(part * 255)).join();
const cornerColors = ({ colors }, triangle) =>
  [0, 4, 8].map((at) => colors.subarray(triangle * 12 + at, triangle * 12 + at + 4).join());

/** The least and greatest world coordinates of a node's own vertices. */
function boundsOf({ nodes }, node = nodes.at(-1)) {
  const world = [...mat4.create()];
  for (let each = node; each; each = nodes[each.parent]) if (each.matrix) mat4.multiply(world, each.matrix, world);
  const points = node.primitives.flatMap(({ positions, origin }) =>
    Array.from({ length: positions.length / 3 }, (_, at) =>
      vec3.transformMat4([], vec3.add([], origin, positions.subarray(at * 3)), world),
    ),
  );
  return [Math.min, Math.max].flatMap((end) => [0, 1, 2].map((axis) => end(...points.map((point) => point[axis]))));
}

describe('3MF', () => {
  it('stands upright in metres, whichever unit it is in', async () => {
    const units = { micron: 1e6, millimeter: 1000, centimeter: 100, inch: 1 / 0.0254, foot: 1 / 0.3048, meter: 1, '': 1000 };
    for (const [unit, metre] of Object.entries(units)) {
      const item = `<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 ${2 * metre} 0"/>`;
      const model = await read(
        modelXml(`<object id="1">${cubes([[metre, 0, 0, 3 * metre]])}</object>`, item, unit && `unit="${unit}"`),
      );
      expectNear(boundsOf(model), [0, 3, -3, 1, 4, -2], 1e-6);
    }
  });

  it('nests components, with mirrors, names in any script, and one geometry for each object', async () => {
    const turn = '<component objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/>';
    const resources = `${cube('name="歯車 &#x1F600; &lt;é>" partnumber="7"')}<object id="2"><components><component objectid="1"/>${turn}</components></object>`;
    const model = await read(modelXml(resources, '<item objectid="2" p:UUID="u" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/>'));
    const [root, assembly, first, second] = model.nodes;
    expect(model.nodes.map(({ name, parent }) => `${parent} ${name}`)).to.deep.equal([
      '-1 ',
      '0 Object 2',
      '1 歯車 😀 <é>',
      '1 歯車 😀 <é>',
    ]);
    expect([root.properties, assembly.id, first.properties]).to.deep.equal([{ Title: 'A & B' }, 'u', { partNumber: '7' }]);
    expect(second.primitives[0]).to.equal(first.primitives[0]);
    expect([first.primitives[0].normals, first.material]).to.deep.equal([undefined, undefined]);
    expectNear(boundsOf(model), [-5, 0, -1, -4, 1, 0]);
  });

  it('takes parts from other files, which have ids of their own, and names those that are missing', async () => {
    const components = ['a', 'b%20%C3%A9', 'gone'].map((name) => `<component p:path="/3D/Objects/${name}.model" objectid="1"/>`);
    const main = modelXml(
      `<object id="1"><components>${components.join('')}</components></object>`,
      undefined,
      'unit="meter" requiredextensions="p"',
    );
    const files = {
      '3D/Objects/a.model': modelXml(cube('name="a"'), ''),
      '3D/Objects/b é.model': modelXml(cube('name="b"'), '', 'unit="foot"'),
    };
    const model = await read(main, files, '3D/main é.model');
    expectNear(
      ['a', 'b'].map((name) => boundsOf(model, named(model, name))[3]),
      [1, 0.3048],
    );
    expect(model.problems).to.deep.equal(['object 1 is left out: the archive lacks "/3D/Objects/gone.model"']);
  });

  it('colours objects, triangles and corners', async () => {
    expect(colorOf((await read(modelXml(BASES + cube('pid="8" pindex="0"')))).nodes[1])).to.equal(BLUE);
    expect(colorOf((await read(modelXml(COLORS + cube('', () => 'pid="9" p1="2"')))).nodes[1])).to.equal('0,0,255,128');
    const own = ['', 'p1="0"', 'pid="9" p1="0" p2="1" p3="0"'];
    const { nodes } = await read(modelXml(BASES + COLORS + cube('pid="8" pindex="1"', (at) => own[at] ?? '')));
    expect([0, 1, 2, 11].map((at) => cornerColors(nodes[1].primitives[0], at))).to.deep.equal([
      [RED, RED, RED],
      [BLUE, BLUE, BLUE],
      [RED, GREEN, RED],
      [RED, RED, RED],
    ]);
  });

  it('mixes composites, and stacks multi-properties', async () => {
    const composite =
      '<m:compositematerials id="5" matid="9" matindices="0 1"><m:composite values=".3 .1"/></m:compositematerials>';
    const multi = (methods) => `<m:multiproperties id="5" pids="8 9" ${methods}><m:multi pindices="1 2"/></m:multiproperties>`;
    const colors = [];
    for (const group of [composite, multi(''), multi('blendmethods="multiply"')])
      colors.push(colorOf((await read(modelXml(BASES + COLORS + group + cube('pid="5" pindex="0"')))).nodes[1]));
    expect(colors).to.deep.equal(['191,64,0,255', '127,0,128,255', '0,0,0,128']);
  });

  it('lays a texture on the colour under it, with its tiling', async () => {
    const texture = `<m:texture2d id="3" path="/3D/t.png" tilestyleu="mirror" tilestylev="clamp" filter="nearest"/>
      <m:texture2dgroup id="4" texid="3"><m:tex2coord u="0.5" v="0.25"/></m:texture2dgroup>
      <m:multiproperties id="5" pids="8 4"><m:multi pindices="1"/></m:multiproperties>`;
    const xml = modelXml(BASES + texture + cube('', (at) => (at ? '' : 'pid="5" p1="0"')));
    const { nodes, images } = await read(xml, { '3D/t.png': await png(['transparent', 'lime']) });
    const [mapped, plain] = nodes[1].primitives;
    expect([...mapped.uvs, plain.positions.length]).to.deep.equal([0.5, 0.75, 0.5, 0.75, 0.5, 0.75, 11 * 9]);
    expect(mapped.material.map).to.deep.include({ wrap: ['mirror-repeat', 'clamp-to-edge'], nearest: true });
    expect(mapped.material.doubleSided).to.equal(undefined);
    const context = new OffscreenCanvas(16, 8).getContext('2d');
    context.drawImage(await createImageBitmap(new Blob([images[0].bytes])), 0, 0);
    expect(context.getImageData(7, 0, 2, 1).data.join()).to.equal(`${RED},${GREEN}`);
  });

  it("reads PrusaSlicer's volumes, filaments and paint", async () => {
    const volume = (at, name, key, value) =>
      `<volume firstid="${at * 12}" lastid="${at * 12 + 11}"><metadata key="name" value="${name}"/><metadata key="${key}" value="${value}"/></volume>`;
    const mesh = cubes([[1], [1, 2], [9]], (at) => (at === 12 ? 'slic3rpe:mmu_segmentation="0C"' : ''));
    const model = await read(modelXml(`<object id="1">${mesh}</object>`), {
      'Metadata/Slic3r_PE_model.config': `<config><object id="1"><metadata key="name" value="Bracket"/><metadata key="extruder" value="2"/>
        ${volume(0, 'a', 'extruder', 0)}${volume(1, 'b', 'extruder', 1)}${volume(2, 'c', 'volume_type', 'ParameterModifier')}</object></config>`,
      'Metadata/Slic3r_PE.config': '; extruder_colour = #FF0000;"";""\r\n; filament_colour = #111111;#00FF00;#0000FF\r\n',
    });
    const [, bracket, a, b, c] = model.nodes;
    expect([bracket.name, colorOf(a), a.onRequest, c.onRequest, c.type]).to.deep.equal([
      'Bracket',
      GREEN,
      undefined,
      true,
      'modifier',
    ]);
    expect([0, 1].map((at) => cornerColors(b.primitives[0], at)[0])).to.deep.equal([BLUE, RED]);
    expectNear(boundsOf(model, b), [2, 0, -1, 3, 1, 0]);
  });

  it("keeps every triangle when a slicer's settings are stale or damaged", async () => {
    const xml = modelXml(`<object id="1">${cubes([[1], [1, 2]])}</object>`);
    for (const [volume, problem] of [
      ['<volume firstid="0" lastid="11"/>', /^$/],
      ['<volume name="A & B"/>', /names and settings are left out: .* not well-formed/],
    ]) {
      const model = await read(xml, { 'Metadata/Slic3r_PE_model.config': `<config><object id="1">${volume}</object></config>` });
      expectNear(boundsOf(model), [0, 0, -1, 3, 1, 0]);
      expect(model.problems.join()).to.match(problem);
    }
  });

  it("reads Bambu Studio's parts and filaments, and Cura's modifiers", async () => {
    const part = (name, subtype, extruder) =>
      `<part id="1" subtype="${subtype}"><metadata key="name" value="${name}"/><metadata key="extruder" value="${extruder}"/></part>`;
    const components = '<component p:path="/3D/Objects/o.model" objectid="1"/>'.repeat(3);
    const model = await read(modelXml(`<object id="1"><components>${components}</components></object>`), {
      '3D/Objects/o.model': modelXml(cube(), ''),
      'Metadata/model_settings.config': `<config><object id="1"><metadata key="name" value="Toy"/>
        ${part('a', 'normal_part', 0)}${part('b', 'normal_part', 2)}${part('hole', 'negative_part', 0)}</object>
        <plate><metadata key="name" value="Plate"/></plate></config>`,
      'Metadata/project_settings.config': '{"filament_colour": ["#FF0000", "#0000FFFF"]}',
    });
    const [, toy, a, b, hole] = model.nodes;
    expect([toy.name, colorOf(a), colorOf(b), hole.onRequest, model.ignored]).to.deep.equal([
      'Toy',
      RED,
      BLUE,
      true,
      ['negative volumes'],
    ]);
    expect(b.primitives[0]).to.equal(a.primitives[0]);

    const settings = '<metadatagroup><metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup>';
    const { nodes } = await read(modelXml(`<object id="1">${settings}${cubes()}</object>`));
    expect(nodes[1]).to.include({ onRequest: true, type: 'support-blocker' });
  });

  it('splits a painted triangle into pieces that cover it, each facing its way', () => {
    const whole = [
      [0, 0, 0],
      [4, 0, 0],
      [0, 4, 0],
    ];
    const piecesOf = (code) => {
      const pieces = [];
      visitPaint(code, whole, ([a, b, c], filament) =>
        pieces.push([filament, vec3.cross([], vec3.sub([], b, a), vec3.sub([], c, a))[2], a]),
      );
      return pieces;
    };
    expect(piecesOf('841')).to.deep.equal([
      [1, 8, [2, 2, 0]],
      [2, 8, [0, 0, 0]],
    ]);
    expect(['4', '8', '0C', 'DC', '1FC'].map((code) => piecesOf(code)[0][0])).to.deep.equal([1, 2, 3, 16, 19]);
    fc.assert(
      fc.property(fc.stringMatching(/^[0-9A-Fz]{0,16}$/), (code) => {
        const areas = piecesOf(code).map(([, area]) => area);
        expect(Math.min(...areas)).to.be.above(0);
        expectNear(
          areas.reduce((sum, area) => sum + area),
          16,
        );
      }),
    );
  });

  it('names an extension that it lacks: as an error if the file requires it', async () => {
    const lattice = 'http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02';
    const object = cube().replace('</mesh>', '<b:beamlattice><b:beams><vertex/></b:beams></b:beamlattice></mesh>');
    expect((await read(modelXml(object, undefined, `xmlns:b="${lattice}"`))).ignored).to.deep.equal([lattice]);
    const required = read(modelXml(object, undefined, `xmlns:b="${lattice}" requiredextensions="m b"`));
    expect(await failure(required)).to.equal(`it requires the extension ${lattice}, which is not supported`);
  });

  it('names a bad part, and keeps the rest', async () => {
    const good = `<object id="2" name="good">${cubes()}</object>`;
    for (const [object, transform, problem] of [
      [cube().replace('v1="0"', 'v1="8"'), '', /"Object 1" is left out: its triangle 0 has the vertex 8/],
      [cube().replace('x="1"', 'x="1,5"'), '', /its vertex 1 is not at a finite place/],
      [cube().replace('x="0"', 'x="?"'), '', /its vertex 0 is not at a finite place/],
      [cube(), '1 0 0', /its transform is "1 0 0"/],
      [cube('pid="4"'), '', /is drawn without its colours: there is no resource 4/],
      ['', '', /does not define it/],
    ]) {
      const model = await read(modelXml(object + good, `<item objectid="1" transform="${transform}"/><item objectid="2"/>`));
      expect(model.problems.join('\n')).to.match(problem);
      expect(named(model, 'good').primitives).to.have.length(1);
    }
  });

  it('refuses what is cut short, circular or past the limits', async () => {
    const holder = (id, count) =>
      `<object id="${id}"><components>${`<component objectid="${id + 1}"/>`.repeat(count)}</components></object>`;
    const nested = (depth, count) => modelXml(Array.from({ length: depth }, (_, at) => holder(at + 1, count)).join(''));
    expect(await failure(read(modelXml(cube()).slice(0, -20)))).to.match(/"3D\/3dmodel.model" is not well-formed XML/);
    expect(await failure(read(modelXml(cube(), undefined, 'unit="yard"')))).to.match(/its unit is "yard"/);
    expect(await failure(read(nested(1, 1).replace('objectid="2"', 'objectid="1"')))).to.match(/is inside itself/);
    expect(await failure(read(nested(300, 1)))).to.match(/deeper than the limit/);
    expect(await failure(read(nested(40, 50)))).to.match(/parts or more; the limit is 250,000/);
  });

  it('is told from other archives by what it holds', () => {
    const [print, building] = [threeMf(modelXml(cube())), zipSync({ '3D/house.ifc': bytesOf('ISO-10303-21;') })];
    expect([is3mf(print, 'a.ifczip'), is3mf(print.slice(0, 300), ''), is3mf(building, 'a.3mf')]).to.deep.equal([
      true,
      true,
      false,
    ]);
  });

  it('gives sound meshes or a plain error, whatever its attributes say', async () => {
    const groups = `${BASES}${COLORS}<m:multiproperties id="5" pids="8 9"><m:multi pindices="1 2"/></m:multiproperties>`;
    const holder =
      '<object id="2"><components><component objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 0"/></components></object>';
    const xml = modelXml(
      groups + cube('pid="5" pindex="0"', (at) => (at % 4 ? '' : 'pid="9" p1="0" p2="1"')) + holder,
      '<item objectid="2"/>',
    );
    const fields = xml.split('"');
    const value = fc.constantFrom(
      '',
      '-1',
      '1',
      '2',
      '5',
      '5 5',
      '0.5',
      '1e39',
      '4294967296',
      'NaN',
      'constructor',
      '__proto__',
      '<',
    );
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.nat((fields.length >> 1) - 1), value), { maxLength: 4 }), async (edits) => {
        const edited = edits.reduce((all, [at, text]) => all.with(at * 2 + 1, text), fields).join('"');
        const { nodes = [], problems = [] } = await read(edited).catch(
          (error) => (expect(error.constructor).to.equal(Error), {}),
        );
        expect(problems.join()).not.to.match(/undefined|is not a function/);
        for (const { positions, origin, indices = [] } of nodes.flatMap((node) => node.primitives))
          expect([...positions, ...origin].every(Number.isFinite) && indices.every((at) => at * 3 < positions.length)).to.equal(
            true,
          );
      }),
      { numRuns: 200 },
    );
  });
});
