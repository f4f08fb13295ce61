import { expect } from 'chai';
import fc from 'fast-check';
import { fixedColor } from '../../elements/core/colors.js';
import { D3Box, D3Shape } from 'd3-scene-elements';
import { createApp, h, nextTick, shallowRef } from 'vue/dist/vue.runtime.esm-browser.prod.js';
import { afterTest, emulateMedia, frameUntil, nextFrame, spy } from '../support/browser.js';
import {
  canvasOf,
  collectErrors,
  countDifferent,
  expectColor,
  fixture,
  FRONT,
  mount,
  pixelsOf,
  pixelsOfImage,
} from '../support/scene.js';
import { declaredOn, TAGS, trialOf } from '../support/trials.js';
import { expectMessage } from '../support/watch.js';

const centreOf = async (scene) => (await pixelsOf(scene)).at(50, 50);

describe('attributes and properties', () => {
  it('lets the last write win, and writes no attribute', () => {
    const box = document.createElement('d3-box');
    box.setAttribute('position', '1 2 3');
    box.position = new Float32Array([4, 5, 6]);
    expect(box.position).to.deep.equal([4, 5, 6]).and.be.frozen;
    expect(box.getAttribute('position')).to.equal('1 2 3');
    box.setAttribute('position', '1 2 3');
    expect(box.position).to.deep.equal([1, 2, 3]);
  });

  it('hears every way of writing an attribute, wherever the element has been', async () => {
    const scene = await mount('<d3-group></d3-group><div></div><span></span>');
    const [group, wrapper, host] = scene.children;
    const outside = document.createElement('d3-group');
    const places = [scene, group, wrapper, host.attachShadow({ mode: 'closed' }), outside, document.createDocumentFragment()];
    // Each returns the opacity that it leaves, unless it leaves it as it was.
    const steps = [
      (box, value) => (box.opacity = value),
      (box, value) => (box.setAttribute('opacity', value), value),
      (box, value) => (Element.prototype.setAttributeNS.call(box, null, 'opacity', value), value),
      (box, value) => (box.attributes.opacity ? (box.attributes.opacity.value = value) : undefined),
      (box) => (box.removeAttribute('opacity'), 1),
      (box) => (box.attributes.opacity ? (box.attributes.removeNamedItem('opacity'), 1) : undefined),
      (box) => void box.opacity,
      (box) => box.setAttribute('size', '2'),
      (box) => box.remove(),
      (box) => void (box.parentNode === group && outside.append(group)),
      () => scene.append(group),
      ...places.map((place) => (box) => place.append(box)),
    ];
    const step = fc.tuple(fc.nat(steps.length - 1), fc.constantFrom(0.25, 0.5), fc.boolean());
    const lastWriteWins = fc.asyncProperty(fc.array(step, { size: 'medium' }), async (script) => {
      const box = document.createElement('d3-box');
      let expected = 1;
      for (const [index, value, waits] of script) {
        expected = steps[index](box, value) ?? expected;
        if (waits) for (let turn = 0; turn < 3; turn++) await undefined;
      }
      expect(box.opacity).to.equal(expected);
      scene.append(box);
      expect(scene.sceneHost.flush().opacity[box.storeRow]).to.equal(expected);
      box.remove();
    });
    await fc.assert(lastWriteWins, { seed: 1, numRuns: 400 });
  });

  it('answers from an attribute written just now, in a scene or not', async () => {
    const scene = await mount('');
    for (const place of [scene, document.createElement('div')]) {
      place.innerHTML = '<d3-camera position="0 0 1" target="0 0 0"></d3-camera><d3-box position="1 0 0"></d3-box>';
      const [camera, box] = place.children;
      for (const x of [2, 4]) {
        box.setAttribute('position', `${x} 0 0`);
        expect(box.worldMatrix[12]).to.equal(x);
        camera.setAttribute('position', `0 0 ${x}`);
        camera.dolly(2);
        await undefined;
        expect(camera.position).to.deep.equal([0, 0, x / 2]);
      }
    }
    scene.setAttribute('controls', 'none');
    expect(scene.bindings).to.deep.equal([]);
  });

  it('gives one error for a bad attribute, whatever was written before it in the task', async () => {
    const errors = collectErrors();
    const scene = await mount('<d3-box></d3-box><d3-group></d3-group>');
    const [box, group] = scene.children;
    group.remove();
    const added = group.appendChild(document.createElement('d3-box'));
    for (const element of [box, added]) for (const value of ['0.5', 'half']) element.setAttribute('opacity', value);
    scene.append(group);
    await scene.whenRendered();
    expect(errors).to.have.length(2);
  });

  it("lets a subclass observe attributes of its own, and markup beat its constructor's defaults", async () => {
    const heard = [];
    class Tank extends D3Box {
      static observedAttributes = [...super.observedAttributes, 'level'];
      constructor() {
        super();
        Object.assign(this, { color: 'red', size: 2 });
      }
      attributeChangedCallback(name, old, value) {
        super.attributeChangedCallback(name, old, value);
        heard.push(value);
      }
    }
    customElements.define('site-tank', Tank);
    const { firstChild: tank } = await mount('<site-tank level="3" color="blue"></site-tank>');
    expect([tank.color, tank.size, heard]).to.deep.equal(['blue', [2, 2, 2], ['3', 'blue']]);
    expect(D3Box.observedAttributes).to.include.members(['position', 'map-repeat', 'size', 'hidden']);
  });

  it('gives the default and no error when Vue unsets any property', async () => {
    const errors = collectErrors();
    for (const tag of TAGS) {
      const declared = declaredOn(tag).filter(({ native, kind }) => !native && kind.type !== 'boolean');
      const props = shallowRef(Object.fromEntries(declared.map(({ name, attribute }) => [name, trialOf(tag, attribute).value])));
      // Its trial values for the least and the most contradict each other.
      if (tag === 'd3-camera') Object.assign(props.value, { minDistance: '1', minPitch: '1' });
      const app = createApp(() => h(tag, props.value));
      const container = document.createElement('div');
      app.mount(container);
      const element = container.firstChild;
      props.value = Object.fromEntries(declared.map(({ name }) => [name, undefined]));
      await nextTick();
      // A camera stays where its limits had put it.
      await element.reset?.();
      const fresh = document.createElement(tag);
      for (const { name } of declared) expect(element[name], `${tag} ${name}`).to.deep.equal(fresh[name]);
      fixture().append(element);
      await Promise.resolve();
      element.remove();
      app.unmount();
    }
    expect(errors).to.deep.equal([]);
  });

  it('lets the last write win below a parent that is in no document', async () => {
    const group = document.createElement('d3-group');
    group.setAttribute('opacity', '0.5');
    expect(group.opacity).to.equal(0.5);
    const box = group.appendChild(document.createElement('d3-box'));
    box.setAttribute('color', 'red');
    box.color = 'blue';
    await nextFrame();
    expect(box.color).to.equal('blue');
  });

  it('takes Infinity for what is unlimited by default, and a ratio for aspect', async () => {
    const errors = collectErrors();
    const scene = fixture(`<d3-scene hidden><d3-camera far="Infinity" max-distance="Infinity" aspect="16 / 8"></d3-camera>
      <d3-light range="2"></d3-light><d3-decal depth="infinity"></d3-decal></d3-scene>`).firstChild;
    const [camera, light, decal] = scene.children;
    light.range = Infinity;
    expect([camera.far, camera.maxDistance, camera.aspect, light.range, decal.depth]).to.deep.equal([null, null, 2, null, null]);
    await nextFrame();
    expect(errors).to.deep.equal([]);
  });

  it('keeps no hold on an array that it was given', () => {
    const given = [1, 2, 3];
    const box = Object.assign(document.createElement('d3-box'), { position: given });
    given[0] = 9;
    expect(box.position).to.deep.equal([1, 2, 3]);
  });

  it('prefers a property that was set before the upgrade', async () => {
    const scene = await mount(`${FRONT}<late-box color="red" unlit position="99 0 0"></late-box>`);
    const late = Object.assign(scene.lastChild, { color: 'lime', position: [0, 0, 0] });
    customElements.define('late-box', class extends D3Box {});
    expectColor(await centreOf(scene), [0, 255, 0, 255]);
    late.color = 'blue';
    expectColor(await centreOf(scene), [0, 0, 255, 255]);
  });

  it('keeps the last write to an element that is upgraded before it is connected', () => {
    const late = Object.assign(document.createElement('later-box'), { size: 3, position: '1 2 3' });
    customElements.define('later-box', class extends D3Box {});
    customElements.upgrade(late);
    late.size = 5;
    expect(late.position).to.deep.equal([1, 2, 3]);
    fixture('<d3-scene></d3-scene>').firstChild.append(late);
    expect(late.size).to.deep.equal([5, 5, 5]);
  });

  it('draws the same in a shadow root from an attribute, text or an array, before or after the upgrade', async () => {
    const writes = [(box) => box.setAttribute('size', '6 3 1'), (box) => (box.size = '6 3 1'), (box) => (box.size = [6, 3, 1])];
    const root = fixture('<div></div>').firstChild.attachShadow({ mode: 'open' });
    for (const [write, early] of writes.flatMap((write) => [
      [write, true],
      [write, false],
    ])) {
      const template = document.createElement('template');
      template.innerHTML = `<d3-scene style="width:100px;height:100px">${FRONT}<d3-box unlit></d3-box></d3-scene>`;
      const scene = template.content.firstChild;
      const box = scene.lastChild;
      const covered = async () => (await pixelsOf(scene)).count(([, , , alpha]) => alpha > 0);
      expect(box).to.not.be.instanceOf(D3Box);
      if (early) write(box);
      root.replaceChildren(scene);
      if (!early) write(box);
      expect(await covered()).to.equal(60 * 30);
      box.removeAttribute('size');
      expect(await covered()).to.equal(10 * 10);
    }
  });

  it('gives a bad value the default and one error, and draws on', async () => {
    const errors = collectErrors();
    const scene = await mount(`${FRONT}<d3-box unlit size="2 x" color="bleu"></d3-box>`);
    expect(errors).to.deep.equal([
      '<d3-box>: size="2 x": expected one or three numbers',
      '<d3-box>: color="bleu": expected a CSS colour',
    ]);
    expectColor(await centreOf(scene), [255, 255, 255, 255]);
  });

  it('logs an error that nobody cancels', async () => {
    const logged = expectMessage(/<d3-box>: position=\[0, NaN, 0\]: expected three numbers/);
    (await mount('<d3-box></d3-box>')).firstChild.position = [0, NaN, 0];
    await nextFrame();
    expect(logged).to.have.length(1);
  });

  it('holds an error until the element is connected', async () => {
    const errors = collectErrors();
    const box = Object.assign(document.createElement('d3-box'), { opacity: 'half' });
    const scene = await mount('');
    expect(errors).to.deep.equal([]);
    scene.append(box);
    await scene.whenRendered();
    expect(errors).to.have.length(1);
  });
});

