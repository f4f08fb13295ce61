import { expect } from 'chai';
import fc from 'fast-check';
import { primitives, ROOT, Store } from '../../gpu/index.js';
import { addContact } from '../../src/coplanar/compare.js';
import { Contacts } from '../../src/coplanar/contacts.js';
import { frameUntil } from '../support/browser.js';
import { bytesUploadedBy, mount, pixelsOf } from '../support/scene.js';

const SIZE = 64;
const OPTIONS = { width: SIZE, height: SIZE, attributes: 'no-antialias' };
const ACROSS = [-0.1, 0.125, 0.375, 0.625, 0.875, 1.1];
const COLORS = ['#ff0000', '#00ff00', '#0000ff', '#ffff00', '#ff00ff', '#00ffff', '#ffffff', '#000000'];

/** Each has its top at y = 0, and is about `size` wide. */
const SHAPES = [
  (size, [x, z], rest) => `<d3-box size="${size} 0.3 ${size}" position="${x} -0.15 ${z}" ${rest}></d3-box>`,
  (size, [x, z], rest) => `<d3-plane size="${size}" position="${x} 0 ${z}" ${rest}></d3-plane>`,
  (size, [x, z], rest) => `<d3-cylinder size="${size} 0.7 ${size}" position="${x} -0.35 ${z}" ${rest}></d3-cylinder>`,
  (size, [x, z], rest) =>
    `<d3-extrude points="${-size / 2} ${-size / 2}, ${size / 2} ${-size / 2}, 0 ${size}" height="0.2" position="${x} -0.2 ${z}" ${rest}></d3-extrude>`,
];

function lookFrom(scene, { bearing, elevation, distance, orthographic, target = [0, 0, 0], height = 5 }) {
  const offset = [Math.cos(bearing) * Math.cos(elevation), Math.sin(elevation), Math.sin(bearing) * Math.cos(elevation)];
  Object.assign(scene.camera, {
    projection: orthographic ? 'orthographic' : 'perspective',
    height: orthographic ? height : null,
    fov: Math.min(90, (Math.atan(height / 2 / distance) * 360) / Math.PI),
    target,
    position: offset.map((part, axis) => target[axis] + part * distance),
  });
}

const hexOf = (pixel) =>
  `#${[...pixel]
    .slice(0, 3)
    .map((part) => part.toString(16).padStart(2, '0'))
    .join('')}`;

/** Software WebGPU takes a sample's depth elsewhere than its coverage, so the edge of a steep face may show through what covers it. */
function isOverBuriedEdge(scene, x, y) {
  const facesAt = (dx, dy) => scene.pickAll(x + dx, y + dy).map((hit) => `${hit.element.storeRow} ${hit.normal[1] > 0.9}`);
  const stacks = [0, 1].flatMap((dy) => [0, 1].map((dx) => facesAt(dx, dy).join()));
  return !scene.noAntialias && new Set(stacks).size > 1;
}

/** Compares the picture with `pick`, which it may differ from only where two colours share a pixel. Returns how many agree. */
async function expectPictureOfPicks(scene, colorOf = (hit) => hit.element.getAttribute('color')) {
  const pixels = await pixelsOf(scene);
  const wrong = [];
  let compared = 0;
  for (let y = 1; y < SIZE; y += 2) {
    for (let x = 1; x < SIZE; x += 2) {
      const hit = scene.pick(x + 0.5, y + 0.5);
      if (!hit) continue;
      const isAlike = (other) => other && colorOf(other) === colorOf(hit);
      if (hexOf(pixels.at(x, y)) === colorOf(hit)) compared++;
      else if (ACROSS.every((dy) => ACROSS.every((dx) => isAlike(scene.pick(x + dx, y + dy)))) && !isOverBuriedEdge(scene, x, y))
        wrong.push(`${x} ${y}: ${hexOf(pixels.at(x, y))} for ${colorOf(hit)}`);
    }
  }
  expect(wrong).to.deep.equal([]);
  return compared;
}

const number = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((value) => value / 100);
const views = fc.record({
  bearing: number(0, 6.28),
  elevation: fc.oneof(number(0.15, 1.5), fc.constant(1.57)),
  distance: fc.constantFrom(1, 4, 30, 1000, 10_000),
  orthographic: fc.boolean(),
});
const VIEW = { bearing: 0.7, elevation: 0.5, distance: 8 };
const CAMERA = '<d3-camera></d3-camera>';

