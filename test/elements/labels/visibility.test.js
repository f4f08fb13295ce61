import { expect } from 'chai';
import '../../support/fonts.js';
import { countDifferent, expectColor, FRONT, mount, pixelsOf } from '../../support/scene.js';
import { boxOf, cameraAt, isRed } from './support.js';

const marker = (attributes = '') => `<d3-billboard id="marker" size="32px" color="red" ${attributes}></d3-billboard>`;

/** How many of the marker's pixels are drawn, having checked that a pick agrees. */
async function shown(scene, x = 50, y = 45) {
  const count = (await pixelsOf(scene)).count(isRed);
  expect(scene.pick(x, y)?.element.id === 'marker', `picked, with ${count} pixels drawn`).to.equal(count > 0);
  return count;
}

describe('occlusion of labels', () => {
  it('shows a marker on a slope whole from near and far, until a wall hides its anchor', async () => {
    const scene =
      await mount(`${cameraAt('0 3 10')}<d3-plane size="50000" rotation="12 0 30"></d3-plane>${marker('anchor="bottom"')}
      <d3-box pick-mode="none"></d3-box>`);
    const wall = scene.lastChild;
    for (const distance of [10, 10_000]) {
      scene.camera.position = [0, distance * 0.3, distance];
      Object.assign(wall, {
        hidden: true,
        size: [distance / 10, distance / 10, 0.1],
        position: [0, distance * 0.03, distance / 10],
      });
      expect(await shown(scene)).to.equal(1024);
      wall.hidden = false;
      expect(await shown(scene)).to.equal(0);
    }
    wall.opacity = 0.1;
    expect(await shown(scene)).to.equal(1024);
  });

  it('is hidden by pixel, by anchor or not at all', async () => {
    const scene = await mount(`${FRONT}${marker()}<d3-box position="2.5 0 2" size="4 9 1"></d3-box>`, {
      attributes: 'no-antialias',
    });
    const [, label, wall] = scene.children;
    for (const [occlude, x, count] of [
      ['pixel', 2.5, 21 * 32],
      ['anchor', 2.5, 1024],
      ['anchor', 1, 0],
      ['none', 1, 1024],
    ]) {
      label.occlude = occlude;
      wall.position = [x, 0, 2];
      expect(await shown(scene, 45), `${occlude} ${x}`).to.equal(count);
    }
    label.occlude = 'pixel';
    expect(scene.pick(55, 50).element).to.equal(wall);
  });

  for (const [tag, attributes] of [
    ['d3-box', 'size="4" rotation="20 30 0"'],
    ['d3-sphere', 'size="6 6 3"'],
    ['d3-mesh', 'positions="-4 -4 1, 4 -4 1, 0 4 2"'],
  ]) {
    it(`is not hidden by its own ${tag}, but is by any other`, async () => {
      const scene = await mount(
        `${cameraAt('0 0 12')}<${tag} ${attributes}><div>${marker()}</div></${tag}><d3-box position="0 0 6" hidden></d3-box>`,
      );
      expect(await shown(scene)).to.equal(1024);
      scene.lastChild.hidden = false;
      expect(await shown(scene)).to.equal(0);
      scene.lastChild.hidden = true;
      expect(await shown(scene)).to.equal(1024);
      scene.append(scene.querySelector('#marker'));
      expect(await shown(scene)).to.equal(0);
    });
  }

  it('is not picked where it is not drawn: inside a grandparent, or inside the copy that holds it', async () => {
    const scene = await mount(`${FRONT}<d3-box size="2"><d3-box>${marker()}</d3-box></d3-box>`);
    expect(await shown(scene, 50, 36)).to.equal(0);
    scene.innerHTML = `${FRONT}<d3-instances id="marker" positions="0 0 0"><d3-box>${marker()}</d3-box></d3-instances>`;
    expect(await shown(scene, 50, 36)).to.equal(0);
  });

  it('is not hidden by a line that it lies on or behind, with surfaces in the scene or none', async () => {
    const scene = await mount(`${FRONT}${marker()}<d3-line points="-5 0 0, 5 0 0" width="8px" color="blue"></d3-line>`);
    const counts = [await shown(scene, 50, 40)];
    scene.lastChild.position = '0 0 3';
    counts.push(await shown(scene, 50, 40));
    scene.insertAdjacentHTML('beforeend', '<d3-box position="0 0 -3" unlit></d3-box>');
    counts.push(await shown(scene, 50, 40));
    scene.lastChild.position = '0 0 1';
    counts.push(await shown(scene, 50, 40));
    expect(counts).to.deep.equal([1024, 1024, 1024, 0]);
  });

  it('draws nothing of a marker behind the camera, and the same ten million units away', async () => {
    const scene = await mount(`<d3-group>${cameraAt('1 2 9')}<d3-plane size="9"></d3-plane>${marker('position="0.3 0 0.1"')}
      <d3-text size="1" position="0 2 0">Far</d3-text></d3-group>`);
    const near = await pixelsOf(scene);
    scene.firstChild.position = '1e7 1e7 1e7';
    expect(countDifferent(await pixelsOf(scene), near, 12)).to.equal(0);
    scene.querySelector('#marker').position = '2 4 18';
    expect(await shown(scene)).to.equal(0);
  });

  it('is cut by clip: whole by its anchor if sized in pixels, and otherwise where the plane passes', async () => {
    const scene = await mount(`${FRONT}<d3-group clip="1 0 0 0.5">${marker()}<d3-html position="1 4 0">Cut</d3-html></d3-group>`);
    const label = scene.querySelector('#marker');
    expect(scene.querySelector('d3-html').checkVisibility({ visibilityProperty: true })).to.equal(false);
    expect(await shown(scene, 60)).to.equal(1024);
    label.position = '1 0 0';
    expect(await shown(scene, 50)).to.equal(0);
    label.size = 4;
    expect(await shown(scene, 50)).to.equal(15 * 40);
    expect(scene.pick(60, 50)).to.equal(null);
  });

  it('keeps each label whole on its icon, with the near marker over the far one', async () => {
    const pair = (
      position,
      icon,
      ink,
    ) => `<d3-group position="${position}"><d3-text font="20px TestMono" color="${ink}">█</d3-text>
      <d3-billboard size="40px" color="${icon}"></d3-billboard></d3-group>`;
    const scene = await mount(FRONT + pair('1 0 1', 'blue', 'white') + pair('-1 0 0', 'lime', 'red'));
    const pixels = await pixelsOf(scene);
    [
      [25, [0, 255, 0]],
      [37, [255, 0, 0]],
      [43, [0, 0, 255]],
      [60, [255, 255, 255]],
    ].forEach(([x, color]) => expectColor(pixels.at(x, 50), color));
    expect(scene.pick(60, 50).element.localName).to.equal('d3-text');
    expect(scene.pick(43, 50).element.color).to.equal('blue');
  });
});

