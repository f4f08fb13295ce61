import { expect } from 'chai';
import { D3Group } from 'd3-scene-elements';
import { nextFrame, spy } from '../support/browser.js';
import { CLEAR, RED } from '../support/colors.js';
import { canvasOf, collectErrors, expectColor, expectNear, fixture, FRONT, mount, pixelsOf } from '../support/scene.js';

const RED_BOX = '<d3-box unlit color="red"></d3-box>';
const colorAt = async (scene, x = 0) => (await pixelsOf(scene)).at(50 + x * 10, 50);

describe('the tree', () => {
  it('inherits transforms, colour, opacity and surface attributes', async () => {
    const scene = await mount(
      `${FRONT}<d3-group position="1 0 0" scale="2" color="blue" opacity=".5" unlit>
        <div><d3-box position="1 0 0" opacity=".5"></d3-box></div><d3-box position="-1 0 0" color="red"></d3-box></d3-group>`,
      { attributes: 'background="white"' },
    );
    expectColor(await colorAt(scene, 3), [191, 191, 255]);
    expectColor(await colorAt(scene, -1), [255, 128, 128]);
  });

  it('answers queries at once', async () => {
    const scene = await mount(
      `${FRONT}<d3-group rotation="0 0 90"><d3-box position="2 0 0" size="2 4 6" origin="bottom"></d3-box></d3-group>`,
    );
    const [group, box] = scene.querySelectorAll('d3-group, d3-box');
    group.position = '0 0 1';
    expectNear(Object.values(box.getBounds()).flat(), [-4, 1, -2, 0, 3, 4]);
    expectNear(Object.values(box.getBounds({ local: true })).flat(), [-1, 0, -3, 1, 4, 3]);
    expectNear(box.toWorld([1, 0, 0]), [0, 3, 1]);
    expectNear(box.toLocal([0, 3, 1]), [1, 0, 0]);
    expectNear(box.worldMatrix.slice(12), [0, 2, 1, 1]);
    expect([box.scene, box.inView, group.inView]).to.deep.equal([scene, true, true]);
    group.position = '99 0 0';
    expect(group.inView).to.equal(false);
    box.hidden = true;
    expect(group.getBounds()).to.equal(null);
    box.remove();
    expect([box.scene, box.getBounds(), box.inView]).to.deep.equal([null, null, false]);
  });

  it('bounds a turned sphere tightly', async () => {
    const { min, max } = (await mount('<d3-sphere rotation="30 45 10" size="2"></d3-sphere>')).firstChild.getBounds();
    expectNear([...min, ...max], [-1, -1, -1, 1, 1, 1], 0.005);
  });

  it('takes a quaternion or a matrix instead', async () => {
    const box = (await mount('<d3-box quaternion="0 0 1 1" position="1 0 0"></d3-box>')).firstChild;
    expectNear(box.toWorld([1, 0, 0]), [1, 1, 0]);
    box.matrix = new DOMMatrix().translate(5, 0, 0).scale(2).toFloat64Array();
    expectNear(box.toWorld([1, 0, 0]), [7, 0, 0]);
  });

  it('hides with hidden or an inline display: none, on a node or a wrapper', async () => {
    const scene = await mount(`${FRONT}<d3-group><p><span>${RED_BOX}</span></p></d3-group>`);
    for (const element of scene.querySelectorAll('d3-group, p, span, d3-box')) {
      for (const [target, name, hiding, showing] of [
        [element, 'hidden', true, false],
        [element.style, 'display', 'none', ''],
      ]) {
        target[name] = hiding;
        expect(scene.pick(50, 50)).to.equal(null);
        expectColor(await colorAt(scene), CLEAR);
        target[name] = showing;
        expectColor(await colorAt(scene), RED);
      }
    }
  });

  it('moves a textured box to another group and scene, with no second load', async () => {
    const [first, second] = [
      await mount(`${FRONT}<d3-group position="2 0 0"></d3-group><d3-box unlit></d3-box>`),
      await mount(FRONT),
    ];
    const box = first.lastChild;
    box.map = canvasOf([['red']]).toDataURL();
    await first.whenRendered();
    const picture = () => box.sceneHost.flush().style[box.storeRow].map;
    const loaded = picture();
    first.querySelector('d3-group').append(box);
    expect([await colorAt(first), await colorAt(first, 2)]).to.deep.equal([CLEAR, RED]);
    second.append(box);
    expect(picture()).to.equal(loaded);
    expect([await colorAt(first, 2), await colorAt(second)]).to.deep.equal([CLEAR, RED]);
    expect([first.stats.drawn, second.stats.drawn]).to.deep.equal([0, 1]);
  });

  it('swaps a parent and its child', async () => {
    const scene = await mount(`${FRONT}<d3-group position="1 0 0"><d3-group scale="2">${RED_BOX}</d3-group></d3-group>`);
    const [outer, inner] = scene.querySelectorAll('d3-group');
    const box = inner.firstChild;
    inner.remove();
    inner.append(outer);
    outer.append(box);
    scene.append(inner);
    expectNear(box.toWorld([0, 0, 0]), [2, 0, 0]);
  });

  it("draws shapes in a component's shadow root, and those slotted into it later", async () => {
    const scene = await mount(`${FRONT}<div>${RED_BOX}</div>`);
    scene.lastChild.attachShadow({ mode: 'open' }).innerHTML =
      `<d3-group position="2 0 0"><slot></slot></d3-group>${RED_BOX.replace('red', 'blue')}`;
    expect([await colorAt(scene), await colorAt(scene, 2)]).to.deep.equal([[0, 0, 255, 255], RED]);
  });

  it('draws shapes slotted into a scene that is in a shadow root', async () => {
    const component = fixture(RED_BOX);
    const root = component.attachShadow({ mode: 'open' });
    root.innerHTML = `<d3-scene style="width:100px;height:100px">${FRONT}<slot></slot></d3-scene>`;
    expectColor(await colorAt(root.firstChild), RED);
  });

  it('hears thousands of components at once, with too few on any observer for Firefox to slow', async () => {
    const scene = await mount('', { attributes: 'hidden' });
    const targets = new Map();
    spy(MutationObserver.prototype, 'observe', (observer) => targets.set(observer, (targets.get(observer) ?? 0) + 1));
    const hosts = Array.from({ length: 2500 }, () => scene.appendChild(document.createElement('div')));
    for (const host of hosts) host.attachShadow({ mode: 'open' }).innerHTML = '<d3-box></d3-box>';
    await scene.whenRendered();
    expect(Math.max(...targets.values())).to.be.at.most(1024);
    for (const host of [hosts[0], hosts[1500], hosts[2499]]) {
      const box = host.shadowRoot.firstChild;
      box.setAttribute('size', '4');
      expect(box.getBounds().max).to.deep.equal([2, 2, 2]);
      host.hidden = true;
      expect(box.getBounds()).to.equal(null);
    }
  });

  it('takes in a parent that is defined late', async () => {
    const scene = await mount(`${FRONT}<late-group position="2 0 0">${RED_BOX}</late-group>`);
    customElements.define('late-group', class extends D3Group {});
    expectColor(await colorAt(scene, 2), RED);
  });

  it('takes in the children that a subclass makes before it is placed', async () => {
    class Filled extends D3Group {
      connectedCallback() {
        this.innerHTML = `<div><d3-group>${RED_BOX}</d3-group></div>`;
        super.connectedCallback();
      }
    }
    customElements.define('filled-group', Filled);
    expectColor(await colorAt(await mount(`${FRONT}<filled-group position="2 0 0"></filled-group>`), 2), RED);
  });

  it('gives one error for a branch outside any scene', async () => {
    const errors = collectErrors();
    fixture(`<d3-group>${RED_BOX}</d3-group>`);
    await nextFrame();
    expect(errors).to.deep.equal(['<d3-group>: it is not inside a <d3-scene>, so it is not drawn']);
  });

  it('gives shapes and stray text no layout', async () => {
    const scene = await mount(`stray<div>text${RED_BOX}</div>`);
    expect([...scene.querySelectorAll('*')].map((element) => element.getClientRects().length)).to.deep.equal([0, 0]);
  });
});
