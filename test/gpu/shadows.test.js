import { expect } from 'chai';
import fc from 'fast-check';
import { Casters } from '../../gpu/shadows/casters.js';
import { ShadowPass } from '../../gpu/shadows/shadows.js';
import { ABOVE, collectErrors, countDifferent, expectColor, mount, pixelsOf } from '../support/scene.js';

const SUN = '<d3-light shadow direction="1 -1 0"></d3-light>';
const SPOT = '<d3-light shadow type="spot" position="-6 6 0" direction="1 -1 0" inner-angle="100" outer-angle="120"></d3-light>';
const FLOOR = '<d3-plane size="10"></d3-plane>';
const BOX = '<d3-box size="2" origin="bottom"></d3-box>';
const isDark = (pixels, x, y) => pixels.at(x, y)[0] < 3;

/** How many maps a change has drawn. */
async function mapsDrawnBy(scene, change) {
  const shadows = scene.frameLoop.renderer.scene.shared(ShadowPass);
  const before = shadows.drawn;
  change();
  scene.requestFrame();
  await scene.whenRendered();
  return shadows.drawn - before;
}

describe('shadows', () => {
  for (const [name, light, end] of [
    ['a directional light', SUN, 80],
    ['a spot light', SPOT, 95],
  ]) {
    it(`fall where ${name} is blocked, from the very foot of the caster`, async () => {
      const pixels = await pixelsOf(await mount(ABOVE + light + FLOOR + BOX));
      expect([38, 50, 60, end - 3, end + 2].map((x) => isDark(pixels, x, 50))).to.deep.equal([false, false, true, true, false]);
    });

    it(`leave no acne under ${name}, down to a grazing angle`, async () => {
      const scene = await mount(`<d3-camera position="1 5 4" target="0 0 0"></d3-camera>${light}${FLOOR}`);
      const [source, floor] = [scene.children[1], scene.lastChild];
      const ball = Object.assign(document.createElement('d3-sphere'), { size: 4 });
      for (const change of [() => {}, () => (floor.rotation = '0 0 -37'), () => floor.replaceWith(ball)]) {
        change();
        source.shadow = true;
        const shadowed = await pixelsOf(scene);
        source.shadow = false;
        const plain = await pixelsOf(scene);
        // A ball's facets, 11° wide, do shade the dim band where its light ends.
        const marked = plain.data.filter((value, at) => value > 100 && value - shadowed.data[at] > 2);
        expect(marked.length).to.equal(0);
      }
    });
  }

  it('are neither cast nor received with no-shadow, nor cast by what is hidden, translucent or cut away', async () => {
    const scene = await mount(
      ABOVE + SUN + FLOOR + `<d3-group clip="0 1 0 9"><d3-group clip="0 0 1 9">${BOX}</d3-group></d3-group>`,
    );
    const [floor, box, group] = ['d3-plane', 'd3-box', 'd3-group'].map((tag) => scene.querySelector(tag));
    for (const [element, name, value] of [
      [box, 'noShadow', true],
      [floor, 'noShadow', true],
      [box, 'hidden', true],
      [box, 'opacity', 0.5],
      [group, 'clip', '0 1 0 0.5'],
    ]) {
      const old = element[name];
      expect(isDark(await pixelsOf(scene), 72, 50), `before ${name}`).to.equal(true);
      element[name] = value;
      expect(isDark(await pixelsOf(scene), 72, 50), name).to.equal(false);
      element[name] = old;
    }
  });

  it('are cast by instances, and fall on translucent surfaces', async () => {
    const scene = await mount(`${ABOVE}${SUN}<d3-plane size="10" opacity="0.9"></d3-plane>
      <d3-instances positions="0 0 -3">${BOX}</d3-instances>`);
    const dark = (pixels) => [20, 80].map((y) => isDark(pixels, 72, y));
    expect(dark(await pixelsOf(scene))).to.deep.equal([true, false]);
    scene.lastChild.positions = [0, 0, 3];
    expect(dark(await pixelsOf(scene))).to.deep.equal([false, true]);
  });

  it('are drawn again only when they must be', async () => {
    const spot = '<d3-light shadow type="spot" position="-4 3 -4" direction="0 -1 0"></d3-light>';
    const scene = await mount(`${ABOVE}${SUN}${spot}${FLOOR}${BOX}<d3-sphere no-shadow></d3-sphere>`);
    const [camera, sun, , , box, ball] = scene.children;
    const drawn = [];
    for (const change of [
      () => camera.orbit(20, -30),
      () => Object.assign(box, { color: 'red', roughness: 0.2 }),
      () => Object.assign(sun, { color: 'yellow', intensity: 0.5 }),
      () => (ball.position = [3, 1, 3]),
      () => (box.position = [1, 0, 0]),
      () => (sun.direction = [1, -2, 0]),
      () => (box.position = [-4, 0, -4]),
    ])
      drawn.push(await mapsDrawnBy(scene, change));
    expect(drawn).to.deep.equal([0, 0, 0, 0, 1, 1, 2]);
  });

  it('stay sharp and still on a huge floor, far from the origin, as the camera slides', async () => {
    const scene = await mount(`<d3-group position="1e7 0 1e7">${ABOVE}<d3-light shadow direction="1 -1 0.3"></d3-light>
      <d3-plane size="5000"></d3-plane>${BOX}</d3-group>`);
    const first = await pixelsOf(scene);
    expect([60, 78, 81].map((x) => isDark(first, x, 52))).to.deep.equal([true, true, false]);
    expect(await mapsDrawnBy(scene, () => scene.camera.pan(-1, 0))).to.equal(0);
    expect(await mapsDrawnBy(scene, () => scene.camera.pan(-49, 0))).to.be.at.most(1);
    const slid = await pixelsOf(scene);
    for (let at = 0; at < 2500; at++) expectColor(slid.at(at % 50, 25 + at / 50), first.at(50 + (at % 50), 25 + at / 50), 3);
  });

  it('are fitted tightly to their casters, however those change', async () => {
    const scene = await mount('<d3-box></d3-box>'.repeat(4));
    const store = scene.sceneHost.flush();
    const [casters, changes] = [new Casters(store), store.watch()];
    const position = fc.array(fc.integer({ min: -1, max: 1 }), { minLength: 3, maxLength: 3 });
    const edit = fc.tuple(fc.nat(3), fc.record({ position, size: fc.nat(2), hidden: fc.boolean() }, { requiredKeys: [] }));
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
        for (const [index, values] of edits) Object.assign(scene.children[index], values);
        scene.sceneHost.flush();
        casters.sync(changes);
        changes.clear();
        expect(casters.bounds).to.deep.equal(new Casters(store).bounds);
      }),
    );
    scene.remove();
  });

  it('have soft edges', async () => {
    const camera =
      '<d3-camera projection="orthographic" height="0.6" position="4.5 9 0" target="4.5 0 0" up="0 0 -1"></d3-camera>';
    const pixels = await pixelsOf(await mount(camera + SPOT + FLOOR + BOX));
    const row = Array.from({ length: 100 }, (_, x) => pixels.at(x, 50)[0]);
    expect(row[0]).to.equal(0);
    expect(new Set(row).size).to.be.above(20);
  });

  it('are refused to a ninth light, which still shines, and free their memory with the last', async () => {
    const errors = collectErrors();
    const scene = await mount(ABOVE + FLOOR + BOX + SPOT.repeat(9));
    expect(isDark(await pixelsOf(scene), 72, 50)).to.equal(false);
    expect(errors).to.have.length(1);
    expect(errors[0]).to.include('8 lights with shadows');
    scene.lastChild.remove();
    const eight = await pixelsOf(scene);
    expect(isDark(eight, 72, 50)).to.equal(true);
    for (const light of scene.querySelectorAll('d3-light')) light.shadow = false;
    expect(countDifferent(eight, await pixelsOf(scene))).to.be.above(500);
    expect(scene.stats.gpuBytes).to.be.below(2 ** 20);
  });
});
