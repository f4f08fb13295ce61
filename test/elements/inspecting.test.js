import { expect } from 'chai';
import fc from 'fast-check';
import { CLEAR, RED } from '../support/colors.js';
import { BODY, LID, machine, OTHER, show } from '../support/machine.js';
import { Gltf, SQUARE } from '../support/models.js';
import {
  bytesUploadedBy,
  collectErrors,
  countDifferent,
  expectColor,
  expectNear,
  fixture,
  FRONT,
  mount,
  pixelsOf,
  pixelsOfImage,
} from '../support/scene.js';

const VEIL = 0.12 * 255;
const alphaAt = async (scene, x = 50, y = 50) => (await pixelsOf(scene)).at(x, y)[3];
const centreOf = (element) => {
  const { min, max } = element.getBounds();
  return min.map((low, axis) => (low + max[axis]) / 2);
};
/** The elements of a scene that is never drawn, in the order of the markup. */
const undrawn = (markup) => [
  ...fixture(`<d3-scene style="width:0;height:0">${markup}</d3-scene>`).querySelectorAll('d3-scene *'),
];

describe('ghost', () => {
  it('is one neutral veil with edges, however many layers it has, and needs no fragment lists', async () => {
    const layers = Array.from({ length: 30 }, (_, z) => `<d3-box size="6 6 0.1" position="0 0 ${z}"></d3-box>`);
    const scene = await mount(`${FRONT}<d3-group ghost color="red" edges="blue">${layers.join('')}</d3-group>`);
    const pixels = await pixelsOf(scene);
    const [red, green, blue, alpha] = pixels.at(50, 50);
    expectNear([green, blue, alpha], [red, red, VEIL], 1);
    expect(Math.max(...[19, 20, 21].map((x) => pixels.at(x, 50)[3]))).to.be.within(VEIL * 2, 160);
    expectColor(pixels.at(10, 50), CLEAR);
    expect(scene.stats.drawCalls).to.equal(3);
    expect(countDifferent(pixelsOfImage(await createImageBitmap(await scene.toBlob())), pixels, 2)).to.equal(0);
    const group = scene.querySelector('d3-group');
    group.ghost = '50%';
    expect(await alphaAt(scene)).to.be.closeTo(128, 1);
    group.ghost = 0;
    expect(await alphaAt(scene)).to.equal(0);
    expect(scene.pick(50, 50)).to.equal(null);
    group.ghost = true;
    for (const grey of [0, 128, 255]) {
      scene.background = `rgb(${grey} ${grey} ${grey})`;
      expect(Math.abs((await pixelsOf(scene)).at(50, 50)[0] - grey), `on ${grey}`).to.be.within(12, 20);
    }
  });

  it('leaves a solid part its colour and its picks, and comes back as it was', async () => {
    const { scene, model, part } = await show(machine(), '<d3-part name="body"></d3-part><d3-part name="lid"></d3-part>');
    const before = await pixelsOf(scene);
    model.ghost = part.nextSibling.ghost = true;
    part.ghost = false;
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(...BODY), RED);
    expectNear([pixels.at(...LID)[3], pixels.at(...OTHER)[3]], [VEIL, VEIL], 1);
    expect([BODY, LID, OTHER].map((place) => scene.pick(...place)?.part)).to.deep.equal(['body', undefined, undefined]);
    part.ghost = null;
    expect(scene.pick(...BODY)).to.equal(null);
    model.ghost = part.nextSibling.ghost = null;
    expect(countDifferent(await pixelsOf(scene), before, 0)).to.equal(0);
  });

  it('veils what is behind it once, nothing in front of it or level with it, and takes no pick or label', async () => {
    const scene = await mount(`${FRONT}<d3-box id="solid" size="8 8 1" color="red" unlit></d3-box>
      <d3-group ghost>
        <d3-box size="2" position="0 0 5"></d3-box><d3-box size="2" position="0 0 9"></d3-box>
        <d3-box size="2 2 1" position="3 0 0"></d3-box><d3-box size="2" position="-3 0 -5"></d3-box>
      </d3-group>`);
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(50, 50), [241, 17, 17, 255], 2);
    for (const x of [20, 80]) expectColor(pixels.at(x, 50), RED, 0);
    expect(scene.pickAll(50, 50).filter(({ element }) => element.id !== 'solid')).to.deep.equal([]);
    scene.insertAdjacentHTML('beforeend', '<d3-html position="0 0 2" occlude="anchor">pump</d3-html>');
    await scene.whenRendered();
    expect(scene.lastChild.checkVisibility({ visibilityProperty: true, opacityProperty: true })).to.equal(true);
    scene.querySelector('d3-group').ghost = false;
    await scene.whenRendered();
    expect(scene.lastChild.checkVisibility({ visibilityProperty: true, opacityProperty: true })).to.equal(false);
  });

  it('casts no shadow on the ground, even one that was there before', async () => {
    const scene = await mount('<d3-camera position="0 3 5" target="0 0 0"></d3-camera><d3-box unlit></d3-box>', {
      attributes: 'ground-shadow',
    });
    const shadowed = await pixelsOf(scene);
    scene.lastChild.ghost = true;
    const ghosted = await pixelsOf(scene);
    scene.groundShadow = false;
    expect(countDifferent(await pixelsOf(scene), ghosted)).to.equal(0);
    scene.lastChild.ghost = false;
    expect(countDifferent(await pixelsOf(scene), shadowed)).to.be.above(50);
  });

  it('is cut, and takes in copies and points', async () => {
    const scene = await mount(`${FRONT}<d3-group ghost>
      <d3-box size="4 2 2" position="0 3 0" clip="1 0 0 0"></d3-box>
      <d3-instances positions="-3 0 0, 0 0 0, 3 0 0" colors="red #00f8 transparent"><d3-box size="2"></d3-box></d3-instances>
      <d3-points positions="${'0 -3 0,'.repeat(40)} 0 -3 1" size="12px" color="red"></d3-points>
    </d3-group>`);
    const pixels = await pixelsOf(scene);
    const places = [
      [40, 20],
      [60, 20],
      [20, 50],
      [50, 50],
      [80, 50],
      [50, 80],
    ];
    expectNear(
      places.map((place) => pixels.at(...place)[3]),
      [VEIL, 0, VEIL, VEIL, 0, VEIL],
      1,
    );
  });

  it('is a CSS property, on wrappers too, and fades in from solid', async () => {
    fixture('<style>.faint { --d3-ghost: 0.2 } .solid { --d3-ghost: false }</style>');
    const scene = await mount(`${FRONT}<div class="faint"><d3-box size="4" unlit></d3-box></div>`);
    const box = scene.querySelector('d3-box');
    expect(await alphaAt(scene)).to.be.closeTo(51, 1);
    box.className = 'solid';
    expect(scene.pick(50, 50).element).to.equal(box);
    box.className = box.parentNode.className = '';
    await scene.whenRendered();
    const fade = box.animate({ '--d3-ghost': 0.2 }, 1000);
    fade.pause();
    fade.currentTime = 500;
    expect(await alphaAt(scene)).to.be.closeTo(153, 1);
  });

  it('refuses what is no opacity', async () => {
    const errors = collectErrors();
    const scene = await mount(`${FRONT}<d3-box ghost="faint" unlit></d3-box>`);
    expect(errors).to.have.length(1);
    expect(errors[0]).to.match(/ghost="faint": expected no value, false, or an opacity/);
    expect(scene.pick(50, 50)).to.not.equal(null);
  });
});