describe('colours', () => {
  it('reads colours where a canvas gives them back as hexadecimal or rgba(), as Firefox does', async () => {
    const { prototype } = OffscreenCanvasRenderingContext2D;
    const own = Object.getOwnPropertyDescriptor(prototype, 'fillStyle');
    const answers = ['#663399', 'rgba(191, 128, 64, 0.4)'];
    Object.defineProperty(prototype, 'fillStyle', { get: () => answers.shift() });
    const read = ['rebeccapurple', 'hsl(30 50% 50% / 0.4)'].map((css) => fixedColor(css));
    Object.defineProperty(prototype, 'fillStyle', own);
    expect([...read, fixedColor('inherit')]).to.deep.equal([0xff993366, 0x664080bf, undefined]);
  });

  it('shows any CSS colour exactly', async () => {
    const scene = await mount(`${FRONT}<d3-box unlit></d3-box>`, { attributes: 'background="white"' });
    const context = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const colors = [
      '#4080c0',
      '#010203',
      'RebeccaPurple',
      'hsl(200 50% 40% / 50%)',
      'oklch(0.6 0.1 30)',
      'rgba(9, 99, 199, .25)',
      'transparent',
    ];
    for (const css of colors) {
      for (const fill of ['white', css]) Object.assign(context, { fillStyle: fill }).fillRect(0, 0, 1, 1);
      scene.lastChild.color = css;
      expectColor(await centreOf(scene), [...context.getImageData(0, 0, 1, 1).data], 1, css);
    }
  });

  it('treats an undefined variable as unset, until it is defined', async () => {
    const scene = await mount(`${FRONT}<d3-group color="red"><d3-box unlit color="var(--late)"></d3-box></d3-group>`, {
      attributes: 'background="var(--late)"',
    });
    const seen = () => pixelsOf(scene).then((pixels) => [...pixels.at(50, 50), ...pixels.at(5, 5)]);
    expectColor(await seen(), [255, 0, 0, 255, 0, 0, 0, 0]);
    scene.style.setProperty('--late', 'black');
    await new Promise((resolve) => scene.addEventListener('d3-render', resolve, { once: true }));
    expectColor(await seen(), [0, 0, 0, 255, 0, 0, 0, 255]);
  });

  it('follows a thousand different live colours, with work in proportion', async () => {
    const mix = (at) => `color-mix(in srgb, var(--hot) ${100 - at / 10}%, black)`;
    const boxes = Array.from({ length: 1000 }, (_, at) => `<d3-box unlit position="${at * 9} 0 0" color="${mix(at)}"></d3-box>`);
    const scene = await mount(FRONT + boxes.join(''));
    let [reads, searches] = [0, 0];
    spy(window, 'getComputedStyle', () => reads++);
    spy(Element.prototype, 'getAnimations', () => searches++);
    for (const [hot, expected] of [
      ['red', [255, 0, 0]],
      ['blue', [0, 0, 255]],
    ]) {
      scene.style.setProperty('--hot', hot);
      await scene.whenRendered();
      expectColor(await centreOf(scene), expected);
    }
    // Each search of an element's animations walks all of the page's.
    expect(searches).to.equal(0);
    expect(reads).to.be.within(2000, 12_000);
  });

  it('follows live colours in a list, in every shape that shares a geometry', async () => {
    const fields = { positions: '-1 -1 0, 1 -1 0, 0 1 0', colors: ['var(--ink)', 'var(--ink)', 'currentColor'] };
    customElements.define(
      'live-wedge',
      class extends D3Shape {
        geometry = () => fields;
      },
    );
    const scene = await mount(`${FRONT}<live-wedge unlit position="3 0 0"></live-wedge><live-wedge unlit></live-wedge>`);
    scene.style.cssText += '--ink: lime; color: lime';
    expectColor(await centreOf(scene), [0, 255, 0, 255]);
  });

  it("gives a light's colour to a shape inside it, whatever came before", async () => {
    const scene = await mount(`${FRONT}<d3-light color="red"><d3-box unlit></d3-box></d3-light>`);
    expectColor(await centreOf(scene), [255, 0, 0, 255]);
    scene.lastChild.color = 'blue';
    expectColor(await centreOf(scene), [0, 0, 255, 255]);
  });

  it('follows variables, currentColor and light-dark() by itself', async () => {
    const boxes = ['var(--paint)', 'currentColor', 'light-dark(red, blue)'].map(
      (css, index) => `<d3-box unlit position="${index * 2 - 2} 0 0" color="${css}"></d3-box>`,
    );
    const page = fixture(`<d3-scene style="width:100px;height:100px">${FRONT}${boxes.join('')}</d3-scene>`);
    const scene = page.firstChild;
    const row = async () => pixelsOf(scene).then((pixels) => [30, 50, 70].flatMap((x) => pixels.at(x, 50).slice(0, 3)));
    const redrawn = () => new Promise((resolve) => scene.addEventListener('d3-render', resolve, { once: true }));
    page.style.cssText = '--paint: red; color: red; color-scheme: light dark';
    expectColor(await row(), [255, 0, 0, 255, 0, 0, 255, 0, 0]);
    page.style.setProperty('--paint', 'lime');
    page.style.color = 'lime';
    await redrawn();
    await Promise.all([redrawn(), emulateMedia({ 'prefers-color-scheme': 'dark' })]);
    expectColor(await row(), [0, 255, 0, 0, 255, 0, 0, 0, 255]);
  });
});

