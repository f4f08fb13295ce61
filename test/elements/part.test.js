import { expect } from 'chai';
import { emulateMedia, frameUntil, nextFrame } from '../support/browser.js';
import { BLUE, CLEAR, GREEN, RED } from '../support/colors.js';
import { mouse, pointIn } from '../support/input.js';
import { BODY, expectPixels, LID, listen, machine, OTHER, show } from '../support/machine.js';
import { Gltf, sheet, SQUARE } from '../support/models.js';
import { bytesUploadedBy, collectErrors, countDifferent, expectNear, pixelsOf } from '../support/scene.js';

describe('<d3-part>', () => {
  it("keeps the file's colour while a variable is undefined, and then follows the variable", async () => {
    const { scene } = await show(machine(), '<d3-part name="lid" color="var(--late)"></d3-part>', 'color="var(--late)"');
    await expectPixels(scene, [BODY, RED], [LID, GREEN]);
    scene.style.setProperty('--late', 'blue');
    await expectPixels(scene, [BODY, BLUE], [LID, BLUE]);
  });

  it('recolours, moves and hides its node with all below it, until it is removed', async () => {
    const { scene, part } = await show(machine(), '<d3-part name="body" color="blue"></d3-part>');
    await expectPixels(scene, [BODY, BLUE], [LID, BLUE]);
    Object.assign(part, { color: null, rotation: [0, 0, -90] });
    await expectPixels(scene, [BODY, RED], [LID, CLEAR], [[50, 50], GREEN]);
    expectNear(part.getBounds().max, [1, 1, 0]);
    part.hidden = true;
    await expectPixels(scene, [BODY, CLEAR], [[50, 50], CLEAR], [OTHER, BLUE]);
    part.remove();
    await expectPixels(scene, [BODY, RED], [LID, GREEN]);
  });

  it('nests as the nodes do, whatever the order in the DOM, and follows a new name or src', async () => {
    const { scene, model, part } = await show(
      machine(),
      '<d3-part name="lid" color="red"></d3-part><p><d3-part name="body" color="blue"></d3-part></p>',
    );
    await expectPixels(scene, [BODY, BLUE], [LID, RED]);
    const before = await pixelsOf(scene);
    model.append(part);
    model.src = machine().file();
    expect(countDifferent(await pixelsOf(scene), before)).to.equal(0);
    part.name = 'body';
    await expectPixels(scene, [BODY, RED], [LID, RED]);
    model.querySelector('p').remove();
    part.color = null;
    await expectPixels(scene, [BODY, RED], [LID, GREEN]);
  });

  it('is hidden with a wrapper', async () => {
    const { scene, part } = await show(machine(), '<div hidden><d3-part name="lid"></d3-part></div>');
    await expectPixels(scene, [BODY, RED], [LID, CLEAR]);
    part.parentNode.hidden = false;
    expect(scene.pick(...LID)?.element).to.equal(part);
    await expectPixels(scene, [LID, GREEN]);
    part.parentNode.hidden = true;
    expect(scene.pick(...LID)).to.equal(null);
  });

  it('is the target of real clicks, which bubble to the model', async () => {
    const { scene, model, part } = await show(machine(), '<d3-part name="body"></d3-part>');
    const clicks = listen(model, 'click');
    for (const place of [LID, OTHER]) await mouse.click(pointIn(scene, ...place));
    expect(clicks.map(({ target, hit }) => [target === part, hit.part])).to.deep.equal([
      [true, 'lid'],
      [false, null],
    ]);
  });

  it('carries its children with an animated node', async () => {
    const { model, part } = await show(
      machine(),
      '<d3-part name="lid"><d3-box position="1 0 0"></d3-box></d3-part>',
      'animation="lift" paused',
    );
    model.currentTime = 1;
    expectNear(part.firstChild.toWorld([0, 0, 0]), [-1, 3, 0]);
  });

  it('stands for nothing while it has no name, and shows no children and no gizmo', async () => {
    const { scene, part } = await show(machine(), '<d3-part color="blue"><d3-box position="2 0 0"></d3-box></d3-part>');
    const before = await pixelsOf(scene);
    await expectPixels(scene, [[50, 50], CLEAR], [[70, 30], CLEAR], [LID, GREEN]);
    part.name = 'lid';
    await expectPixels(scene, [LID, BLUE]);
    part.name = null;
    scene.append(Object.assign(document.createElement('d3-gizmo'), { for: part }));
    expect(countDifferent(await pixelsOf(scene), before)).to.equal(0);
    expect(part.getBounds()).to.equal(null);
  });

  it('lists the likeliest of many names first', async () => {
    const errors = collectErrors();
    const gltf = machine();
    for (let level = 1; level < 20; level++) gltf.node({ name: `Level ${level}` });
    await show(gltf, '<d3-part name="level 17 "></d3-part>');
    expect(errors).to.have.length(1);
    expect(errors[0]).to.include('expected one of "Level 17", "Level 1", "Level 10", ');
  });

  it('says which names there are, and that it needs a model', async () => {
    const errors = collectErrors();
    const { scene } = await show(machine(), '<d3-part name="Lid"><d3-box></d3-box></d3-part>', 'animation="fly"');
    scene.append(document.createElement('d3-part'));
    await expectPixels(scene, [[50, 50], CLEAR], [LID, GREEN]);
    expect(errors).to.have.members([
      '<d3-part>: name="Lid": expected one of "body", "lid"',
      '<d3-model>: animation="fly": expected one of "lift", "slide"',
      '<d3-part>: it is not a child of a <d3-model>, so it is not drawn',
    ]);
  });
});

