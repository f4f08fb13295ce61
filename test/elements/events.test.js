import { expect } from 'chai';
import { afterTest, nextFrame, setPixelRatio } from '../support/browser.js';
import { keyboard, mouse, pointIn, touch } from '../support/input.js';
import { expectNear, fixture, FRONT, mount } from '../support/scene.js';

/** Boxes a and b, at x = 25 and 75 pixels, in a group. */
const PAIR = `${FRONT}<d3-group id="g"><d3-box id="a" position="-2.5 0 0" size="3"></d3-box>
  <d3-box id="b" position="2.5 0 0" size="3"></d3-box></d3-group>`;

async function pair(attributes = 'controls="none"') {
  const scene = await mount(PAIR, { attributes: `id="scene" ${attributes}` });
  const [g, a, b] = scene.querySelectorAll('#g, #a, #b');
  return { scene, g, a, b, onA: pointIn(scene, 25, 50), onB: pointIn(scene, 75, 50), onNothing: pointIn(scene, 50, 10) };
}

/** A function that gives the events heard since it was last called. */
function record(target, types, capture = false, describe = (event) => `${event.type} ${event.target.id}`) {
  const heard = [];
  const stop = new AbortController();
  for (const type of types.split(' '))
    target.addEventListener(type, (event) => heard.push(describe(event)), { capture, signal: stop.signal });
  afterTest(stop, () => stop.abort());
  return () => heard.splice(0).join(', ');
}
const hoverChanges = (scene) =>
  record(scene, 'd3-hoverchange', false, ({ detail }) => `${detail.oldShape?.id}>${detail.newShape?.id}`);

