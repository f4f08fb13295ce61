// Input that does not come from a plain pointer over an untransformed scene.
import { expect } from 'chai';
import { afterTest, cdp, frameUntil, nextFrame, setPixelRatio, spy } from '../support/browser.js';
import { keyboard, mouse, pointIn } from '../support/input.js';
import { expectColor, expectNear, fixture, FRONT, mount, pixelsOf } from '../support/scene.js';

const PAIR = `${FRONT}<d3-box id="a" label="Pump" position="-3 3 0" unlit color="red"></d3-box><d3-box id="b" label="Tank" position="3 -2 0"></d3-box>`;

function record(target, type) {
  const events = [];
  target.addEventListener(type, (event) => events.push({ event, id: event.target.id }));
  return events;
}

describe('a scene under a CSS transform', () => {
  const TRANSFORMS = [
    'rotate(35deg)',
    'scaleX(-1)',
    'skewX(20deg) scale(1.5)',
    'perspective(150px) rotateY(40deg) rotateX(20deg)',
  ];

  for (const transform of TRANSFORMS) {
    it(`is clicked and dragged where it shows, with ${transform}`, async () => {
      const scene = await mount(PAIR, { attributes: 'controls="cad"' });
      Object.assign(scene.parentNode.style, { transform, margin: '150px', width: '100px' });
      // The browser itself says where a pixel of the scene has gone.
      const pointAt = (x, y) => {
        const dot = Object.assign(document.createElement('div'), { style: `position:absolute;left:${x}px;top:${y}px` });
        const point = pointIn(scene.parentNode.appendChild(dot));
        dot.remove();
        return point;
      };
      const clicks = record(scene, 'click');
      await mouse.click(pointAt(20, 20));
      await mouse.click(pointAt(80, 70));
      await keyboard.press('PageDown');
      await keyboard.press('Enter');
      expect(clicks.map(({ id }) => id)).to.deep.equal(['a', 'b', 'a']);
      expectNear([clicks[2].event.clientX, clicks[2].event.clientY], pointAt(20, 20), 1);
      scene.bindings = [{ buttons: 'left', action: 'pan' }];
      await mouse.drag(pointAt(20, 20), pointAt(60, 30));
      const { x, y } = scene.camera.project([-3, 3, 0]);
      expectNear([x, y], [60, 30], 0.5);
    });
  }
});

describe('the Menu key', () => {
  it("opens the menu of the keyboard's shape, whatever the pointer did before", async () => {
    const scene = await mount(PAIR);
    const menus = record(scene, 'contextmenu');
    for (const act of [() => mouse.click(pointIn(scene, 80, 70)), () => mouse.drag([90, 10], [91, 16], { buttons: ['right'] })]) {
      await act();
      await keyboard.press('Escape');
      await keyboard.press('PageDown');
      menus.length = 0;
      await keyboard.press('ContextMenu');
      await frameUntil(() => menus.length);
      expect(menus.map(({ id, event }) => [id, event.hit.element.id, event.defaultPrevented])).to.deep.equal([['a', 'a', false]]);
    }
    await mouse.click(pointIn(scene, 3, 97));
    await keyboard.press('Escape');
    await keyboard.press('ContextMenu');
    await frameUntil(() => menus.length > 1);
    expect(menus[1].event.hit).to.equal(null);
  });
});