describe('animating a model', () => {
  it('plays a named clip in a loop, and is idle once paused', async () => {
    const { scene, model } = await show(machine(), '', 'animation="lift" current-time="1.95"');
    await frameUntil(() => model.currentTime <= 1.9);
    model.pause();
    await scene.whenRendered();
    const [{ frames }, { currentTime }] = [scene.stats, model];
    for (let i = 0; i < 3; i++) await nextFrame();
    expect([scene.stats.frames, model.currentTime]).to.deep.equal([frames, currentTime]);
    expectNear(model.getBounds().max[1], 3 + currentTime, 1e-6);
    model.animation = 'slide';
    expect([model.currentTime, model.getBounds().max[1]]).to.deep.equal([0, 3]);
  });

  it('holds still under reduced motion until play(), which takes the first clip', async () => {
    await emulateMedia({ 'prefers-reduced-motion': 'reduce' });
    const { model } = await show(machine(), '', 'animation="lift"');
    for (let i = 0; i < 3; i++) await nextFrame();
    expect(model.currentTime).to.equal(0);
    model.removeAttribute('animation');
    model.play();
    await frameUntil(() => model.currentTime);
    expect(model.getBounds().max[1]).to.be.above(3);
  });

  /** A red square whose top corners follow the joint `tip`, and a morph target that moves all of it 3 to the right. */
  function flag() {
    const gltf = new Gltf();
    const attributes = {
      JOINTS_0: gltf.accessor(Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0), 4),
      WEIGHTS_0: gltf.accessor(Array(4).fill([1, 0, 0, 0]).flat(), 4),
    };
    const targets = [{ POSITION: gltf.accessor(Array(4).fill([3, 0, 0]).flat(), 3) }];
    const joints = [gltf.node({}), gltf.node({ name: 'tip' })];
    const mesh = gltf.mesh(SQUARE, { attributes, targets, material: gltf.unlit([1, 0, 0, 1]) });
    const node = gltf.node({ mesh, skin: gltf.add('skins', { joints }), translation: [99, 0, 0] });
    gltf.clip('stretch', [joints[1], 'translation', [0, 1], [0, 0, 0, 0, 4, 0]]);
    gltf.clip('morph', [node, 'weights', [0, 1], [0, 1]]);
    return gltf.file();
  }

  it('draws and picks skins and morphs as posed, each element on its own', async () => {
    const { scene, model } = await show(flag(), '', 'animation="stretch" paused');
    const other = Object.assign(document.createElement('d3-model'), {
      src: model.src,
      animation: 'morph',
      paused: true,
      currentTime: 1,
    });
    scene.append(other);
    expect(scene.pick(50, 20)).to.equal(null);
    model.currentTime = 0.75;
    expect([scene.pick(50, 20)?.element === model, scene.pick(80, 50)?.element === other]).to.deep.equal([true, true]);
    await expectPixels(scene, [[50, 20], RED], [[50, 10], CLEAR], [[80, 50], RED], [[80, 20], CLEAR]);
  });

  it('returns a morph to rest when its clip is taken away, though the file gives no default weights', async () => {
    const { scene, model } = await show(flag(), '', 'animation="morph" paused current-time="1"');
    const left = () => model.getBounds().min[0];
    const morphed = left();
    model.animation = null;
    expect(morphed - left()).to.be.closeTo(3, 1e-4);
    await expectPixels(scene, [[50, 50], RED], [[80, 50], CLEAR]);
  });

  it('bends a skin on the GPU to the picture that the CPU gives, and sends only its joints', async () => {
    const gltf = new Gltf();
    const mesh = sheet(40);
    const each = (valuesOf) => Array.from({ length: 41 * 41 }, (_, at) => valuesOf(mesh.positions[at * 3] + 0.5, at)).flat();
    const attributes = {
      // Joint 7 does not exist, and the first row of vertices has no weight.
      JOINTS_0: gltf.accessor(Uint8Array.from(each(() => [0, 1, 7, 0])), 4),
      WEIGHTS_0: gltf.accessor(
        each((x, at) => (at < 41 ? [0, 0, 0, 0] : [1 - x, x, 0.2, 0])),
        4,
      ),
    };
    const targets = [
      {
        POSITION: gltf.accessor(
          each(() => [0, 0, 0]),
          3,
        ),
      },
    ];
    const joints = [gltf.node({ scale: [5, 5, 5] }), gltf.node({ scale: [5, 5, 5] })];
    const node = gltf.node({ mesh: gltf.mesh(mesh, { attributes, targets }), skin: gltf.add('skins', { joints }) });
    const bend = [joints[1], 'rotation', [0, 1], [0, 0, 0, 1, 0.6, 0, 0.48, 0.64]];
    gltf.clip('gpu', bend);
    // A morph that moves nothing.
    gltf.clip('cpu', bend, [node, 'weights', [0, 1], [1, 1]]);
    const { scene, model } = await show(gltf.file(), '', 'rotation="50 0 0" paused');
    const at = (animation, currentTime) => pixelsOf(Object.assign(model, { animation }, { currentTime }).scene);
    const expected = await at('cpu', 0.9);
    expect(countDifferent(await at('gpu', 0.2), expected, 2)).to.be.above(500);
    expect(await bytesUploadedBy(scene, () => (model.currentTime = 0.9))).to.be.below(1500);
    expect(countDifferent(await pixelsOf(scene), expected, 2)).to.be.at.most(4);
    // The page that holds it grows, and is sent again.
    scene.insertAdjacentHTML('beforeend', '<d3-terrain position="99 0 0"></d3-terrain>');
    scene.lastChild.heights = new Float32Array(100 * 100);
    expect(countDifferent(await pixelsOf(scene), expected, 2)).to.be.at.most(4);
    const { boxes, content } = scene.sceneHost.store;
    const row = content.findIndex((shown) => shown?.body);
    const { min, max } = model.getBounds();
    for (const axis of [0, 1, 2])
      expect([boxes[row * 6 + axis] <= min[axis], boxes[row * 6 + axis + 3] >= max[axis]]).to.deep.equal([true, true]);
  });

  it('bends a skin by a part on its joint', async () => {
    const { model, part } = await show(flag(), '<d3-part name="tip" position="0 1 0"></d3-part>');
    expectNear(model.getBounds().max, [0.5, 1.5, 0], 1e-5);
    part.position = [0, 2, 0];
    expectNear(model.getBounds().max, [0.5, 2.5, 0], 1e-5);
    part.remove();
    expectNear(model.getBounds().max, [0.5, 0.5, 0], 1e-5);
  });

  it('puts a part on a joint that a clip has already moved', async () => {
    const { model } = await show(flag(), '', 'animation="stretch" paused current-time="0.5"');
    model.innerHTML = '<d3-part name="tip"></d3-part>';
    expectNear(model.firstChild.toWorld([0, 0, 0]), [0, 2, 0], 1e-5);
  });
});