describe('events on shapes', () => {
  it('reach each ancestor once, capturing or bubbling, from a shape added later', async () => {
    const types = 'pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu wheel';
    const logs = [window, document].flatMap((target) => [true, false].map((capture) => record(target, types, capture))).slice(1);
    const scene = await mount(FRONT, { attributes: 'id="scene" controls="none"' });
    scene.insertAdjacentHTML('beforeend', '<d3-box id="a" onclick="this.dataset.at = event.hit.point[2]"></d3-box>');
    const expectAll = (expected) => logs.forEach((log) => expect(log()).to.equal(expected));
    const press = 'pointerdown a, mousedown a, pointerup a, mouseup a, click a';
    await mouse.click(pointIn(scene), { clickCount: 2 });
    expectAll(`${press}, ${press}, dblclick a`);
    expect(scene.lastChild.dataset.at).to.equal('0.5');
    await mouse.wheel(pointIn(scene), -10);
    expectAll('wheel a');
    await mouse.click(pointIn(scene, 5, 5));
    expectAll(press.replaceAll(' a', ' scene'));
    await mouse.click(pointIn(scene), { button: 'right' });
    for (const log of logs) expect(log().split(', ')).to.include('contextmenu a').and.include('auxclick a').and.have.length(6);
  });

  it('are of the classes that HTML gives them', async () => {
    const { scene, onA } = await pair();
    const log = record(scene, 'pointerdown mousedown wheel', false, (event) => event.constructor);
    await mouse.click(onA);
    await mouse.wheel(onA, -10);
    expect(log()).to.equal([PointerEvent, MouseEvent, WheelEvent].join(', '));
  });

  it('are real events, which can be stopped', async () => {
    const { scene, g, a, onA } = await pair();
    const above = record(scene, 'click');
    let heard;
    a.addEventListener('click', (event) => (heard = event));
    g.addEventListener('click', (event) => event.stopPropagation());
    await keyboard.holding(['Shift'], () => mouse.click(onA));
    expect(heard)
      .to.be.instanceOf(PointerEvent)
      .and.include({ shiftKey: true, composed: true, clientX: onA[0], offsetX: 25, detail: 1 });
    expect([heard.hit.element.id, above()]).to.deep.equal(['a', '']);
  });

  it('cross from shape to shape as between elements', async () => {
    const { scene, onA, onB, onNothing } = await pair();
    await mouse.move(onNothing);
    const log = record(scene, 'pointerover pointerout pointerenter pointerleave pointermove', true);
    const mice = record(scene, 'mouseover mouseout mouseenter mouseleave mousemove', true);
    const expectLog = (expected) =>
      expect([log(), mice()]).to.deep.equal(['pointer', 'mouse'].map((name) => expected.replaceAll('_', name)));
    await mouse.move(onA);
    expectLog('_out scene, _over a, _enter g, _enter a, _move a');
    await mouse.move(onB);
    expectLog('_out a, _leave a, _over b, _enter b, _move b');
    await mouse.move([300, 300]);
    expectLog('_out b, _leave b, _leave g, _leave scene');
    expect(scene.hoveredShape).to.equal(null);
  });

  it('end a drag with no click or menu, and give a press across two shapes to what holds both', async () => {
    const { scene, a, b, onA } = await pair();
    const log = record(scene, 'click auxclick');
    a.size = 7;
    await mouse.drag(pointIn(scene, 2, 50), pointIn(scene, 52, 50));
    await mouse.drag(onA, pointIn(scene, 25, 70), { buttons: ['middle'] });
    expect(log()).to.equal('');
    await mouse.drag(onA, [onA[0] + 1, onA[1]]);
    expect(log()).to.equal('click a');
    a.size = b.size = 5;
    await mouse.drag(pointIn(scene, 49, 50), pointIn(scene, 51, 50));
    expect(log()).to.equal('click g');
  });

  it('tell the controls whether any listener prevented them, after the page has heard', async () => {
    const { scene, onA, onB } = await pair();
    const order = [];
    scene.input.listeners.add(({ type, isTrusted }, prevented) => type === 'pointerdown' && order.push([isTrusted, prevented]));
    scene.parentNode.addEventListener(
      'pointerdown',
      (event) => order.push(event.target.id) && event.target.id === 'a' && event.preventDefault(),
    );
    await mouse.click(onA);
    await mouse.click(onB);
    expect(order).to.deep.equal(['a', [true, true], 'b', [true, false]]);
  });

  it('stay with a shape that captures the pointer, and see through it', async () => {
    const { scene, g, a, onA, onB } = await pair();
    scene.insertAdjacentHTML('beforeend', '<d3-box id="wall" position="0 0 -5" size="50 50 1"></d3-box>');
    a.addEventListener('pointerdown', (event) => g.setPointerCapture(event.pointerId));
    await mouse.move(onA);
    const seen = (event) => `${event.type} ${event.target.id} ${event.hit?.element.id}`;
    const log = record(scene, 'pointermove pointerup gotpointercapture lostpointercapture', false, seen);
    await mouse.down();
    expect(g.hasPointerCapture(1)).to.equal(true);
    await mouse.move(onB);
    await mouse.move(pointIn(scene, 150, 50));
    await mouse.up();
    expect(log()).to.equal(
      'gotpointercapture g wall, pointermove g wall, pointermove g wall, pointerup g wall, lostpointercapture g wall',
    );
    expect(g.hasPointerCapture(1)).to.equal(false);
    await mouse.move(onB);
    expect(log()).to.equal('pointermove b b');
  });

  it('come from a finger: a tap clicks, and a slide stays with its shape', async () => {
    const { scene, onA, onB } = await pair('controls="none" ');
    scene.style.touchAction = 'none';
    const log = record(scene, 'pointerdown pointerup pointercancel click');
    const clicked = new Promise((resolve) => scene.addEventListener('click', resolve));
    await touch.start(onA);
    await touch.end();
    await clicked;
    expect(log()).to.equal('pointerdown a, pointerup a, click a');
    await touch.drag([onA], [onB]);
    await touch.start(onB);
    await touch.cancel();
    expect([log(), scene.hoveredShape]).to.deep.equal(['pointerdown a, pointerup a, pointerdown b, pointercancel b', null]);
  });

  it("tell a shape of a finger's implicit capture, as HTML does", async () => {
    const { scene, onA, onB } = await pair('controls="none" ');
    scene.style.touchAction = 'none';
    const log = record(scene, 'pointerdown gotpointercapture pointerup lostpointercapture');
    await touch.drag([onA], [onB]);
    expect(log()).to.equal('pointerdown a, gotpointercapture a, pointerup a, lostpointercapture a');
  });

  it('let a finger cross to another shape once the first has released it', async () => {
    const { scene, a, onA, onB } = await pair();
    scene.style.touchAction = 'none';
    const log = record(scene, 'pointerup');
    const held = [];
    a.addEventListener('pointerdown', ({ pointerId }) => {
      held.push(a.hasPointerCapture(pointerId));
      a.releasePointerCapture(pointerId);
      held.push(a.hasPointerCapture(pointerId));
    });
    await touch.drag([onA], [onB]);
    expect([held, log()]).to.deep.equal([[true, false], 'pointerup b']);
  });

  it('hit the same point at any pixel ratio, in a scaled scene, and in a closed shadow root', async () => {
    const root = fixture().attachShadow({ mode: 'closed' });
    root.innerHTML = `<d3-scene controls="none" style="width:100px;height:100px;scale:2;margin:60px;border:5px solid">${PAIR}</d3-scene>`;
    const scene = root.firstChild;
    const log = record(scene, 'click', false, (event) => event.hit.point.slice(0, 2).map((part) => part.toFixed(3)));
    for (const ratio of [1, 2, 1.25]) {
      await setPixelRatio(ratio);
      await scene.whenRendered();
      await mouse.click(pointIn(scene, 10 + 40, 10 + 80));
      expect(log()).to.equal('-3.000,1.000');
    }
  });

  it('follow a link round a shape once', async () => {
    const scene = await mount(`${FRONT}<label><input type="checkbox"><d3-box></d3-box></label>`, {
      attributes: 'controls="none"',
    });
    await mouse.click(pointIn(scene));
    expect(scene.querySelector('input').checked).to.equal(true);
  });
});

