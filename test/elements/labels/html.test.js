import { expect } from 'chai';
import { D3Html } from 'd3-scene-elements';
import { frameUntil, nextFrame, screenshot } from '../../support/browser.js';
import { keyboard, mouse, pointIn } from '../../support/input.js';
import { countDifferent, fixture, FRONT, mount } from '../../support/scene.js';
import { cameraAt } from './support.js';

const BUTTON = '<button style="display:block;width:40px;height:20px"></button>';

function boxIn(scene, element) {
  const [outer, { x, y, width, height }] = [scene, element].map((each) => each.getBoundingClientRect());
  return [x - outer.x, y - outer.y, width, height];
}

const isShown = (element) => element.checkVisibility({ visibilityProperty: true });

describe('<d3-html>', () => {
  it('pins its children by anchor and offset, through any wrappers, and is picked and fitted', async () => {
    const scene = await mount(`${FRONT}<d3-group position="1 0 0"><div style="position:relative;margin:9px">
      <d3-html position="0 2 0" style="color:red">${BUTTON}</d3-html></div></d3-group>`);
    const pin = scene.querySelector('d3-html');
    expect(boxIn(scene, pin.firstChild)).to.deep.equal([40, 20, 40, 20]);
    expect([scene.pick(45, 25)?.element, scene.pick(35, 25)]).to.deep.equal([pin, null]);
    expect(pin.getBounds()).to.deep.equal({ min: [1, 2, 0], max: [1, 2, 0] });
    Object.assign(pin, { anchor: 'bottom right', offset: '3 4' });
    await scene.whenRendered();
    expect(boxIn(scene, pin.firstChild)).to.deep.equal([23, 14, 40, 20]);
    expect(pin.getAttribute('style')).to.equal('color:red');
  });

  it('is occluded while a box slides in front, and not by its own parent', async () => {
    const scene = await mount(`${FRONT}<d3-sphere size="3"><d3-html>${BUTTON}</d3-html></d3-sphere><d3-box size="2"></d3-box>`);
    const pin = scene.querySelector('d3-html');
    for (const x of [4, 0, -4, 0]) {
      scene.lastChild.position = [x, 0, 5];
      await scene.whenRendered();
      expect([pin.matches(':state(occluded)'), isShown(pin.firstChild)]).to.deep.equal([!x, !!x]);
    }
    fixture('<style>d3-html:state(occluded) { visibility: visible; opacity: 0.25 }</style>');
    expect([isShown(pin.firstChild), getComputedStyle(pin).opacity]).to.deep.equal([true, '0.25']);
  });

  it('stacks by depth, and is gone when hidden or behind the camera', async () => {
    const scene = await mount(
      `${cameraAt('0 0 9')}<d3-group><d3-html position="0 0 1">${BUTTON}</d3-html></d3-group><d3-html>${BUTTON}</d3-html>`,
    );
    const [first, second] = scene.querySelectorAll('button');
    const top = async () => scene.whenRendered().then(() => document.elementFromPoint(...pointIn(scene)));
    expect(await top()).to.equal(first);
    scene.camera.position = '0 0 -9';
    expect(await top()).to.equal(second);
    scene.camera.position = '0 0 0.5';
    expect([await top(), isShown(first)]).to.deep.equal([second, false]);
    scene.camera.position = '0 0 9';
    scene.children[1].hidden = true;
    expect([await top(), isShown(first)]).to.deep.equal([second, false]);
  });

  it('is not followed far outside the view, unless its box reaches in', async () => {
    const scene = await mount(`${FRONT}<d3-html position="40 0 0" anchor="right">${BUTTON}</d3-html>`);
    const pin = scene.lastChild;
    const left = async () => scene.whenRendered().then(() => boxIn(scene, pin)[0]);
    pin.position = '41 0 0';
    expect(await left()).to.be.below(-1e5);
    pin.position = '4 0 0';
    expect(await left()).to.equal(50);
    pin.position = '3 0 0';
    expect(await left()).to.equal(40);
    pin.position = '40 0 0';
    await scene.whenRendered();
    pin.firstChild.style.width = '400px';
    await nextFrame();
    await nextFrame();
    expect(boxIn(scene, pin)[0]).to.equal(50);
  });

  it('lays out many only as they come near the view, and tests only the one that moves', async () => {
    const far = '<d3-html position="99 0 -5">far</d3-html>'.repeat(220);
    const scene = await mount(`${FRONT}<d3-group><d3-box position="-4 0 0"></d3-box>${far}<d3-html>near</d3-html></d3-group>`);
    const [box, ...pins] = scene.lastChild.children;
    const laidOut = () => pins.filter((pin) => pin.checkVisibility()).length;
    expect([laidOut(), box.checkVisibility(), isShown(pins[220])]).to.deep.equal([201, false, true]);
    pins[210].position = '0 2 0';
    await scene.whenRendered();
    expect([laidOut(), scene.pick(50, 30)?.element]).to.deep.equal([202, pins[210]]);
    await scene.whenRendered();
    const { picker } = scene.sceneHost;
    const before = picker.casts;
    pins[210].position = '-4 0 -2';
    await scene.whenRendered();
    expect([picker.casts - before, pins[210].matches(':state(occluded)')]).to.deep.equal([1, true]);
    pins[211].noCull = true;
    await scene.whenRendered();
    expect(laidOut()).to.equal(203);
    scene.noCull = true;
    await scene.whenRendered();
    pins[219].tabIndex = 0;
    pins[219].focus();
    expect([laidOut(), document.activeElement]).to.deep.equal([221, pins[219]]);
  });

  for (const style of ['', 'direction:rtl', 'writing-mode:vertical-rl']) {
    it(`stands by each anchor, on whole pixels, in any parent and with "${style}"`, async () => {
      const scene = await mount(`${FRONT}<d3-group></d3-group><div></div><d3-box size="0.1"></d3-box>`);
      scene.style.cssText += style;
      const pin = Object.assign(document.createElement('d3-html'), { position: '0.03 0.03 1' });
      pin.style.cssText = 'width:40%;height:20px';
      const anchors = ['top left', 'top', 'top right', 'left', 'center', 'right', 'bottom left', 'bottom', 'bottom right'];
      for (const [at, anchor] of anchors.entries()) {
        [scene, ...[...scene.children].slice(1, 4), scene.children[2]][at % 5].append(Object.assign(pin, { anchor }));
        await scene.whenRendered();
        expect(boxIn(scene, pin), anchor).to.deep.equal([50 - (at % 3) * 20, 50 - Math.floor(at / 3) * 10, 40, 20]);
      }
    });
  }

  it('stands on its own point inside another, wherever that one is', async () => {
    const pin = (position, inner = '') => `<d3-html position="${position}" style="border:2px solid">${BUTTON}${inner}</d3-html>`;
    const scene = await mount(FRONT + pin('1 1 0', pin('1 1 0', pin('-3 -3 0'))));
    const [outer, middle, inner] = scene.querySelectorAll('d3-html');
    const boxes = () => [middle, inner].map(({ firstChild }) => boxIn(scene, firstChild).slice(0, 2));
    const expected = [
      [50, 20],
      [20, 50],
    ];
    expect(boxes()).to.deep.equal(expected);
    outer.position = '91 1 0';
    middle.position = '-89 1 0';
    await scene.whenRendered();
    expect(boxes()).to.deep.equal(expected);
  });

  it('is faded once inside another, and never sleeps there', async () => {
    const scene = await mount(`${FRONT}${'<d3-html position="99 0 0"></d3-html>'.repeat(200)}
      <d3-html opacity=".5">${BUTTON}<d3-html opacity=".5"></d3-html><d3-html position="99 0 0">far</d3-html></d3-html>`);
    const [, faded, far] = scene.lastChild.children;
    const opacities = [scene.lastChild.assignedSlot, faded].map((each) => getComputedStyle(each).opacity);
    expect(opacities).to.deep.equal(['0.5', '0.5']);
    expect(boxIn(scene, far)[0]).to.be.below(-1e5);
  });

  it('lies over nearer ones while the page gives it a z-index', async () => {
    const sheet = fixture('<style>.up, .raised d3-html, d3-html:hover, d3-html:focus-within { z-index: 1 }</style>').firstChild;
    const scene = await mount(
      `${FRONT}<d3-html position="1 0 1">${BUTTON}</d3-html><d3-group><d3-html class="up">${BUTTON}</d3-html></d3-group>`,
    );
    const [near, far] = scene.querySelectorAll('button');
    const pin = far.parentNode;
    const top = () => document.elementFromPoint(...pointIn(scene));
    expect(top()).to.equal(far);
    pin.position = '0 0 -1';
    await scene.whenRendered();
    expect(top()).to.equal(far);
    const lifts = async (up, down) => {
      await down();
      await frameUntil(() => top() === near);
      await up();
      await frameUntil(() => top() === far);
      await down();
      await frameUntil(() => top() === near);
    };
    pin.className = '';
    await lifts(
      () => (pin.parentNode.className = 'raised'),
      () => (pin.parentNode.className = ''),
    );
    sheet.append('d3-html { transition: opacity 1s }');
    await lifts(
      () => (pin.style.zIndex = 9),
      () => (pin.style.zIndex = ''),
    );
    await lifts(
      () => far.focus(),
      () => far.blur(),
    );
    await lifts(
      () => mouse.move(pointIn(scene, 33, 50)),
      () => mouse.move(pointIn(scene, 5, 5)),
    );
  });

  it('comes back to a scene that has drawn nothing since it left', async () => {
    const [home, away] = [await mount(`${FRONT}<d3-html></d3-html><d3-html>${BUTTON}</d3-html>`), await mount(FRONT)];
    const pin = home.lastChild;
    home.style.display = 'none';
    away.append(pin);
    await away.whenRendered();
    home.append(pin);
    home.style.display = '';
    await home.whenRendered();
    expect([boxIn(home, pin), isShown(pin)]).to.deep.equal([[30, 40, 40, 20], true]);
  });

  it("keeps a subclass's own shadow root, in any parent", async () => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync('button { margin: 5px }');
    class Badge extends D3Html {
      constructor() {
        super();
        Object.assign(this.attachShadow({ mode: 'open' }), { innerHTML: BUTTON, adoptedStyleSheets: [sheet] });
      }
    }
    customElements.define('x-badge', Badge);
    const scene = await mount(`${FRONT}<div></div>`);
    const [wrapper, pin] = [scene.lastChild, new Badge()];
    for (const parent of [wrapper, scene, wrapper]) {
      parent.append(pin);
      await scene.whenRendered();
      expect(boxIn(scene, pin)).to.deep.equal([25, 35, 50, 30]);
    }
  });

  it('is tabbed to in the order of the document, and keeps its focus while others come and go', async () => {
    const pin = `<d3-html>${BUTTON}</d3-html>`;
    const scene = await mount(`${FRONT}<d3-group>${pin}<div>${pin}</div>${pin}</d3-group>${pin}`);
    const group = scene.children[1];
    const [first, second, third, last] = scene.querySelectorAll('button');
    second.focus();
    group.append(first.parentNode);
    group.insertAdjacentHTML('afterbegin', pin);
    for (const next of [second, third, first, last]) {
      await scene.whenRendered();
      expect(document.activeElement).to.equal(next);
      if (next !== last) await keyboard.press('Tab');
    }
  });

  it('goes with its group to another scene, whichever draws first', async () => {
    const scenes = [await mount(`${FRONT}<d3-html></d3-html><d3-group><d3-html>${BUTTON}</d3-html></d3-group>`)];
    scenes.push(await mount(`${FRONT}<d3-html></d3-html>`));
    const group = scenes[0].lastChild;
    for (const scene of scenes.toReversed()) {
      scene.append(group);
      await Promise.all(scenes.map((each) => each.whenRendered()));
      expect([boxIn(scene, group.firstChild), isShown(group.firstChild)]).to.deep.equal([[30, 40, 40, 20], true]);
    }
  });

  it("goes and comes with the scene's visibility", async () => {
    const scene = await mount(`${FRONT}<d3-html>${BUTTON}</d3-html>`);
    for (const visibility of ['hidden', 'visible']) {
      scene.parentNode.style.visibility = visibility;
      await new Promise((resolve) => scene.shadowRoot.addEventListener('transitionend', resolve, { once: true }));
      expect(isShown(scene.querySelector('button'))).to.equal(visibility === 'visible');
    }
  });

  it('takes clicks and keys as HTML, which do not move the camera', async () => {
    const scene = await mount(`${cameraAt('0 0 9')}<d3-box><d3-html><input style="width:40px"></d3-html></d3-box>`);
    const input = scene.querySelector('input');
    const targets = [];
    scene.lastChild.addEventListener('click', ({ target }) => targets.push(target));
    const view = JSON.stringify(scene.sceneHost.view());
    await mouse.click(pointIn(input));
    await keyboard.type('a+');
    await keyboard.press('ArrowLeft');
    await scene.whenRendered();
    expect([targets, document.activeElement, input.value, input.selectionStart]).to.deep.equal([[input], input, 'a+', 1]);
    expect(JSON.stringify(scene.sceneHost.view())).to.equal(view);
  });

  it('lays out only branches that hold one, and shows no stray text', async () => {
    const scene = await mount(
      `${FRONT}<d3-group>stray<p>words</p><d3-text position="99 0 0">label</d3-text></d3-group><d3-group>other</d3-group>`,
    );
    const [, holder, other] = scene.children;
    const blank = await screenshot(scene);
    const pin = holder.appendChild(document.createElement('d3-html'));
    await scene.whenRendered();
    expect([holder, other].map((branch) => !!branch.assignedSlot)).to.deep.equal([true, false]);
    expect(countDifferent(await screenshot(scene), blank)).to.equal(0);
    other.append(pin);
    await scene.whenRendered();
    expect([holder, other].map((branch) => !!branch.assignedSlot)).to.deep.equal([false, true]);
    pin.remove();
    await scene.whenRendered();
    expect(other.assignedSlot).to.equal(null);
  });

  it("works from a component's shadow root", async () => {
    const scene = await mount(`${FRONT}<div></div>`);
    const root = scene.lastChild.attachShadow({ mode: 'open' });
    root.innerHTML = `<d3-group position="-2 0 0"><d3-html>${BUTTON}</d3-html></d3-group>`;
    await scene.whenRendered();
    expect([boxIn(scene, root.querySelector('button')), isShown(root.querySelector('button'))]).to.deep.equal([
      [10, 40, 40, 20],
      true,
    ]);
  });
});