describe('images', () => {
  const QUARTERS = [
    ['red', 'lime'],
    ['blue', 'white'],
  ];
  const quartersOf = async (scene) =>
    pixelsOf(scene).then((p) => [p.at(30, 30), p.at(70, 30), p.at(30, 70)].flatMap((rgba) => rgba.slice(0, 3)));
  const RIGHT_WAY_UP = [255, 0, 0, 0, 255, 0, 0, 0, 255];
  const mountBox = () => mount(`${FRONT}<d3-box unlit size="8"></d3-box>`);

  it('takes a URL, an SVG with only a viewBox, an #id, an element and a bitmap', async () => {
    const scene = await mountBox();
    const canvas = Object.assign(canvasOf(QUARTERS), { id: 'quarters' });
    fixture().append(canvas);
    const rects = QUARTERS.flat().map((fill, at) => `<rect x="${at % 2}" y="${at >> 1}" width="1" height="1" fill="${fill}"/>`);
    const svg = `data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">${rects.join('')}</svg>`;
    const img = Object.assign(new Image(), { src: canvas.toDataURL() });
    for (const source of [canvas.toDataURL(), svg, '#quarters', canvas, img, await createImageBitmap(canvas)]) {
      scene.lastChild.map = null;
      await scene.whenRendered();
      scene.lastChild.map = source;
      expectColor(await quartersOf(scene), RIGHT_WAY_UP, 1, String(source).slice(0, 20));
    }
  });

  const USERS = {
    'd3-box map': 'unlit size="8"',
    'd3-billboard src': 'size="8"',
    'd3-terrain src': 'unlit size="8 1 8" rotation="90 0 0"',
    'd3-scene environment': '',
  };

  for (const [use, attributes] of Object.entries(USERS)) {
    it(`keeps the old ${use} until the next arrives, and cancels one that is no longer wanted`, async () => {
      const [tag, name] = use.split(' ');
      const scene = await mount(FRONT + (attributes ? `<${tag} ${attributes}></${tag}>` : '<d3-box size="8"></d3-box>'));
      const element = attributes ? scene.lastChild : scene;
      const image = canvasOf([['red']]).toDataURL();
      const endings = [() => (element[name] = image), () => (element[name] = null), () => element.remove()];
      for (const [at, end] of endings.entries()) {
        element[name] = image;
        const before = await pixelsOf(scene);
        const url = `/unanswered/${tag}-${at}`;
        const openRequests = async () => +(await (await fetch(`${url}?count`)).text());
        element[name] = url;
        const meanwhile = await new Promise((resolve) =>
          scene.addEventListener('d3-render', () => resolve(pixelsOfImage(scene.sceneHost.canvas)), { once: true }),
        );
        expect(countDifferent(meanwhile, before, 0)).to.equal(0);
        await frameUntil(async () => (await openRequests()) === 1);
        end();
        await scene.whenRendered();
        await frameUntil(async () => (await openRequests()) === 0);
      }
    });
  }

  it('does not wait for an image that only another scene still wants', async () => {
    const scenes = [await mountBox(), await mountBox()];
    for (const scene of scenes) scene.lastChild.map = '/unanswered/shared';
    await nextFrame();
    scenes[0].lastChild.map = null;
    expectColor(await centreOf(scenes[0]), [255, 255, 255, 255]);
    expect(scenes.map(({ shadowRoot }) => shadowRoot.querySelector('[name=loading]').hidden)).to.deep.equal([true, false]);
  });

  it('rereads a canvas on refresh()', async () => {
    const scene = await mountBox();
    const canvas = (scene.lastChild.map = canvasOf([['red']], 16));
    await scene.whenRendered();
    canvas.getContext('2d').drawImage(canvasOf(QUARTERS), 0, 0);
    scene.lastChild.refresh();
    expectColor(await quartersOf(scene), RIGHT_WAY_UP);
  });

  it('takes an ImageBitmap', async () => {
    const scene = await mountBox();
    scene.lastChild.map = await createImageBitmap(canvasOf(QUARTERS));
    expectColor(await quartersOf(scene), RIGHT_WAY_UP);
  });

  it('follows a video', async () => {
    const scene = await mountBox();
    const canvas = canvasOf([['red']], 16);
    const video = Object.assign(document.createElement('video'), { muted: true, srcObject: canvas.captureStream() });
    afterTest(video, () => video.srcObject.getTracks()[0].stop());
    fixture().append(video);
    scene.lastChild.map = video;
    await video.play();
    await scene.whenRendered();
    Object.assign(canvas.getContext('2d'), { fillStyle: 'blue' }).fillRect(0, 0, 16, 16);
    await frameUntil(async () => (await centreOf(scene))[2] >= 240);
    expectColor(await centreOf(scene), [0, 0, 255, 255], 8);
  });

  it('has no dark fringe, and averages detail when small', async () => {
    const scene = await mount(`${FRONT}<d3-box unlit size="8"></d3-box>`, { attributes: 'background="white"' });
    scene.lastChild.map = canvasOf([['white', 'transparent']], 1);
    expect((await pixelsOf(scene)).count(([r]) => r < 254)).to.equal(0);
    Object.assign(scene.lastChild, {
      map: canvasOf(
        [
          ['black', 'white'],
          ['white', 'black'],
        ],
        4,
      ),
      mapRepeat: 333,
    });
    const pixels = await pixelsOf(scene);
    for (let x = 20; x < 80; x += 7) expectColor(pixels.at(x, 50), [188, 188, 188], 3);
  });

  it('reports a failed load once, and announces a good one', async () => {
    const errors = collectErrors();
    const scene = await mount(
      `${FRONT}<d3-box unlit color="red" map="data:image/png,no"></d3-box><d3-box map="#nobody" hidden></d3-box>`,
    );
    expectColor(await centreOf(scene), [255, 0, 0, 255]);
    expect(errors.sort().map((message) => message.split(': ')[1])).to.deep.equal(['map="#nobody"', 'map="data:image/png,no"']);
    const loaded = [];
    scene.addEventListener('d3-load', ({ target }) => loaded.push(target));
    scene.lastChild.map = canvasOf(QUARTERS);
    await scene.whenRendered();
    expect(loaded).to.deep.equal([scene.lastChild]);
  });
});

describe('a colour from a variable', () => {
  it('is checked by the browser once, however many shapes take it', () => {
    const { supports } = CSS;
    let checks = 0;
    CSS.supports = (...values) => ++checks && supports(...values);
    afterTest(supports, () => (CSS.supports = supports));
    const boxes = Array.from({ length: 50 }, () => Object.assign(new D3Box(), { color: 'var(--for-many)' }));
    expect([checks, boxes[49].color]).to.deep.equal([1, 'var(--for-many)']);
  });
});