describe('hovering', () => {
  it('follows things that move or vanish under a still pointer, with one pick a frame', async () => {
    const { scene, a, b, onA } = await pair();
    const log = hoverChanges(scene);
    await mouse.move(onA);
    const settled = () => scene.whenRendered().then(nextFrame).then(nextFrame);
    b.position = [-2.5, 0, 4];
    await settled();
    b.remove();
    await settled();
    a.hidden = true;
    await settled();
    expect(log()).to.equal('undefined>a, a>b, b>a, a>undefined');

    const { picker } = scene.sceneHost;
    const before = picker.casts;
    for (let frame = 0; frame < 5; frame++) {
      a.rotation = [0, frame, 0];
      await scene.whenRendered();
    }
    await settled();
    await settled();
    expect(picker.casts - before).to.be.within(1, 5);
    await mouse.move([onA[0] + 1, onA[1]]);
    const moved = picker.casts;
    await mouse.move([onA[0] + 2, onA[1]]);
    expect(picker.casts - moved).to.equal(1);
  });

  it('is off with no-hover, and clicks still find their shape', async () => {
    const { scene, onA } = await pair('controls="none" no-hover');
    const log = record(scene, 'click pointermove d3-hoverchange');
    await mouse.move(onA);
    expect([scene.sceneHost.picker.casts, scene.hoveredShape]).to.deep.equal([0, null]);
    await mouse.down();
    await mouse.up();
    expect(log()).to.equal('pointermove scene, click a');
  });

  it('shows the nearest title and cursor', async () => {
    const { scene, g, a, onA, onB, onNothing } = await pair();
    const { canvas } = scene.sceneHost;
    Object.assign(g, { title: '<b>Group</b>', cursor: 'pointer' });
    Object.assign(a, { title: 'A', cursor: 'grab' });
    const shownAt = (point) => mouse.move(point).then(() => `${canvas.title} ${canvas.style.cursor}`);
    expect([await shownAt(onA), await shownAt(onB), await shownAt(onNothing)]).to.deep.equal([
      'A grab',
      '<b>Group</b> pointer',
      ' ',
    ]);
  });

  it('goes by attributes that were written just before an event, or by its listeners', async () => {
    const { scene, a, onA } = await pair();
    const { canvas } = scene.sceneHost;
    const move = () => canvas.dispatchEvent(new PointerEvent('pointermove', { clientX: onA[0], clientY: onA[1], bubbles: true }));
    a.addEventListener('pointerover', () => a.setAttribute('cursor', 'move'));
    move();
    expect([scene.hoveredShape, canvas.style.cursor]).to.deep.equal([a, 'move']);
    scene.setAttribute('no-hover', '');
    move();
    expect(scene.hoveredShape).to.equal(null);
  });
});

describe('the keyboard', () => {
  it('steps through shown shapes with labels, announcing each, and clicks with Enter', async () => {
    const { scene, a, b } = await pair();
    scene.insertAdjacentHTML('beforeend', '<d3-box label="Hidden" hidden></d3-box>');
    [a.label, b.label] = ['Pump', '<i>Tank</i>'];
    let click;
    scene.addEventListener('click', (event) => (click = event));
    scene.focus();
    const said = () => scene.whenRendered().then(() => scene.shadowRoot.querySelector('[aria-live]').textContent);
    const saidAfter = (key) => keyboard.press(key).then(said);
    // These come before the labels have been committed.
    for (const key of ['Enter', 'PageUp']) scene.dispatchEvent(new KeyboardEvent('keydown', { key }));
    expect(await said()).to.equal('<i>Tank</i>, 2/2');
    await keyboard.press('Escape');
    expect([await saidAfter('Enter'), click]).to.deep.equal(['', undefined]);
    expect(await saidAfter('PageDown')).to.equal('Pump, 1/2');
    expect(await saidAfter('PageDown')).to.equal('<i>Tank</i>, 2/2');
    expect(await saidAfter('PageDown')).to.equal('Pump, 1/2');
    expect(await saidAfter('PageUp')).to.equal('<i>Tank</i>, 2/2');
    await keyboard.press('Enter');
    expect([click.target.id, click.hit.element.id]).to.deep.equal(['b', 'b']);
    expectNear([click.offsetX, click.offsetY], [75, 50]);
    expect(await saidAfter('Escape')).to.equal('');
  });
});
