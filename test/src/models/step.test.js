// STEP and IGES, with one instance of the library for all but the tests of the worker.
import { expect } from 'chai';
import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { chooseFile } from '../../../elements/models/read.js';
import { isStep } from '../../../src/models/step/detect.js';
import { readIges } from '../../../src/models/step/iges.js';
import { triangulator } from '../../../src/models/step/occt.js';
import { readStep } from '../../../src/models/step/read.js';
import { flipSlivers } from '../../../src/models/step/slivers.js';
import { unescapeString } from '../../../src/models/step/strings.js';
import { BLUE, RED } from '../../support/colors.js';
import { SAVED_AS } from '../../support/exchange-file.js';
import { expectPixels, listen, machine, show } from '../../support/machine.js';
import { whenWorkersEnd } from '../../support/job.js';
import { loadOcct } from '../../support/occt.js';
import { collectErrors, expectNear } from '../../support/scene.js';
import { igesSquares, stepBox, StepFile } from '../../support/step.js';
import { primitivesOf, read, refuses } from './support.js';

const encode = (text) => (typeof text === 'string' ? new TextEncoder().encode(text) : text);

const library = triangulator(loadOcct);

/** All that the reader sends, with the box in the world of each body that is shown. */
async function sent(text, { others = {}, triangulate = library, iges } = {}) {
  const [nodes, problems, bodies, opened] = [[], [], [], []];
  let mesh;
  const send = (message) => {
    nodes.push(...(message.nodes ?? []));
    if (message.problem) problems.push(message.problem);
    for (const showing of message.meshUses ?? []) {
      mesh = showing.mesh ?? mesh;
      for (const { node, color, world } of showing.uses) {
        const points = [...mesh.indices].map((at) => vec3.transformMat4([], mesh.positions.subarray(at * 3), world));
        const box = [Math.min, Math.max].flatMap((end) => [0, 1, 2].map((axis) => end(...points.map((point) => point[axis]))));
        bodies.push({ node, name: nodes[node].name, mesh, color, box });
      }
    }
  };
  const open = async (path) =>
    opened.push(path) && path in others ? encode(await others[path]) : Promise.reject(new Error(`no ${path}`));
  const result = await (iges ? readIges(encode(text), send, triangulate) : readStep(encode(text), send, open, triangulate));
  const paths = nodes.reduce((all, { name, parent }) => [...all, parent < 0 ? name : `${all[parent]}/${name}`], []);
  return { ...result, nodes, paths, problems, opened, bodies: bodies.sort((a, b) => a.node - b.node) };
}

const failureOf = (reading) =>
  reading.then(
    () => 'it was read',
    (error) => error.message,
  );
const centreOf = ({ box }) => [0, 1, 2].map((axis) => (box[axis] + box[axis + 3]) / 2);

/** A cart with two axles of two wheels each. The second axle is turned a quarter about Z. */
function cart(options) {
  const file = new StepFile();
  const solid = file.paint(file.box([0.5, 1, 1]), [1, 0, 0]);
  const [top, axle, wheel] = [file.product('Cart'), file.product('Axle'), file.product('Wheel', [solid], 'W-1')];
  const wheels = [-1, 1].map((x) => file.place(axle, wheel, [x, 0, 0], options));
  const axles = [file.place(top, axle, [0, 0, 0], options), file.place(top, axle, [0, 5, 2], { x: [0, 1, 0], ...options })];
  return { file, solid, wheel, wheels, axles };
}