describe('faces in one plane', () => {
  it('show the later of up to eight, which is the one picked, from every side and distance', async () => {
    const scene = await mount(`${CAMERA}<d3-group unlit></d3-group>`, OPTIONS);
    const group = scene.querySelector('d3-group');
    const shape = fc.tuple(fc.nat(SHAPES.length - 1), number(1.5, 4), fc.tuple(number(-0.7, 0.7), number(-0.7, 0.7)), fc.nat(89));
    const places = fc.constantFrom([0, 0, 0], [31.7, 12.3, -90.1], [500_000, 300, 4_000_000]);
    let compared = 0;
    const check = async (shapes, tilt, target, twoViews, noAntialias) => {
      scene.noAntialias = noAntialias;
      Object.assign(group, { position: target, rotation: [tilt, 0, tilt / 2] });
      group.innerHTML = shapes
        .map(([kind, size, at, turn], index) => SHAPES[kind](size, at, `rotation="0 ${turn} 0" color="${COLORS[index]}"`))
        .join('');
      const hits = scene.pickAll({
        origin: group.toWorld([0, 1, 0]),
        direction: group.worldMatrix.slice(4, 7).map((part) => -part),
      });
      const onTop = hits
        .filter((hit) => Math.abs(hit.distance - 1) < 1e-6)
        .map((hit) => [...group.children].indexOf(hit.element));
      expect(onTop).to.deep.equal(onTop.toSorted().reverse());
      for (const view of twoViews) {
        lookFrom(scene, { ...view, target });
        compared += await expectPictureOfPicks(scene);
      }
    };
    const shapes = fc.array(shape, { minLength: 2, maxLength: 8, size: 'max' });
    await fc.assert(fc.asyncProperty(shapes, fc.constantFrom(0, 7), places, fc.tuple(views, views), fc.boolean(), check), {
      numRuns: 20,
      endOnFailure: true,
      includeErrorInReport: true,
    });
    expect(compared).to.be.above(10_000);
  });

  it('keep their order along a chain of any length, in one more draw', async () => {
    const planks = Array.from({ length: 40 }, (_, at) =>
      SHAPES[0](1, [at * 0.4 - 8, (at % 2) * 0.1], `color="${COLORS[at % 8]}"`),
    );
    const scene = await mount(`${CAMERA}<d3-group unlit>${planks.join('')}</d3-group>`, OPTIONS);
    for (const x of [-6, 0, 6]) {
      lookFrom(scene, { ...VIEW, height: 2, target: [x, 0, 0] });
      expect(await expectPictureOfPicks(scene)).to.be.above(100);
    }
    expect(scene.stats.drawCalls).to.equal(2);
  });

  it('follow the document, moves, hiding and changes of material', async () => {
    const shapes = [0, 1, 3].map((kind, at) =>
      SHAPES[kind](3 - at * 0.4, [0, 0], `rotation="0 ${at * 20} 0" color="${COLORS[at]}"`),
    );
    const scene = await mount(`${CAMERA}<d3-group unlit>${shapes.join('')}</d3-group>`, OPTIONS);
    const [box, plane, extrusion] = scene.querySelectorAll('d3-group > *');
    lookFrom(scene, VIEW);
    const edits = [
      [() => {}, extrusion],
      [() => extrusion.after(plane), plane],
      [() => (plane.position = [20, 0, 0]), extrusion],
      [() => (plane.position = [0.1, 0, 0]), plane],
      [() => (plane.hidden = true), extrusion],
      [() => (box.noDecals = true), extrusion],
      [() => plane.after(box), box],
      [() => Object.assign(plane, { hidden: false, doubleSided: true }), box],
      [() => box.remove(), plane],
    ];
    for (const [edit, winner] of edits) {
      edit();
      expect(await expectPictureOfPicks(scene)).to.be.above(100);
      expect(scene.pick(SIZE / 2, SIZE / 2).element).to.equal(winner);
    }
  });

  it('agree from below where they are double-sided or mirrored', async () => {
    const markup = `<d3-plane size="4" double-sided color="#ff0000"></d3-plane>
      <d3-box size="2" origin="bottom" scale="-1 1 1" rotation="0 20 0" color="#00ff00"></d3-box>
      <d3-plane size="1" double-sided rotation="0 50 0" color="#0000ff"></d3-plane>`;
    const scene = await mount(`${CAMERA}<d3-group unlit>${markup}</d3-group>`, OPTIONS);
    lookFrom(scene, { ...VIEW, elevation: -0.6 });
    expect(await expectPictureOfPicks(scene)).to.be.above(200);
    expect(hexOf((await pixelsOf(scene)).at(SIZE / 2, SIZE / 2))).to.equal('#0000ff');
  });

  it('leave on top what is a hair above them, though it comes first', async () => {
    const markup = `<d3-plane size="2" position="0 0.001 0" color="#0000ff"></d3-plane>
      <d3-plane size="5" color="#ff0000"></d3-plane><d3-plane size="4" rotation="0 30 0" color="#00ff00"></d3-plane>`;
    const scene = await mount(`${CAMERA}<d3-group unlit>${markup}</d3-group>`, OPTIONS);
    for (const distance of [8, 10_000]) {
      lookFrom(scene, { ...VIEW, distance });
      expect(await expectPictureOfPicks(scene)).to.be.above(200);
      expect(scene.pick(SIZE / 2, SIZE / 2).element.getAttribute('color')).to.equal('#0000ff');
    }
  });

  it("show the later of a model's parts", async () => {
    const colors = { red: '#ff0000', green: '#00ff00', blue: '#0000ff' };
    const part = ([name, color], at) => {
      const rgb = [1, 3, 5].map((from) => +(color[from] === 'f')).join(' ');
      const corners = [0, 1, 2].map((corner) => [-corner * 2.094 + at, 3 - at * 0.7]);
      const vertices = corners.map(([angle, radius]) => [Math.cos(angle) * radius, Math.sin(angle) * radius]);
      return `o ${name}\n${vertices.map(([x, z]) => `v ${x} ${x * 0.3} ${z} ${rgb}`).join('\n')}\nf -3 -2 -1\n`;
    };
    const src = `data:model/obj,${encodeURIComponent(Object.entries(colors).map(part).join(''))}`;
    const scene = await mount(`${CAMERA}<d3-model unlit src="${src}"></d3-model>`, OPTIONS);
    for (const bearing of [1.5, 3, 4.5]) {
      lookFrom(scene, { ...VIEW, bearing });
      expect(await expectPictureOfPicks(scene, (hit) => colors[hit.part])).to.be.above(50);
      expect(scene.pick(SIZE / 2, SIZE / 2).part).to.equal('blue');
    }
  });

  it('cost no draw where shapes only touch, and no upload while one slides over another', async () => {
    const tiles = Array.from({ length: 100 }, (_, at) => SHAPES[0](1, [at % 10, Math.floor(at / 10)], ''));
    const scene = await mount(`<d3-group unlit rotation="0 30 0">${tiles.join('')}</d3-group>`, OPTIONS);
    expect(scene.stats.drawCalls).to.equal(1);
    const tile = scene.querySelector('d3-box');
    const alone = await bytesUploadedBy(scene, () => (tile.position = [-5, -0.15, 0]));
    tile.position = [3.5, -0.15, 3.5];
    expect(await bytesUploadedBy(scene, () => (tile.position = [3.6, -0.15, 3.4]))).to.equal(alone);
    expect(scene.stats.drawCalls).to.equal(2);
  });

  it('are found without being asked, once a crowd has come to rest', async () => {
    const crowd = Array.from({ length: 2100 }, (_, at) => `<d3-box position="${at * 2 + 50} 0 0"></d3-box>`).join('');
    const flush = SHAPES[0](3, [0, 0], '') + SHAPES[1](2, [0, 0], '');
    const scene = await mount(`<d3-camera position="3 3 3"></d3-camera><d3-group unlit>${flush}${crowd}</d3-group>`, OPTIONS);
    await frameUntil(() => scene.stats.drawCalls > 2);
    expect(scene.stats.drawCalls).to.equal(3);
  });

  it('are found though a shape goes in the middle of the search, whenever that is', () => {
    for (let done = false, stepsBefore = 1; !done; stepsBefore++) {
      const store = new Store();
      const contacts = new Contacts(store);
      contacts.compareBy(addContact);
      const rows = Array.from({ length: 12 }, () => store.add(ROOT));
      for (const row of rows) store.setContent(row, primitives.box());
      store.update();
      for (const row of rows) contacts.set(row, store.content[row], true);
      const steps = contacts.search();
      for (let count = 0; count < stepsBefore; count++) ({ done } = steps.next());
      store.remove(rows.at(-1));
      Array.from(steps);
      contacts.set(rows.at(-1), undefined, true);
      expect(contacts.all.size).to.equal(6 * ((11 * 10) / 2));
    }
  });

  it('are found once shapes that were heaped on one spot are laid out', async () => {
    const heap = '<d3-box color="#ff0000"></d3-box>'.repeat(600);
    const flush = SHAPES[0](3, [0, 0], 'color="#00ff00"') + SHAPES[1](2, [0, 0], 'rotation="0 30 0" color="#0000ff"');
    const scene = await mount(
      `${CAMERA}<d3-group unlit>${flush}<d3-group position="99 0 0">${heap}</d3-group></d3-group>`,
      OPTIONS,
    );
    scene.querySelectorAll('d3-group d3-group > *').forEach((box, at) => (box.position = [at * 2, 0, 0]));
    lookFrom(scene, VIEW);
    expect(await expectPictureOfPicks(scene)).to.be.above(100);
  });
});
