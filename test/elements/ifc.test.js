import { expect } from 'chai';
import 'd3-scene-elements';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import files from 'virtual:reader/ifc?asked';
import { enclosedVolume } from '../../src/geometry/closed.js';
import { creasedMesh } from '../../src/geometry/creased.js';
import { boundsOfPoints } from '../../src/math/boxes.js';
import { bareText } from '../../src/models/exchange-file.js';
import { isIfc } from '../../src/models/ifc/detect.js';
import { missingLines } from '../../src/models/ifc/missing-lines.js';
import { propertiesIn } from '../../src/models/ifc/property-table.js';
import { readIfc } from '../../src/models/ifc/read.js';
import { breakCycles } from '../../src/models/ifc/structure.js';
import { mendEscapes } from '../../src/models/ifc/text.js';
import { SAVED_AS } from '../support/exchange-file.js';
import { frameUntil, spy } from '../support/browser.js';
import { BLUE, CLEAR, RED } from '../support/colors.js';
import { IfcFile } from '../support/ifc.js';
import { expectPixels, listen, show } from '../support/machine.js';
import { collectErrors, expectNear, pixelsOf } from '../support/scene.js';

const SURVEY = [512_345.678, 5_412_345.678, 321];

/** Runs the worker's code here, which spares each test the start of a worker. */
async function read(source) {
  const batches = [];
  const table = await readIfc(source.bytes ?? source, files, (message) => batches.push(message));
  const { ignored } = batches.pop();
  const [products, meshes, problems] = ['products', 'meshes', 'problems'].map((key) => batches.flatMap((batch) => batch[key]));
  const named = (name) => products.find((product) => product.name === name);
  const pointsOf = ({ mesh, matrix: m }) =>
    [...meshes[mesh].positions].map((_, at, p) => {
      const [axis, first] = [at % 3, at - (at % 3)];
      return m[axis] * p[first] + m[4 + axis] * p[first + 1] + m[8 + axis] * p[first + 2] + m[12 + axis];
    });
  return {
    ...{ products, meshes, problems, ignored, named, table },
    boxOf: (name) => Object.values(boundsOfPoints(named(name).pieces.flatMap(pointsOf))).flat(),
    parentOf: (name) => products.find(({ line }) => line === named(name).parent)?.name,
    propertiesOf: (name) => propertiesIn(table, named(name).record),
  };
}

const refusalOf = (source) =>
  read(source).then(
    () => 'it was read',
    (error) => error.message,
  );

