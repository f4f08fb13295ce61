import { expect } from 'chai';
import fc from 'fast-check';
import { FLOOR, fromAbove, HILLS } from '../gpu/decal-scenes.js';
import { paths } from '../src/drawing/paths.js';
import { mouse, pointIn } from '../support/input.js';
import { ABOVE, canvasOf, collectErrors, expectNear, mount, pixelsOf } from '../support/scene.js';

const boundsOf = (element) => Object.values(element.getBounds()).flat();

describe('picking decals', () => {
  it('refuses to move a pattern in world units by pixels, as a line does', async () => {
    const errors = collectErrors();
    await mount('<d3-decal path="M0 0H4" stroke="red" dash="1" flow="30px"></d3-decal>');
    expect(errors).to.deep.equal(['<d3-decal>: flow="30px": expected world units, as the pattern that it moves is in those']);
  });

  it('hits where the pixel is painted, in perspective and on hills', async () => {
    const scene = await mount(`<d3-camera position="3 12 6" target="0 0 0"></d3-camera>${HILLS}
      <d3-decal rotation="10 20 0" scale="1 1 -0.8" stroke="red" size="8"></d3-decal>`);
    const decal = scene.lastChild;
    for (const [index, path] of fc.sample(paths('MLLLCAZ', 4.5), { numRuns: 8, seed: 3 }).entries()) {
      Object.assign(decal, {
        path,
        fill: index & 1 ? 'red' : 'none',
        strokeWidth: index & 2 ? '7px' : 0.9,
        fillRule: index & 4 ? 'evenodd' : null,
      });
      const pixels = await pixelsOf(scene);
      let wrong = 0;
      for (let at = 0; at < 10_000; at += 7) {
        const [x, y] = [(at % 100) + 0.5, Math.floor(at / 100) + 0.5];
        const [red, , , alpha] = pixels.at(x, y);
        const clear = [
          [1, 0],
          [-1, 0],
          [0, 1],
          [0, -1],
        ].every(([dx, dy]) => pixels.at(x + dx, y + dy)[0] === red);
        if (alpha === 255 && clear && red % 255 === 0 && (scene.pick(x, y)?.element === decal) !== (red === 255)) wrong++;
      }
      expect(wrong, path).to.equal(0);
    }
  });

  it('comes before its receiver, even an unpickable one, and not on clear pixels or no-decals surfaces', async () => {
    const scene = await fromAbove('size="8"', `${FLOOR}<d3-box position="-3 0 3" no-decals></d3-box>`);
    const [floor, box, decal] = scene.querySelectorAll('d3-plane, d3-box, d3-decal');
    decal.src = canvasOf([['red', 'transparent']]);
    await scene.whenRendered();
    expect(scene.pickAll(30, 30).map(({ element }) => element)).to.deep.equal([decal, floor]);
    expectNear([...scene.pick(30, 30).point, ...scene.pick(30, 30).uv], [-2, 0, -2, 0.25, 0.25]);
    expect([scene.pick(70, 30).element, scene.pick(20, 80).element]).to.deep.equal([floor, box]);
    floor.pickMode = 'none';
    const clicks = [];
    decal.addEventListener('click', ({ hit }) => clicks.push(hit.element));
    await mouse.click(pointIn(scene, 30, 30));
    expect(clicks).to.deep.equal([decal]);
  });

  it('takes a hairline within 3px, and an arrowhead', async () => {
    const scene = await fromAbove('topology="polyline" points="-4 0 4 0" stroke-width="0.01" arrow="end"', FLOOR);
    expect(
      [
        [50, 52.9],
        [50, 53.1],
        [81, 54],
      ].map((pixel) => scene.pick(...pixel).element === scene.lastChild),
    ).to.deep.equal([true, false, true]);
  });

  it('finds them in a region', async () => {
    const scene = await fromAbove('path="M-4-4H4V4H-4ZM-2-2V2H2V-2Z"');
    const found = (x, y, width) => scene.pickRegion({ x, y, width, height: width }).includes(scene.lastChild);
    expect([found(0, 0, 100), found(12, 13, 2), found(5, 5, 10), found(40, 40, 20), found(0, 0, 5)]).to.deep.equal([
      true,
      true,
      true,
      false,
      false,
    ]);
  });

  it('finds a hairline in just the regions that it crosses, also behind other things, and not on walls or glass', async () => {
    const roof = '<d3-box position="0 9 0" size="12 1 12" no-decals></d3-box>';
    const scene = await fromAbove('topology="polyline" points="-900 -900, 900 900" stroke-width="1px"', HILLS + roof);
    const found = (x, y, width, height) => scene.pickRegion({ x, y, width, height }).includes(scene.lastChild);
    const part = fc.integer({ min: 0, max: 49 }).map((n) => n + 0.3);
    for (const [x, y, width, height] of fc.sample(fc.tuple(part, part, part, part), { numRuns: 100, seed: 1 })) {
      const gap = Math.max(x - y - height, y - x - width);
      if (gap < 0 || gap > 2) expect(found(x, y, width, height), `${[x, y, width, height]}`).to.equal(gap < 0);
    }
    const terrain = scene.querySelector('d3-terrain');
    terrain.opacity = 0.5;
    expect(found(0, 0, 100, 100)).to.equal(false);
    terrain.remove();
    scene.lastChild.before(Object.assign(document.createElement('d3-plane'), { size: 4, rotation: '88 0 0' }));
    expect(found(0, 0, 100, 100)).to.equal(false);
    scene.lastChild.maxAngle = 89;
    expect(found(0, 0, 100, 100)).to.equal(true);
  });
});

describe('the room that a decal takes', () => {
  it('is the surface that it paints, wherever the projector is', async () => {
    const scene =
      await mount(`${ABOVE}<d3-terrain heights="0 1, 0 1" size="10"></d3-terrain><d3-box position="20 0 0" size="2"></d3-box>
      <d3-decal position="0 1e6 0" points="1 1, 3 1, 2 4"></d3-decal>`);
    const decal = scene.lastChild;
    expectNear(boundsOf(decal), [1, 6, 1, 3, 8, 4], 1e-4);
    Object.assign(decal, { points: null, position: '20.5 0 0', size: 3 });
    expectNear(boundsOf(decal), [19, 1, -1, 21, 1, 1], 1e-4);
    decal.depth = 0.5;
    expect(decal.getBounds()).to.equal(null);
  });

  it('includes each floor that it paints', async () => {
    const floors = [0, 3, 6].map((y) => `<d3-box position="0 ${y} 0" size="8 1 8"></d3-box>`).join('');
    const scene = await fromAbove('size="2"', floors);
    expectNear(boundsOf(scene.lastChild), [-1, 0.5, -1, 1, 6.5, 1], 1e-4);
  });

  it('is framed by `fit`, and changes nothing about the fit of the scene', async () => {
    const scene = await mount(HILLS);
    const { view } = scene.camera;
    scene.insertAdjacentHTML(
      'beforeend',
      '<d3-decal size="1e5" position="0 1e5 0"></d3-decal><d3-decal position="2 -1e5 1" fill="red"></d3-decal>',
    );
    await scene.whenRendered();
    expect(scene.camera.view).to.deep.equal(view);
    scene.lastChild.previousSibling.remove();
    await scene.camera.fit(scene.lastChild, { padding: 10 });
    const pixels = await pixelsOf(scene);
    const painted = Array.from({ length: 10_000 }, (_, at) => [at % 100, Math.floor(at / 100)])
      .filter((pixel) => pixels.at(...pixel)[0] > 0)
      .flat();
    expectNear([Math.min(...painted), Math.max(...painted)], [10, 89], 2);
  });
});