describe('the accessibility tree', () => {
  async function buttons() {
    const { nodes } = await cdp('Accessibility.getFullAXTree');
    return nodes.filter(({ role, ignored }) => !ignored && role.value === 'button');
  }

  const names = async () => (await buttons()).map(({ name }) => name.value.trim());

  /** As a screen reader does: with no pointer, on the node that the tree names. */
  async function activate(name) {
    const { backendDOMNodeId: backendNodeId } = (await buttons()).find((node) => node.name.value.trim() === name);
    const { object } = await cdp('DOM.resolveNode', { backendNodeId });
    await cdp('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration: 'function () { this.click(); }' });
  }

  beforeEach(() => afterTest(buttons, () => cdp('Accessibility.disable')));

  it('has a button for each shown shape with a label, which clicks it', async () => {
    const scene = await mount(`${PAIR}<d3-box></d3-box><div hidden><d3-box label="<b>Valve</b>"></d3-box></div>`);
    const [, a, b, , wrapper] = scene.children;
    const clicks = record(scene.parentNode, 'click');
    expect(await names()).to.deep.equal(['Pump', 'Tank']);
    await activate('Tank');
    expect(clicks.map(({ id, event }) => [id, event.hit.element.id])).to.deep.equal([['b', 'b']]);
    const edits = [
      [() => (wrapper.hidden = false), ['Pump', 'Tank', '<b>Valve</b>']],
      [() => (a.label = 'Fan'), ['Fan', 'Tank', '<b>Valve</b>']],
      [() => scene.append(a), ['Tank', '<b>Valve</b>', 'Fan']],
      [() => b.remove(), ['<b>Valve</b>', 'Fan']],
    ];
    for (const [edit, expected] of edits) {
      edit();
      await scene.whenRendered();
      expect(await names()).to.deep.equal(expected);
    }
  });

  it('is filled while the scene is off screen', async () => {
    fixture(`<d3-scene style="margin-top:5000px">${PAIR}</d3-scene>`);
    await frameUntil(async () => (await names()).length === 2);
  });

  it('pages through 20,000, and does no work for them while shapes only move', async () => {
    const scene = await mount(
      FRONT + Array.from({ length: 20_000 }, (_, at) => `<d3-group id="n${at}" label="No. ${at}"></d3-group>`).join(''),
    );
    const clicks = record(scene, 'click');
    expect(await names()).to.have.length(201);
    await activate('201–400/20000');
    await activate('No. 399');
    scene.focus();
    await keyboard.press('Escape');
    await keyboard.press('PageUp');
    await activate('No. 19998');
    expect(clicks.map(({ id }) => id)).to.deep.equal(['n399', 'n19998']);
    let sorts = 0;
    spy(Array.prototype, 'sort', (list) => (sorts += list.length > 1000));
    scene.lastChild.position = '1 0 0';
    await scene.whenRendered();
    expect(sorts).to.equal(0);
  });
});

it('reaches far <d3-html> elements by Tab, in order and from either end, and lays out few of them', async () => {
  const pin = (at) => `<d3-html position="99 0 0">${at >= 199 && at % 2 ? `<button>${at}</button>` : at}</d3-html>`;
  const scene = await mount(FRONT + Array.from({ length: 1000 }, (_, at) => pin(at)).join(''));
  const after = fixture('<button></button>').firstChild;
  const focusAfter = (key) => keyboard.press(key).then(() => +document.activeElement.textContent);
  scene.focus();
  for (let at = 199; at < 280; at += 2) expect(await focusAfter('Tab')).to.equal(at);
  after.focus();
  expect([await focusAfter('Shift+Tab'), await focusAfter('Shift+Tab')]).to.deep.equal([999, 997]);
  expect([...scene.children].filter((each) => each.checkVisibility()).length).to.be.below(400);
});

describe('a scene that moves to another window and back', () => {
  const HOMES = {
    frame: () => fixture('<iframe style="position:fixed;left:200px;top:0;border:0"></iframe>').firstChild.contentWindow,
    'pop-out'() {
      const other = open('', '', 'width=300,height=300');
      afterTest(other, () => other.close());
      return other;
    },
  };

  for (const [name, openHome] of Object.entries(HOMES)) {
    it(`keeps its size, picture, pins and input in a ${name}`, async () => {
      await setPixelRatio(2);
      const pin = (id) =>
        `<d3-html position="2 2 0"><button id="${id}" style="display:block;width:20px;height:10px"></button></d3-html>`;
      const scene = await mount(`${PAIR}<d3-group>${pin('carried')}</d3-group><div>${pin('wrapped')}</div>`);
      const [page, canvas] = [scene.parentNode, scene.shadowRoot.querySelector('canvas')];
      const clicks = record(scene, 'click');
      const other = openHome();
      other.document.body.style.margin = 0;
      for (const [home, width, left] of [
        [other.document.body, 120, 200],
        [page, 100, 0],
      ]) {
        const { defaultView } = home.ownerDocument;
        home.append(scene);
        await scene.whenRendered();
        // Nothing is asked of the scene: it has to notice the new size by itself.
        scene.style.width = `${width}px`;
        await frameUntil(() => canvas.width === width * defaultView.devicePixelRatio);
        await nextFrame();
        scene.camera.position = '0 0 50';
        const ratio = defaultView.devicePixelRatio;
        const pixels = await pixelsOf(scene);
        expect([pixels.width, pixels.height]).to.deep.equal([width * ratio, 100 * ratio]);
        expectColor(pixels.at((width / 2 - 30) * ratio, 20 * ratio), [255, 0, 0, 255]);
        for (const button of scene.querySelectorAll('button')) expect(pointIn(button)).to.deep.equal([width / 2 + 20, 30]);
        // The runner's input goes to the first window only.
        const [clientX, clientY] = [width / 2 - 30, 20];
        if (defaultView.top !== window)
          canvas.dispatchEvent(new defaultView.PointerEvent('click', { clientX, clientY, bubbles: true }));
        else await mouse.click([left + clientX, clientY]);
        expect(clicks.splice(0).map(({ id }) => id)).to.deep.equal(['a']);
        if (defaultView.top !== window) continue;
        await mouse.drag([left + 50, 90], [left + 70, 90]);
        expect(scene.camera.position[0]).to.be.below(-1);
        await scene.camera.reset();
      }
    });
  }
});