describe('STEP', () => {
  it('stands upright in metres, whatever its unit', async () => {
    for (const unit of ['millimetre', 'metre', 'inch', 'foot']) {
      const file = new StepFile({ unit });
      file.place(file.product('Top'), file.product('Box', [file.box([2, 4, 6])]), [10, 20, 30]);
      expectNear((await sent(file.text)).bodies[0].box, [9, 27, -22, 11, 33, -18], 1e-9);
    }
  });

  it('places a part in inches in an assembly in millimetres, at survey coordinates', async () => {
    const file = new StepFile({ unit: 'inch' });
    const part = file.product('Box', [file.box([0.002, 0.002, 0.002], '', [500_000, 0, 0])]);
    file.useUnit('millimetre');
    file.place(file.product('Top'), part, [0, 5_400_000, 0]);
    const [{ positions, origin }] = primitivesOf(await read(file.text));
    expectNear([...origin, Math.max(...positions)], [500_000, 0, 0, 0.001], 1e-7);
    expectNear(centreOf((await sent(file.text)).bodies[0]), [500_000, 0, -5_400_000], 1e-7);
  });

  it('keeps every level of an assembly, and one mesh for a repeated part, whichever way round it is written', async () => {
    for (const reversed of [false, true]) {
      const { paths, bodies, problems } = await sent(cart({ reversed }).file.text);
      const axle = ['Cart/Axle', 'Cart/Axle/Wheel', 'Cart/Axle/Wheel'];
      expect([paths, problems, new Set(bodies.map(({ mesh }) => mesh)).size]).to.deep.equal([['Cart', ...axle, ...axle], [], 1]);
      expectNear(bodies.flatMap(centreOf), [-1, 0, 0, 1, 0, 0, 0, 2, -4, 0, 2, -6], 1e-9);
    }
  });

  it('places a part that is mapped, once, and names the bodies of a part that has several', async () => {
    const file = new StepFile();
    const part = file.product('Pair', [file.box([1, 1, 1], 'Left'), file.box([1, 1, 1], 'Right', [2, 0, 0])]);
    const map = file.add('REPRESENTATION_MAP', file.axes([1, 0, 0]), part.shape);
    const top = file.product('Top', [file.add('MAPPED_ITEM', "''", map, file.axes([0, 0, 7]))]);
    file.add('NEXT_ASSEMBLY_USAGE_OCCURRENCE', "'','',''", top.definition, part.definition, '$');
    const { paths, bodies } = await sent(file.text);
    expect(paths).to.deep.equal(['Top', 'Top/Pair', 'Top/Pair/Left', 'Top/Pair/Right']);
    expectNear(bodies.flatMap(centreOf), [-1, 7, 0, 1, 7, 0], 1e-9);
  });

  it('colours bodies, single occurrences and faces, and keeps transparency', async () => {
    const { file, solid, wheels, axles } = cart();
    file.paint(solid, [0, 0.2, 1], { transparency: 0.4, within: [axles[1], wheels[0]] });
    file.product('Dice', [file.paint(file.box(), [0, 0.4, 0])]);
    file.paint(file.faces[0], [0.2, 0, 0.6]);
    const { bodies } = await sent(file.text);
    const red = 'rgb(255, 0, 0)';
    expect(bodies.map(({ color }) => color)).to.deep.equal([red, red, 'rgba(0, 51, 255, 0.6)', red, 'rgb(255, 255, 255)']);
    const { indices, colors, normals } = bodies[4].mesh;
    for (const at of indices)
      expect([...colors.subarray(at * 4, at * 4 + 4)]).to.deep.equal(
        normals[at * 3 + 2] > 0.5 ? [51, 0, 153, 255] : [0, 102, 0, 255],
      );
  });

  it("gives a part's colour to its bare faces, beside coloured ones", async () => {
    const file = new StepFile();
    file.paint(file.product('Dice', [file.box()]).shape, [0, 0.4, 0]);
    file.paint(file.faces[0], [0.2, 0, 0.6]);
    const { indices, colors } = (await sent(file.text)).bodies[0].mesh;
    expect(new Set([...indices].map((at) => `${colors.subarray(at * 4, at * 4 + 3)}`))).to.have.all.keys('51,0,153', '0,102,0');
  });

  it('gives a small round part in a large assembly 36 sides or more, on its circle, with no seam in its shading', async () => {
    const file = new StepFile();
    file.product('Pin', [file.cylinder(0.002, 0.01), file.box([50, 50, 50])]);
    const { mesh, box } = (await sent(file.text)).bodies[0];
    // A thousandth of the pin's size.
    expectNear(box, [-0.002, 0, -0.002, 0.002, 0.01, 0.002], 6e-6);
    const side = [...new Set(mesh.indices)].filter((at) => Math.abs(mesh.normals[at * 3 + 1]) < 0.5);
    expect(side.length).to.be.at.least(72);
    for (const at of side) expectNear(Math.hypot(mesh.positions[at * 3], mesh.positions[at * 3 + 2]), 0.002, 1e-12);
    for (const at of side)
      expectNear(
        [...mesh.normals.subarray(at * 3, at * 3 + 3)],
        [mesh.positions[at * 3] / 0.002, 0, mesh.positions[at * 3 + 2] / 0.002],
        1e-3,
      );
  });

  it('lays a sliver flat that stands on edge', () => {
    const positions = Float64Array.of(-1, 0, 0, 0, 0, 0.01, 1, 0, 0, 0, 1, 0);
    const indices = Uint32Array.of(0, 1, 2, 0, 2, 3);
    flipSlivers(positions, Float32Array.of(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1), indices);
    const triangles = [indices.slice(0, 3), indices.slice(3)].map((corners) => corners.sort().join(''));
    expect(triangles.sort()).to.deep.equal(['013', '123']);
  });

  it('reads names in any script', async () => {
    const names = {
      '\\X2\\30DC30EB\n30C8\\X0\\ M6': 'ボルト M6',
      '\\X4\\0001F529\\X0\\\\X2\\D83DDD29\\X0\\': '🔩🔩',
      'Geh\\X\\E4use \\S\\D \\PE\\\\S\\0': 'Gehäuse Ä А',
      "Bob''s; #1 /* C:\\\\x\\y": "Bob's; #1 /* C:\\x\\y",
      'Гайка 螺母': 'Гайка 螺母',
    };
    const file = new StepFile();
    for (const name of Object.keys(names)) file.product(name, [file.box([1, 1, 1], name)]);
    const { bodies } = await sent(file.text.replace('DATA;', "DATA;/* it's; a comment */"));
    expect(bodies.map(({ name }) => name)).to.deep.equal(Object.values(names));
    const latin = Uint8Array.from(stepBox().replaceAll('Box', 'Büchse'), (letter) => letter.charCodeAt(0));
    expect((await sent(latin)).paths).to.deep.equal(['Büchse']);

    const escape = (text) => `\\X2\\${text.replace(/[^]/g, (unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'))}\\X0\\`;
    fc.assert(fc.property(fc.string({ unit: 'binary', minLength: 1 }), (text) => unescapeString(escape(text)) === text));
  });

  it('reads the same part however its text is laid out', async () => {
    const [{ box }] = (await sent(stepBox())).bodies;
    for (const [how, save] of Object.entries(SAVED_AS)) {
      const bytes = encode(save(stepBox()));
      const { bodies, problems } = await sent(bytes);
      expect([isStep(bytes, ''), problems, bodies[0].name, bodies[0].box], how).to.deep.equal([true, [], 'Box', box]);
    }
  });

  it('gives properties, with measures in SI', async () => {
    const { file, wheel } = cart();
    const cubic = file.add('DERIVED_UNIT', [file.add('DERIVED_UNIT_ELEMENT', file.unit, '3.')]);
    const items = [
      file.add('MEASURE_REPRESENTATION_ITEM', "'volume',VOLUME_MEASURE(5.E8)", cubic),
      file.add('MEASURE_REPRESENTATION_ITEM', "'modulus',PRESSURE_MEASURE(210.)", file.add('SI_UNIT', '*,.GIGA.,.PASCAL.')),
      file.add('DESCRIPTIVE_REPRESENTATION_ITEM', "'finish','zinc'"),
    ];
    const property = file.add('PROPERTY_DEFINITION', "'facts',''", wheel.definition);
    file.add('PROPERTY_DEFINITION_REPRESENTATION', property, file.add('REPRESENTATION', "''", items, file.context));
    file.add('MATERIAL_DESIGNATION', "'Steel'", [wheel.definition]);
    const { id, type, properties } = JSON.parse(JSON.stringify((await sent(file.text)).nodes[2]));
    expect([id, type, properties]).to.deep.equal([
      'W-1',
      'Wheel',
      { partNumber: 'W-1', material: 'Steel', facts: { volume: 0.5, modulus: 210e9, finish: 'zinc' } },
    ]);
  });

  it('reads the parts that are in other files once each, and names those that are missing', async () => {
    const [top, sub] = [new StepFile(), new StepFile({ unit: 'inch' })];
    const [frame, arm] = [top.product('Frame'), top.external('Arm', 'parts/arm.stp')];
    for (const x of [0, 3]) top.place(frame, arm, [x, 0, 0]);
    for (const name of ['Lost', 'Cut']) top.place(frame, top.external(name, `${name}.stp`), [0, 0, 0]);
    sub.place(sub.product('Arm'), sub.external('Hand', 'hand.stp'), [0, 0, 1]);
    const others = { 'parts/arm.stp': sub.text, 'parts/hand.stp': stepBox(), 'Cut.stp': stepBox().slice(0, 900) };
    const { bodies, opened, problems } = await sent(top.text, { others });
    expectNear(bodies.flatMap(centreOf), [0, 1, 0, 3, 1, 0], 1e-9);
    expect(opened).to.deep.equal(['parts/arm.stp', 'Lost.stp', 'Cut.stp', 'parts/hand.stp']);
    expect(problems.sort().join('\n')).to.match(
      /^"Cut" is left out: the file "Cut.stp" .* cut short.*\n"Lost" is left out: no Lost.stp$/,
    );

    const dropped = Object.entries({ 'hand.stp': stepBox(), 'arm.stp': sub.text, 'top.stp': top.text });
    expect((await chooseFile(dropped.map(([name, text]) => new File([text], name)))).name).to.equal('top.stp');
  });

  it("asks for several parts' files at once, and looks beside an assembly for a path on its writer's disk", async () => {
    const [top, sub] = [new StepFile(), new StepFile()];
    top.place(top.product('Top'), top.external('Sub', 'parts/sub.stp'), [0, 0, 0]);
    const assembly = sub.product('Sub');
    for (const path of ['./a.stp', 'C:\\\\Work\\\\b.stp', 'a.stp']) sub.place(assembly, sub.external('Part', path), [0, 0, 0]);
    const last = Promise.withResolvers();
    const others = {
      'parts/sub.stp': sub.text,
      'parts/a.stp': last.promise,
      get 'parts/b.stp'() {
        last.resolve(stepBox());
        return stepBox();
      },
    };
    const { bodies, opened } = await sent(top.text, { others });
    expect([bodies.length, opened]).to.deep.equal([3, Object.keys(others)]);
  });

  it('says what it does not draw: a tessellated shape, and a solid that is in no part', async () => {
    const file = new StepFile();
    const tessellated = () => file.add('TESSELLATED_SOLID', "'',(),$");
    file.product('Both', [tessellated(), file.box()]);
    file.product('Scan', [tessellated()]);
    file.box();
    const { paths, problems, ignored } = await sent(file.text);
    expect([paths, ignored]).to.deep.equal([['Both'], ['tessellated shapes', 'solids of no part']]);
    expect(problems.join()).to.match(/^"Scan" is left out: its shape is tessellated[^,]*$/);
  });

  it('names a solid that fails, and reads the rest', async () => {
    const file = new StepFile();
    file.product('Good', [file.box()]);
    file.product('Lost', [file.add('MANIFOLD_SOLID_BREP', "'',#99999")]);
    file.product('Wrong', [file.add('MANIFOLD_SOLID_BREP', "''", file.point([0, 0, 0]))]);
    file.box();
    const faces = [...file.faces.slice(1), file.add('ADVANCED_FACE', "'',(),$,.T.")];
    file.product('Open', [file.add('MANIFOLD_SOLID_BREP', "''", file.add('CLOSED_SHELL', "''", faces))]);
    const { bodies, problems } = await sent(file.text);
    expect(bodies.map(({ name }) => name)).to.deep.equal(['Good', 'Open']);
    expect(problems.join('\n')).to.match(
      /^"Lost" is left out: #99999 is missing.*\n"Wrong" is left out.*\n"Open" is not whole: 1 of its 6 faces/,
    );
  });

  it('starts the library again after one body has crashed it', async () => {
    const file = new StepFile();
    for (const name of ['Poison', 'Good']) file.product(name, [file.box([1, 1, 1], name)]);
    const good = await library('step', encode(stepBox().replaceAll('Box', '0')));
    let starts = 0;
    const ReadFile = (format, bytes) => {
      if (new TextDecoder().decode(bytes).includes('Poison')) throw new WebAssembly.RuntimeError('unreachable');
      return good;
    };
    const { bodies, problems } = await sent(file.text, { triangulate: triangulator(async () => ++starts && { ReadFile }) });
    expect([bodies.map(({ name }) => name), problems.length, starts]).to.deep.equal([['Good'], 1, 3]);
  });

  it('refuses a file that is cut short, of another schema, endless or too large, before the library is asked', async () => {
    const failure = (text, others) => failureOf(sent(text, { others, triangulate: expect.fail }));
    const whole = stepBox();
    await fc.assert(
      fc.asyncProperty(fc.integer({ min: 13, max: whole.length - 3 }), async (end) =>
        /cut short/.test(await failure(whole.slice(0, end))),
      ),
    );
    expect(await failure(stepBox(undefined, { schema: 'STRUCTURAL_FRAME_SCHEMA' }))).to.match(
      /schema is "STRUCTURAL_FRAME_SCHEMA"/,
    );
    expect(await failure(whole.replace("'Box'", "'Bob's'"))).to.match(/quote .* not closed/);

    const loop = new StepFile();
    loop.external('Loop', 'loop.stp');
    expect(await failure(loop.text, { 'loop.stp': loop.text })).to.match(/"Loop" is inside itself/);
    const bomb = new StepFile();
    for (let level = 0, part = bomb.product('Box', [bomb.box()]); level < 8; level++) {
      const assembly = bomb.product(`Level ${level}`);
      for (let x = 0; x < 10; x++) bomb.place(assembly, part, [x, 0, 0]);
      part = assembly;
    }
    expect(await failure(bomb.text)).to.match(/or more parts; the limit is 250,000/);
  });

  it('never loses a part in silence when a line is gone, and fails only with words of its own when one is garbled', async () => {
    const { text } = cart().file;
    const good = await library('step', encode(stepBox().replaceAll('Box', '0')));
    const triangulate = async () => good;
    const lines = text.split('\n');
    for (const [at, line] of lines.entries()) {
      if (!/^#\d/.test(line)) continue;
      const result = await sent(lines.toSpliced(at, 1).join('\n'), { triangulate });
      if (!result.problems.length && !result.ignored.length) expect(result.bodies.map(centreOf).length, line).to.equal(4);
    }
    const edits = fc.array(
      fc.tuple(fc.nat(text.length), fc.nat(8), fc.constantFrom(...`()',;#$*=.-`, '', '#1', '#30', '1E999', '/*')),
      { maxLength: 3 },
    );
    const garble = (all) => all.reduce((edited, [at, gone, put]) => edited.slice(0, at) + put + edited.slice(at + gone), text);
    await fc.assert(
      fc.asyncProperty(edits, async (all) => {
        const result = await sent(garble(all), { triangulate }).catch((error) => ({ problems: [error.message], nodes: [] }));
        expect(result.problems.join()).not.to.match(/undefined|Cannot|not iterable|not a function/);
        expect(result.nodes.flatMap(({ matrix }) => matrix ?? []).every(Number.isFinite)).to.equal(true);
      }),
      { numRuns: 400, includeErrorInReport: true },
    );
  });

  it('is drawn from a file with no extension, with its tree, its progress, and the parts beside it', async () => {
    const [top, part] = [new StepFile(), new StepFile()];
    part.product('Block', [part.paint(part.box(), [1, 0, 0])]);
    const [frame, block] = [top.product('Frame'), top.external('Block', 'block')];
    for (const x of [-2, 2]) top.place(frame, block, [x, 0, 0]);
    top.place(frame, top.external('Lost', 'lost.stp'), [0, 0, 0]);
    const [errors, progress] = [collectErrors(), listen(document, 'd3-progress')];
    const src = [new File([top.text], 'top'), new File([part.text], 'block')];
    const { scene, model } = await show(src, '<d3-part name="Block (2)" color="blue"></d3-part>', 'unlit');
    await expectPixels(scene, [[30, 50], RED], [[70, 50], BLUE]);
    expect([model.parts, model.controller.asset.contents.length]).to.deep.equal([['Frame', 'Block', 'Block (2)', 'Lost'], 1]);
    expect(progress.at(-1).detail.read).to.equal(1);
    expect(JSON.stringify(errors)).to.match(/Lost.* is left out: the file .*lost.stp.* is not among the files given/);
  });

  it('stops its worker when src is replaced', async () => {
    const top = new StepFile();
    top.external('Part', 'part.stp');
    const { scene, model } = await show(machine());
    const asked = Promise.withResolvers();
    const endless = Object.assign(new File([], 'part.stp'), { stream: () => new ReadableStream({ start: asked.resolve }) });
    const errors = collectErrors();
    model.src = [new File([top.text], 'top.stp'), endless];
    await asked.promise;
    expect((await navigator.locks.query()).held).to.have.length(1);
    model.src = machine().file();
    await Promise.all([whenWorkersEnd(), scene.whenRendered()]);
    expect([model.parts, errors]).to.deep.equal([['body', 'lid'], []]);
  });
});

describe('IGES', () => {
  const text = igesSquares([
    [2, 0, 0],
    [2, 3, 4],
  ]);

  it('stands upright in metres, in its colours, with one mesh for a repeated part', async () => {
    const { bodies, problems } = await sent(text, { iges: true });
    expectNear(
      bodies.flatMap(({ box }) => box.map((end) => end / 0.0254)),
      [2, 0, 0, 3, 1, 0, 2, 4, -3, 3, 5, -3, 0, 0, 0, 1, 1, 0],
      1e-6,
    );
    expect([problems, bodies[0].mesh === bodies[1].mesh, bodies[2].color]).to.deep.equal([[], true, 'rgb(255, 0, 0)']);
  });

  it('is read with a byte-order mark and CRLF', async () => {
    const { bodies, problems } = await sent(`\uFEFF${text.replaceAll('\n', '\r\n')}`, { iges: true });
    expect([bodies.length, problems]).to.deep.equal([3, []]);
  });

  it('is told from an STL that starts alike, and refused if lines are missing', async () => {
    await refuses(text.slice(0, 400), /as STEP or IGES: it is cut short/);
    const lines = text.split('\n');
    for (let gone = 2; gone < lines.length - 1; gone++)
      expect(await failureOf(sent(lines.toSpliced(gone, 1).join('\n'), { iges: true }))).to.match(/cut short/);
  });
});