describe('explode', () => {
  const vector = (low, high) => fc.array(fc.integer({ min: low, max: high }), { minLength: 3, maxLength: 3 });

  it('moves parts straight out from the centre, whatever their axes, origins and wrappers, and 0 restores them exactly', () => {
    const placed = fc.record({ position: vector(-9, 9), rotation: vector(-180, 180), scale: vector(-3, 3) });
    const attributesOf = (place) =>
      Object.entries(place)
        .map(([name, value]) => `${name}="${value.join(' ')}"`)
        .join(' ');
    fc.assert(
      fc.property(fc.array(fc.tuple(placed, placed), { minLength: 1, maxLength: 5 }), fc.nat(30), (parts, tenths) => {
        const inside = parts.map(
          ([outer, inner]) => `<d3-group ${attributesOf(outer)}><d3-box ${attributesOf(inner)}></d3-box></d3-group>`,
        );
        const [root] = undrawn(`<d3-group><d3-group position="500000 0 4000000">${inside.join('')}</d3-group></d3-group>`);
        const boxes = [...root.querySelectorAll('d3-box')];
        const [whole, rest, matrices] = [centreOf(root), boxes.map(centreOf), boxes.map((box) => box.worldMatrix)];
        root.explode = tenths / 10;
        boxes.forEach((box, at) => {
          expectNear(
            centreOf(box),
            rest[at].map((value, axis) => value + ((value - whole[axis]) * tenths) / 10),
            1e-6,
          );
          expect(box.position).to.deep.equal(parts[at][1].position);
        });
        root.explode = 0;
        expect(boxes.map((box) => box.worldMatrix)).to.deep.equal(matrices);
        root.scene.remove();
      }),
      { numRuns: 30 },
    );
  });

  const PAIR = '<d3-box position="-1 0 0"></d3-box><d3-box position="1 0 0"></d3-box>';
  const xOf = (root) => [...root.querySelectorAll('d3-box')].map((box) => box.toWorld([0, 0, 0])[0]);

  it('moves each level less than the last, and leaves a group that has its own amount to itself', () => {
    const [root, left] = undrawn(`<d3-group explode="1">
      <d3-group position="-10 0 0">${PAIR}</d3-group><d3-group position="10 0 0">${PAIR}</d3-group></d3-group>`);
    expect(xOf(root)).to.deep.equal([-21.5, -18.5, 18.5, 21.5]);
    left.explode = 0;
    expect(xOf(left)).to.deep.equal([-21, -19]);
    left.explode = 2;
    expect(xOf(left)).to.deep.equal([-23, -17]);
    left.explode = null;
    root.scale = [-2, 1, 1];
    expect(xOf(root)).to.deep.equal([43, 37, -37, -43]);
  });

  it('follows parts that come, move and go, and is not moved by labels, attachments or hiding', () => {
    const [root, left, right] = undrawn(`<d3-group explode="1">${PAIR}</d3-group>`);
    left.innerHTML = '<d3-sphere position="-9 0 0"></d3-sphere>';
    root.insertAdjacentHTML('beforeend', '<d3-text position="50 0 0">a</d3-text><d3-html position="60 0 0">b</d3-html>');
    right.hidden = true;
    expect(xOf(root)).to.deep.equal([-2, 2]);
    expect(centreOf(left.firstChild)).to.deep.equal([-11, 0, 0]);
    root.insertAdjacentHTML('beforeend', '<d3-box position="5 0 0"></d3-box>');
    expect(xOf(root)).to.deep.equal([-4, 0, 8]);
    root.lastChild.position = [3, 0, 0];
    expect(xOf(root)).to.deep.equal([-3, 1, 5]);
    root.after(left);
    expect(xOf(root.scene)).to.deep.equal([0, 4, -1]);
    root.lastChild.remove();
    expect(xOf(root)).to.deep.equal([1]);
  });

  it('gives the same result after any edits as when it is made afresh', () => {
    const edit = fc.tuple(fc.constantFrom('add', 'move', 'remove', 'place', 'explode'), fc.nat(), fc.nat(), vector(-9, 9));
    const placesIn = (root) => [...root.querySelectorAll('*')].flatMap((element) => element.toWorld([0, 0, 0]));
    fc.assert(
      fc.property(fc.array(edit, { minLength: 20, maxLength: 40 }), (edits) => {
        const [root] = undrawn(
          `<d3-group explode="1"><d3-group>${PAIR}</d3-group><d3-group explode="2">${PAIR}</d3-group></d3-group>`,
        );
        for (const [action, first, second, position] of edits) {
          const all = [root, ...root.querySelectorAll('*')];
          const [one, other] = [all[first % all.length], all[second % all.length]];
          if (action === 'add') one.insertAdjacentHTML('beforeend', `<d3-group position="${position}">${PAIR}</d3-group>`);
          else if (action === 'place') one.setAttribute('position', position);
          else if (action === 'explode') one.setAttribute('explode', ['', 0, 1, 2][second % 4]);
          else if (action === 'remove' && one !== root) one.remove();
          else if (!one.contains(other)) other.append(one);
          if (second % 2) root.getBounds();
        }
        const [fresh] = undrawn(root.outerHTML);
        expectNear(placesIn(root), placesIn(fresh), 1e-9);
        for (const { scene } of [root, fresh]) scene.remove();
      }),
      { numRuns: 30 },
    );
  });

  it('sends only what moves when a part is chosen', async () => {
    const gltf = new Gltf();
    const mesh = gltf.mesh(SQUARE, { material: gltf.unlit([1, 0, 0, 1]) });
    for (let at = 0; at < 200; at++) gltf.node({ name: `part ${at}`, mesh, translation: [at, 0, 0] });
    const { scene, part } = await show(gltf, '<d3-part name="part 0"></d3-part>', 'explode="1"');
    expect(await bytesUploadedBy(scene, () => (part.name = 'part 1'))).to.be.below(2000);
  });

  it("parts a model's nodes and not a node's meshes, and picks, a part's children and clips follow", async () => {
    const gltf = new Gltf();
    const square = (x) =>
      gltf.mesh(
        { ...SQUARE, positions: SQUARE.positions.map((value, at) => (at % 3 ? value : value + x)) },
        { material: gltf.unlit([1, 0, 0, 1]) },
      );
    const [baked, other] = [square(-2), square(-1)];
    gltf.json.meshes[baked].primitives.push(...gltf.json.meshes[other].primitives);
    gltf.node({ name: 'left', mesh: baked });
    const right = gltf.node({ name: 'right', mesh: square(100), translation: [-98, 0, 0] });
    gltf.clip('slide', [right, 'translation', [0, 2], [-98, 0, 0, -94, 0, 0]]);
    const inside = '<d3-part name="left"></d3-part><d3-part name="right"><d3-box position="100 3 0" unlit></d3-box></d3-part>';
    const { scene, model, part } = await show(gltf, inside, 'explode="1"');
    const box = model.querySelector('d3-box');
    expectNear([part.getBounds().min[0], part.getBounds().max[0], ...centreOf(box)], [-4, -2, 4, 3, 0]);
    expect([20, 70, 90].map((x) => scene.pick(x, 50)?.part)).to.deep.equal(['left', undefined, 'right']);
    expectColor((await pixelsOf(scene)).at(90, 50), RED);
    Object.assign(model, { animation: 'slide', paused: true });
    model.currentTime = 1;
    expectNear([centreOf(part)[0], centreOf(box)[0]], [-4, 7]);
  });
});