describe('IFC', () => {
  it('gives metres with Y up, in every unit and schema', async () => {
    for (const [unit, schema] of Object.entries({ metre: 'IFC4', millimetre: 'IFC2X3', inch: 'IFC4X3_ADD2', foot: 'IFC4X3' })) {
      const file = new IfcFile({ unit, schema, site: [10, 20, 30] });
      file.element('WALL', 'Wall', { items: [file.box([4, 0.2, 3])], at: [1, 0, 0], x: [0, 1, 0] });
      const { boxOf, named } = await read(file);
      expectNear(boxOf('Wall'), [10.8, 30, -24, 11, 33, -20], 1e-5);
      expectNear([...named('Wall').origin, ...named('Storey').origin], [10.9, 30, -22, 10, 30, -20], 1e-5);
    }
  });

  it('keeps the digits of survey coordinates that are in the vertices', async () => {
    const file = new IfcFile({ unit: 'millimetre' });
    const [x, y, z] = SURVEY;
    const corners = [SURVEY, [x + 0.001, y, z], [x, y + 0.002, z]];
    file.element('SLAB', 'Face', { items: [file.triangles(corners, [[1, 2, 3]])] });
    expectNear((await read(file)).boxOf('Face'), [x, z, -y - 0.002, x + 0.001, z, -y], 1e-6);
  });

  it('puts a building on the map, however the exporter states the scale', async () => {
    const [x, y, z] = SURVEY;
    const conversion = (unit, place, scale) => (file) =>
      file.add(
        'MAPCONVERSION',
        file.context,
        file.add('PROJECTEDCRS', "'EPSG:25832'", '$,$,$,$,$', unit(file)),
        ...place,
        '0.,2.',
        scale,
      );
    const [metre, unset] = [(file) => file.metre, () => '$'];
    const values = { Eastings: x, Northings: y, OrthogonalHeight: z, XAxisAbscissa: 0, XAxisOrdinate: 1, Scale: 0.001 };
    const asSet = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, `IFCREAL(${value.toFixed(3)})`]));
    for (const [schema, place] of [
      ['IFC4', conversion(metre, SURVEY, '0.001')],
      ['IFC4', conversion(metre, SURVEY, '$')],
      ['IFC4', conversion(unset, ['512345678.,5412345678.,321000.'], '1.')],
      ['IFC2X3', (file) => file.propertySet('ePSet_MapConversion', asSet)],
    ]) {
      const file = new IfcFile({ unit: 'millimetre', schema });
      file.element('WALL', 'Wall', { items: [file.box([4, 1, 3])] });
      place(file);
      expectNear((await read(file)).boxOf('Wall'), [x - 1, z, -y - 4, x, z + 3, -y], 1e-6);
    }
  });

  it('builds the tree, cuts openings, and draws only bodies', async () => {
    const file = new IfcFile();
    const stair = file.element('STAIR', 'Stair', { bodies: null });
    file.aggregate(stair, file.element('STAIRFLIGHT', 'Flight'));
    file.product('PILE', 'Loose', { items: [file.box()] });
    const room = file.aggregate(file.storey, file.product('SPACE', 'Room', { items: [file.box()] }));
    file.rooted('RELCONTAINEDINSPATIALSTRUCTURE', '', [file.product('FURNITURE', 'Desk', { items: [file.box()] })], room);
    const opening = file.product('OPENINGELEMENT', 'Hole', { items: [file.box([2, 3, 3], [0.5, -1, -1])] });
    file.rooted('RELVOIDSELEMENT', '', file.element('WALL', 'Wall'), opening);
    file.element('DOOR', 'Door', { bodies: [file.body([file.box([5, 5, 5])], 'Clearance'), file.body([file.box()])] });
    file.element('ANNOTATION', 'Note', { items: [file.add('POLYLINE', [file.point([0, 0]), file.point([1, 0])])] });
    const { parentOf, named, boxOf, problems, ignored, propertiesOf } = await read(file);
    const parents = { Site: 'Project', Storey: 'Building', Flight: 'Stair', Loose: 'Project', Room: 'Storey', Desk: 'Storey' };
    expect(Object.keys(parents).map(parentOf)).to.deep.equal(Object.values(parents));
    expect([named('Hole'), named('Note'), problems, ignored]).to.deep.equal([undefined, undefined, [], ['IfcAnnotation']]);
    expectNear([...boxOf('Wall'), ...boxOf('Door')], [0, 0, -1, 0.5, 1, 0, 0, 0, -1, 1, 1, 0], 1e-6);
    expect(propertiesOf('Desk').Space.Name).to.equal('Room');
  });

  it('shares the meshes of repeated parts, and has mirrored ones face outwards', async () => {
    const file = new IfcFile();
    const map = file.map([file.box([1, 2, 3])]);
    for (const x of [0, 5]) file.element('COLUMN', `Mapped ${x}`, { items: [file.mapped(map)], at: [x, 0, 0] });
    file.element('COLUMN', 'Alike', { items: [file.box([1, 2, 3])] });
    const axes = [file.direction([-1, 0, 0]), file.direction([0, 1, 0]), file.point([0, 0, 0]), '$', file.direction([0, 0, 1])];
    file.element('COLUMN', 'Mirrored', {
      items: [file.add('MAPPEDITEM', map, file.add('CARTESIANTRANSFORMATIONOPERATOR3D', ...axes))],
    });
    const { meshes, named, boxOf } = await read(file);
    expect(['Mapped 0', 'Mapped 5', 'Alike'].map((name) => named(name).pieces[0].mesh)).to.deep.equal([0, 0, 0]);
    expectNear(boxOf('Mirrored'), [-1, 0, -2, 0, 3, 0], 1e-6);
    for (const mesh of meshes) expectNear([enclosedVolume(mesh), mesh.positions.length], [6, 24], 1e-6);
  });

  it("gives attributes, sets and materials, with the type's under its own", async () => {
    const file = new IfcFile();
    const wall = file.element('WALL', 'Wall', { more: "'W-1',.SHEAR." });
    const common = file.propertySet('Common', { Fire: "IFCLABEL('F30')", External: 'IFCBOOLEAN(.F.)' });
    file.rooted('RELDEFINESBYTYPE', '', [wall], file.rooted('WALLTYPE', 'Brick', '$', [common], '$,$,$,.SOLIDWALL.'));
    const define = (set) => file.rooted('RELDEFINESBYPROPERTIES', '', [wall], set);
    define(file.propertySet('Common', { External: 'IFCBOOLEAN(.T.)', U: 'IFCREAL(0.24)', Leaves: 'IFCINTEGER(2)', Unset: '$' }));
    define(file.rooted('ELEMENTQUANTITY', 'Sizes', '$', [file.add('QUANTITYAREA', "'Side'", '$,$', '12.5', '$')]));
    const choices = file.add('PROPERTYENUMERATEDVALUE', "'Status'", '$', ["IFCLABEL('NEW')"], '$');
    const range = file.add('PROPERTYBOUNDEDVALUE', "'Range'", '$', 'IFCREAL(9.)', 'IFCREAL(1.)', '$,$');
    define(file.rooted('PROPERTYSET', 'Name', [choices, range]));
    define(file.propertySet('__proto__', { 厚: 'IFCINTEGER(1)' }));
    const layer = file.add('MATERIALLAYER', file.add('MATERIAL', "'Clay'", '$,$'), '0.2', '$,$,$,$,$');
    const layers = file.add('MATERIALLAYERSETUSAGE', file.add('MATERIALLAYERSET', [layer], '$,$'), '.AXIS2.,.POSITIVE.,0.,$');
    file.rooted('RELASSOCIATESMATERIAL', '', [wall], layers);
    const { Type, ...properties } = (await read(file)).propertiesOf('Wall');
    expect([Type.Name, Type.PredefinedType]).to.deep.equal(['Brick', 'SOLIDWALL']);
    expect(properties).to.deep.equal({
      ...{ GlobalId: file.globalId(wall), Name: 'Wall', Tag: 'W-1', PredefinedType: 'SHEAR' },
      Common: { Fire: 'F30', External: true, U: 0.24, Leaves: 2, Unset: null },
      Sizes: { Side: 12.5 },
      'Name (2)': { Status: ['NEW'], Range: { UpperBoundValue: 9, LowerBoundValue: 1 } },
      ['__proto__']: { 厚: 1 },
      Materials: [{ Name: 'Clay', LayerThickness: 0.2 }],
    });
  });

  it('reads names in any script, however they are written', async () => {
    const namesIn = async (written, encode = (text) => new TextEncoder().encode(text)) => {
      const file = new IfcFile();
      for (const name of written) file.element('WALL', name);
      return (await read(encode(file.text))).products.filter(({ type }) => type === 'IfcWall').map(({ name }) => name);
    };
    const hex = (number, digits) => number.toString(16).padStart(digits, '0');
    const spellings = (character) => [
      character.replace(/['\\]/, '$&$&'),
      `\\X4\\${hex(character.codePointAt(0), 8).toUpperCase()}\\X0\\`,
      `\\X2\\${character.replace(/[^]/g, (unit) => hex(unit.charCodeAt(0), 4))}\\X0\\`,
    ];
    const character = fc.oneof(
      fc.constantFrom(..."'\\XS2;#()$"),
      fc.string({ unit: 'grapheme-composite', minLength: 1, maxLength: 1 }),
    );
    const letters = fc.sample(fc.array(fc.tuple(character, fc.nat(2)), { minLength: 1 }), 100);
    const cases = [
      ...Object.entries({ 'T\\X\\FCr': 'Tür', 'T\\S\\|r': 'Tür', '\\PE\\\\S\\d': 'ф', 'C:\\temp\\a.ifc': 'C:\\temp\\a.ifc' }),
      ...letters.map((list) => [
        list.map(([text, way]) => [...text].map((each) => spellings(each)[way]).join('')).join(''),
        list.map(([text]) => text).join(''),
      ]),
    ];
    expect(await namesIn(cases.map(([written]) => written))).to.deep.equal(cases.map(([, name]) => name));
    expect(await namesIn(['Tür ²'], (text) => Uint8Array.from(text, (each) => each.charCodeAt(0)))).to.deep.equal(['Tür ²']);
  });

  it('reads the same building however its text is laid out', async () => {
    const file = new IfcFile({ unit: 'millimetre' });
    file.element('WALL', 'T\\X2\\00FC\\X0\\r /* 1 */', { items: [file.box([4, 0.2, 3])], at: [1, 0, 0] });
    for (const [how, save] of Object.entries(SAVED_AS)) {
      const bytes = new TextEncoder().encode(save(file.text));
      expect(isIfc(bytes, ''), how).to.equal(true);
      const { boxOf, problems } = await read(bytes);
      expect(problems, how).to.deep.equal([]);
      expectNear(boxOf('Tür /* 1 */'), [1, 0, -0.2, 5, 3, 0], 1e-5);
    }
  });

  it('leaves no backslash that starts no escape', () => {
    const text = fc
      .array(fc.constantFrom('\\', 'X', '2', '4', '0', 'S', 'P', 'A', 'e', '\\X0\\', '\\X2\\', '00e4'))
      .map((list) => list.join(''));
    const valid = /^([^\\]|\\\\|\\S\\.|\\P[A-I]\\|\\X\\[\dA-F]{2}|\\X[24]\\([\dA-F]{4})+\\X0\\)*$/;
    fc.assert(
      fc.property(text, (given) => valid.test(mendEscapes(given)) && mendEscapes(mendEscapes(given)) === mendEscapes(given)),
    );
  });

  it('makes a tree of any parents, and cuts only rings', () => {
    fc.assert(
      fc.property(fc.array(fc.nat(9), { maxLength: 10 }), (list) => {
        const parents = new Map(list.entries());
        breakCycles(parents);
        const climb = (from, step) => Array.from({ length: 11 }, () => (from = step(from)));
        for (const id of list.keys()) {
          expect(climb(id, (at) => parents.get(at)).at(-1)).to.equal(undefined);
          if (!parents.has(id)) expect(climb(id, (at) => list[at])).to.include(id);
        }
      }),
    );
  });

  it('shades a column round and its ends flat, and leaves a low roof flat', () => {
    const prism = (ring) => {
      const at = (index, z) => [...ring[index % ring.length], z];
      const faces = ring.flatMap((_, i) => [
        at(i, 0),
        at(i + 1, 0),
        at(i + 1, 5),
        at(i, 0),
        at(i + 1, 5),
        at(i, 5),
        [0, 0, 5],
        at(i, 5),
        at(i + 1, 5),
      ]);
      return creasedMesh(Float32Array.from(faces.flat()), Uint32Array.from(faces.keys()));
    };
    const { positions, normals } = prism(
      Array.from({ length: 12 }, (_, i) => [Math.cos((i * Math.PI) / 6), Math.sin((i * Math.PI) / 6)]),
    );
    for (let at = 0; at < positions.length; at += 3)
      expectNear([...normals.slice(at, at + 3)], normals[at + 2] ? [0, 0, 1] : [positions[at], positions[at + 1], 0], 1e-5);
    expect(
      prism([
        [-5, -1],
        [5, -1],
        [0, 0.1],
      ]).normals,
    ).to.equal(undefined);
  });

  it('refuses a file that is cut short, damaged or of another schema, and an archive of several', async () => {
    const file = new IfcFile();
    file.element('WALL', 'Wall');
    const { bytes, text } = file;
    for (const length of fc.sample(fc.integer({ min: 1, max: bytes.length - 4 }), 30))
      expect(await refusalOf(bytes.slice(0, length))).to.match(/cut short/);
    expect(await refusalOf(new IfcFile({ schema: 'IFC5' }))).to.match(/schema is "IFC5"; expected IFC2X3/);
    expect(await refusalOf(new TextEncoder().encode(text.replace("'Wall'", "'Wall")))).to.match(/damaged: Unterminated/);
    expect(await refusalOf(new TextEncoder().encode(text.replace('#9=', '/* #9=')))).to.match(/comment is not closed/);
    const unitless = new IfcFile({ unit: 'foot' }).text.replace('(0.3048)', '(0.)');
    expect(await refusalOf(new TextEncoder().encode(unitless))).to.match(/its unit of length is 0 m/);
    expect(await refusalOf(zipSync({ 'a.ifc': bytes, 'b.ifc': bytes }))).to.match(/holds 2 .ifc files/);
    expect(await refusalOf(zipSync({ 'a.ifc': bytes }).slice(0, 200))).to.match(/cut short/);
  });

  it('centres a profile that has no position, and finds no fault with it', async () => {
    const file = new IfcFile();
    const sides = { RECTANGLEPROFILEDEF: [2, 2], CIRCLEPROFILEDEF: [1], ISHAPEPROFILEDEF: [2, 2, 0.1, 0.1] };
    for (const [kind, lengths] of Object.entries(sides)) {
      const profile = file.add(
        kind,
        '.AREA.',
        '$',
        '$',
        ...lengths.map((side) => file.length(side)),
        ...(lengths[3] ? ['$', '$', '$'] : []),
      );
      const solid = file.add('EXTRUDEDAREASOLID', profile, file.axes([5, 0, 0]), file.direction([0, 0, 1]), file.length(3));
      file.element('WALL', kind, { items: [solid] });
    }
    const { problems, boxOf } = await read(file);
    expect(problems).to.deep.equal([]);
    for (const kind in sides) expectNear(boxOf(kind), [4, 0, -1, 6, 3, 1], 0.05);
  });

  it('names the elements whose geometry fails, and reads the rest', async () => {
    const file = new IfcFile();
    file.element('WALL', 'Lost', { items: ['#99999'] });
    file.element('WALL', 'Half', { items: [file.box(), file.triangles([[0, 0, 0]], [[1, 2, 9]])] });
    const next = +file.point([0, 0, 0]).slice(1) + 1;
    file.element('WALL', 'Endless', { items: [file.add('BOOLEANRESULT', '.UNION.', `#${next}`, `#${next}`)] });
    file.element('WALL', 'Sound');
    const { problems, boxOf } = await read(file);
    expect(problems.shift()).to.match(/lacks the line #99999/);
    expect(problems).to.have.length(3);
    [/"Lost" \(0+\d+\) is left out/, /"Half" .* is not whole: Invalid/, /"Endless" .* is left out/].forEach((pattern, at) =>
      expect(problems[at]).to.match(pattern),
    );
    expectNear(boxOf('Sound'), [0, 0, -1, 1, 1, 0], 1e-6);
  });

  it('names what web-ifc passes over: a lost point, a lost element, and entities that the schema lacks', async () => {
    const file = new IfcFile({ schema: 'IFC2X3' });
    const [lost, later] = [file.element('WALL', 'Lost'), file.element('CHIMNEY', 'Later')];
    file.element('WALL', 'Moved', { at: [7, 7, 7] });
    file.rooted('SLAB', 'Shapeless', '$,$', file.add('NOSUCHSHAPE', '$'), '$');
    const text = file.text.replace(new RegExp(`${lost}=.*|.*\\(7.,7.,7.\\).*`, 'g'), '');
    const { problems } = await read(new TextEncoder().encode(text));
    expect(problems).to.have.length(3);
    expect(problems[0]).to.contain(`it lacks 2 lines, such as ${lost},`);
    expect(problems[1]).to.equal(`the element ${later} is left out: it is not an entity of IFC2X3`);
    expect(problems[2]).to.match(/"Shapeless" .* is left out: its shape, #\d+, is missing or damaged/);
  });

  it('finds the lines that are missing, and is not misled by strings and comments', () => {
    const number = fc.integer({ min: 1, max: 20 });
    const noise = fc.constantFrom('$', '#0', "'#21'", "'it''s #22='", "'/*'", "/* it's #23 */", '/**/', '/*/ #24 */');
    const line = fc.tuple(number, fc.constantFrom('=', ' = ', '\r\n='), fc.array(fc.oneof(number, noise)));
    fc.assert(
      fc.property(fc.array(line), (lines) => {
        const fieldsOf = (fields) => fields.map((field) => (field > 0 ? `#${field}` : field));
        const text = lines.map(([id, equals, fields]) => `#${id}${equals}IFCX(${fieldsOf(fields)});`).join('');
        const lacking = lines.flatMap((each) => each[2]).filter((field) => field > 0 && !lines.some(([id]) => id === field));
        expect(missingLines(new TextEncoder().encode(bareText(text).padEnd(30)))).to.deep.equal([...new Set(lacking)]);
      }),
    );
  });

  it('gives finite shapes and properties, or a plain error, whatever its fields say', async () => {
    const file = new IfcFile({ unit: 'foot' });
    const wall = file.element('WALL', 'Wall', { items: [file.paint(file.box(), [1, 0, 0])] });
    file.rooted('RELDEFINESBYPROPERTIES', '', [wall], file.propertySet('Set', { A: 'IFCREAL(1.)' }));
    file.aggregate(file.storey, file.product('SPACE', 'Room', { items: [file.mapped(file.map([file.box()]))] }));
    const parts = file.text.split(/(?<=[(,])(#\d+|\$|'\w+'|[\d.]+)(?=[,)])/);
    const value = fc.oneof(
      fc.constantFrom('$', '*', '()', "'a'", '0.', '-1', '1.E400', '.T.', '(#1,#1)', 'IFCREAL(1.)'),
      fc.nat(70).map((line) => `#${line}`),
    );
    for (const edits of fc.sample(fc.array(fc.tuple(fc.nat((parts.length >> 1) - 1), value), { minLength: 3 }), 40)) {
      const text = edits.reduce((all, [at, field]) => all.with(at * 2 + 1, field), parts).join('');
      const {
        products = [],
        meshes = [],
        problems = [],
        table,
      } = await read(new TextEncoder().encode(text)).catch(
        (error) => (expect(error.constructor, error.stack).to.equal(Error), {}),
      );
      expect(problems.join()).not.to.match(/undefined|is not a function|object Object/);
      for (const { record, origin, pieces } of products) {
        const numbers = [...origin, ...pieces.flatMap(({ mesh, matrix }) => [...matrix, ...meshes[mesh].positions])];
        expect(numbers.every(Number.isFinite)).to.equal(true);
        expect(propertiesIn(table, record)).to.be.an('object');
      }
    }
  });
});

describe('<d3-model> with IFC', () => {
  const [LEFT, MIDDLE, RIGHT] = [30, 50, 70].map((x) => [x, 50]);

  function house() {
    const file = new IfcFile();
    const cube = () => file.box([1, 1, 1], [-0.5, -0.5, -0.5]);
    file.element('WALLSTANDARDCASE', 'Wall', { items: [file.paint(cube(), [1, 0, 0])], at: [-2, 0, 0] });
    file.element('WINDOW', 'Window', { items: [file.paint(cube(), [0, 0, 1], 0.5)], at: [2, 0, 0] });
    file.aggregate(file.storey, file.product('SPACE', 'Room', { items: [cube(), file.box([0.1, 0.1, 0.1])] }));
    return file;
  }

  it('draws a zipped file with no name in its own colours, with its tree, parts and properties, and ends its worker', async () => {
    const [errors, ended] = [collectErrors(), []];
    spy(Worker.prototype, 'terminate', () => ended.push(true));
    const { scene, model } = await show(new Blob([zipSync({ 'house.IFC': house().bytes })]), '', 'unlit');
    await expectPixels(scene, [LEFT, RED], [MIDDLE, CLEAR]);
    expectNear((await pixelsOf(scene)).at(...RIGHT)[3], 128, 1);
    const outline = ({ type, children }) => [type, ...children.map(outline)];
    const storey = ['IfcBuildingStorey', ['IfcWallStandardCase'], ['IfcWindow'], ['IfcSpace']];
    expect(outline(model.tree)).to.deep.equal(['IfcProject', ['IfcSite', ['IfcBuilding', storey]]]);
    const { id } = model.tree.children[0].children[0].children[0].children[2];
    expect(await model.propertiesOf(id)).to.deep.equal({ GlobalId: id, Name: 'Room' });
    expect([ended.length, errors, scene.pick(...LEFT).part]).to.deep.equal([1, [], 'Wall']);

    model.innerHTML = `<d3-part type="IfcFurnishingElement"></d3-part><d3-part type="IfcWal"></d3-part>
      <d3-part type="IfcWall" color="blue"></d3-part><d3-part name="${id}" color="red"></d3-part>`;
    await expectPixels(scene, [LEFT, BLUE], [MIDDLE, RED]);
    expect(errors.join('\n')).to.match(/^<d3-part>: type="IfcWal": .*$/);
    model.lastChild.remove();
    await expectPixels(scene, [MIDDLE, CLEAR]);
  });

  it('shows the first parts of a large file with progress, and stops when src is replaced', async () => {
    const [errors, ended] = [collectErrors(), []];
    spy(Worker.prototype, 'terminate', () => ended.push(true));
    const file = house();
    for (let count = 0; count < 8000; count++) file.element('MEMBER', 'Post', { at: [0, 0, 9] });
    const { scene, model } = await show(null, '', 'unlit');
    const [progress, loads] = [listen(model, 'd3-progress'), listen(model, 'd3-load')];
    model.src = new File([file.bytes], 'large.ifc');
    await frameUntil(() => scene.pick(...LEFT));
    model.src = null;
    await frameUntil(() => ended.length);
    expect(progress.find(({ detail }) => 'read' in detail).detail.read).to.be.within(0, 0.2);
    expect([loads, errors, model.getBounds()]).to.deep.equal([[], [], null]);
  });
});