describe('declutter', () => {
  const visible = (scene) => new Set(scene.pickRegion({ x: 0, y: 0, width: 200, height: 200 }));

  it('thins a heap of 50 with no overlap or flicker while zooming, and keeps the top priority', async () => {
    const heap = Array.from(
      { length: 50 },
      (_, index) => `<d3-text declutter priority="${index === 31 ? 9 : index % 3}" background="#f008"
      color="transparent" font="10px TestSans"
      position="${Math.sin(index * 12.9)} ${Math.cos(index * 7.3)} 0">No. ${index}</d3-text>`,
    );
    const scene = await mount(cameraAt('0 0 30') + heap.join(''), { width: 200, height: 200 });
    const labels = [...scene.querySelectorAll('d3-text')];
    const history = [];
    for (let step = 0; step < 90; step++) {
      // A hand on a wheel trembles.
      scene.camera.position = [0, 0, 30 * 0.975 ** (step + (step & 1 ? 1.4 : 0))];
      history.push(visible(scene));
      expect(history.at(-1).has(labels[31])).to.equal(true);
      if (step % 22) continue;
      const doubled = await pixelsOf(scene);
      expect(doubled.count((rgba) => rgba[3] > 140)).to.equal(0);
      expect(doubled.count((rgba) => rgba[3] > 0)).to.be.above(history.at(-1).size * 300);
    }
    expect(history.at(-1).size).to.be.above(history[0].size * 4);
    const blinks = labels.filter((label) => /010|101/.test(history.map((set) => +set.has(label)).join('')));
    expect(blinks).to.deep.equal([]);
  });

  it('has tested every anchor by the time it is rendered, however many there are', async () => {
    const dot = (_, at) =>
      `<d3-billboard declutter size="4px" position="${(at % 20) / 2 - 4.75} ${Math.floor(at / 20) / 2 - 4.75} 0">`;
    const dots = Array.from({ length: 400 }, dot).join('</d3-billboard>');
    const scene = await mount(`${FRONT}<d3-box size="11 11 1" position="0 0 5" pick-mode="none"></d3-box>${dots}`);
    expect(visible(scene).size).to.equal(0);
    scene.children[1].hidden = true;
    await scene.whenRendered();
    expect(visible(scene).size).to.equal(400);
  });

  it('follows priority, gives no room to a hidden label, and takes a caption along with its icon', async () => {
    const scene = await mount(`${FRONT}<d3-billboard declutter size="20px" color="red" priority="1"></d3-billboard>
      <d3-billboard declutter size="20px" color="blue" position="1 0 0">
        <d3-text declutter anchor="left">ab</d3-text></d3-billboard>
      <d3-box position="0 0 5" size="0.6" hidden pick-mode="none"></d3-box>`);
    const [red, blue, caption] = scene.querySelectorAll('[declutter]');
    expect([...visible(scene)]).to.have.members([red]);
    expect(boxOf(await pixelsOf(scene))).to.deep.equal([40, 40, 60, 60]);
    blue.priority = 2;
    expect([...visible(scene)]).to.have.members([blue, caption]);
    blue.priority = 0;
    scene.lastChild.hidden = false;
    expect([...visible(scene)]).to.have.members([blue, caption]);
    scene.lastChild.hidden = true;
    blue.declutter = caption.declutter = false;
    expect([...visible(scene)]).to.have.members([red, blue, caption]);
  });
});
