import { expect } from 'chai';
import { styleCode } from '../../../elements/styles/lookout.ts';
import { afterTest, frameUntil, nextFrame } from '../../support/browser.js';
import { fixture } from '../../support/scene.js';

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const RED = 'rgb(255, 0, 0)';

/** A scene of no height, which is on screen and draws nothing. */
function sceneUnder(head, markup = '<d3-box class="a"></d3-box>') {
  const { firstChild: owner, lastChild: scene } = fixture(`${head}<d3-scene style="height: 0">${markup}</d3-scene>`);
  return { owner, scene, box: scene.querySelector('d3-box') };
}

/** Counts the calls of a method or a getter. */
function spyOn(object, name) {
  const spy = { calls: 0 };
  const original = Object.getOwnPropertyDescriptor(object, name);
  const key = original.get ? 'get' : 'value';
  Object.defineProperty(object, name, {
    [key](...given) {
      spy.calls++;
      return original[key].apply(this, given);
    },
  });
  afterTest(spy, () => Object.defineProperty(object, name, original));
  return spy;
}

describe('looking for unannounced changes', () => {
  it('stops while a scene is off screen or removed, and catches up when it is back', async () => {
    const { owner, scene, box } = sceneUnder(`<style>.a { animation: go 100s } @keyframes go { to { --d3-scale: 2 } }</style>`);
    await frameUntil(() => box.isSet('scale'));
    scene.style.translate = '0 -9999px';
    await frameUntil(() => !scene.sceneHost.onScreen);
    await nextFrame();
    await nextFrame();
    owner.sheet.cssRules[0].style.setProperty('--d3-color', 'red');
    const reads = spyOn(Document.prototype, 'styleSheets');
    await pause(400);
    expect(reads.calls).to.equal(0);
    scene.style.translate = '';
    await frameUntil(() => box.parsed.color === RED);
    const [scale] = box.parsed.scale;
    await frameUntil(() => box.parsed.scale[0] > scale);
    scene.remove();
    await pause(0);
    reads.calls = 0;
    await pause(400);
    expect(reads.calls).to.equal(0);
  });

  for (const late of [false, true]) {
    it(`reads no rule of a page that has none of ours, ${late ? 'before' : 'after'} the engine has loaded`, async () => {
      const { module } = styleCode;
      if (late) styleCode.module = undefined;
      afterTest(module, () => (styleCode.module = module));
      const { owner, scene, box } = sceneUnder('<style>p { margin: 0 }</style>');
      const { cascade } = scene.sceneHost;
      cascade.audit();
      expect(scene.sceneHost.cascade instanceof module.Cascade).to.equal(!late);
      const spies = [CSSRule, CSSStyleDeclaration].map(({ prototype }) => spyOn(prototype, 'cssText'));
      await null;
      for (const spy of spies) spy.calls = 0;
      cascade.glance();
      expect(spies.map(({ calls }) => calls)).to.deep.equal([0, 0]);
      await pause(0);
      owner.sheet.insertRule('.a { --d3-color: red }');
      await frameUntil(() => box.parsed.color === RED);
    });
  }

  it("queries the page for none of the page's own hiding rules, and follows one that comes to hide a shape", async () => {
    const { owner, scene, box } = sceneUnder(
      '<input type="checkbox"><style>.tag:empty, :checked ~ * .a { display: none }</style>',
    );
    await pause(0);
    const queries = spyOn(Document.prototype, 'querySelectorAll');
    scene.sceneHost.cascade.audit();
    expect(queries.calls).to.equal(0);
    for (const checked of [true, false, true]) {
      owner.checked = checked;
      await frameUntil(() => box.parsed.style === checked);
    }
  });

  it('reads few shapes of a large scene for a sheet that cannot be read, until it styles one', async () => {
    const url = new URL('linked.css?direct', import.meta.url);
    url.hostname = url.hostname === 'localhost' ? '127.0.0.1' : 'localhost';
    const { scene, box } = sceneUnder(
      `<link rel="stylesheet" href="${url}">`,
      `<d3-group>${'<d3-box></d3-box>'.repeat(1000)}</d3-group>`,
    );
    const host = scene.sceneHost;
    await frameUntil(() => host.cascade.reach.unreadable);
    host.flush();
    const reads = spyOn(window, 'getComputedStyle');
    host.cascade.glance();
    expect(reads.calls).to.equal(0);
    scene.input.hover.set([box, box.parentNode]);
    host.flush();
    expect(reads.calls).to.be.within(1, 50);
    box.className = 'a';
    host.flush();
    expect(box.parsed.color).to.equal(RED);
  });
});
