import { expect } from 'chai';
import fc from 'fast-check';
import { LAYER_BYTES, SORTED_LAYERS } from '../../gpu/translucent/layers.wgsl.js';
import { nextFrame } from '../support/browser.js';
import { sheet } from '../support/models.js';
import { countDifferent, expectColor, FRONT, mount, pixelsOf, pixelsOfImage } from '../support/scene.js';

const BLACK = { attributes: 'background="black"' };
const UNSMOOTHED = { attributes: 'background="black" no-antialias' };
const css = ([r, g, b, a]) => `rgb(${r} ${g} ${b} / ${a / 255})`;

/** Straight RGBA bytes, from near to far, over black. */
const composite = (layers) =>
  layers.reduceRight((under, layer) => under.map((part, at) => part + ((layer[at] - part) * layer[3]) / 255), [0, 0, 0]);

const upright = (color, rest) => `<d3-plane unlit double-sided color="${css(color)}" ${rest}></d3-plane>`;

/** Planes that face `FRONT`, from near to far, as one mesh that lists them in a scrambled order. */
function stack(scene, colors, half = 5) {
  const order = colors.map((_, at) => at).sort((a, b) => Math.sin(a * 99) - Math.sin(b * 99));
  const corners = (at) => [-1, -1, 1, -1, 1, 1, -1, -1, 1, 1, -1, 1].flatMap((v, i) => (i % 2 ? [v * half, -at / 10] : v * half));
  const mesh = scene.querySelector('d3-mesh') ?? scene.appendChild(document.createElement('d3-mesh'));
  return Object.assign(mesh, {
    unlit: true,
    positions: order.flatMap(corners),
    colors: order.flatMap((at) => Array(6).fill(css(colors[at]))),
  });
}

/** Out of sight, it gives a scene the kinds of the first test, and so spares it a shader of its own. */
const EVERY_KIND = `<d3-group position="0 99 0" opacity=".5"><d3-line points="0 0 0, 1 0 0"></d3-line><d3-billboard></d3-billboard>
  <d3-instances positions="0 0 0"><d3-plane></d3-plane><d3-billboard></d3-billboard></d3-instances></d3-group>`;

/** The frame that `whenRendered` ends on, after a change. `pixelsOf` would draw one more. */
async function settledPixelsOf(scene) {
  let pixels;
  scene.addEventListener('d3-render', () => (pixels = pixelsOfImage(scene.sceneHost.canvas)));
  await scene.whenRendered();
  return pixels;
}

const rainbow = (count, alpha) =>
  Array.from({ length: count }, (_, at) => [(at * 97) % 256, (at * 57 + 90) % 256, (at * 151) % 256, alpha]);

describe('translucent order', () => {
  it('equals `pickAll`, composited, among sheets, folded meshes, instances, lines and billboards', async () => {
    const [SIZE, LINE_WIDTH] = [64, 7];
    const scene = await mount('', { ...BLACK, width: SIZE, height: SIZE });
    for (let seed = 1; seed <= 6; seed++) {
      const numbers = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed, numRuns: 500 });
      const random = (low, high) => low + (numbers.pop() / 1000) * (high - low);
      const triple = (reach) => [0, 0, 0].map(() => random(-reach, reach));
      const color = (alpha = random(50, 220)) => [random(0, 256), random(0, 256), random(0, 256), alpha].map(Math.floor);
      const colors = new Map();
      const add = (tag, own, properties, child = '') => {
        const element = Object.assign(document.createElement(tag), { innerHTML: child }, properties);
        if (child) element.colors = own.map(css);
        else element.color = css(own);
        colors.set(scene.appendChild(element), own);
      };
      const flat = () => ({ unlit: true, doubleSided: true, position: triple(1), rotation: triple(180) });
      const projection = seed % 2 ? 'fov="40"' : 'projection="orthographic" height="6"';
      scene.innerHTML = `<d3-camera ${projection} position="${triple(3).with(2, 8).join(' ')}" target="0 0 0"></d3-camera>`;
      for (const alpha of [undefined, undefined, 255]) add('d3-plane', color(alpha), { ...flat(), size: alpha ? 1.5 : 4 });
      // The second is large enough to be drawn by its indices.
      for (const cells of [8, 48]) {
        const { positions, indices } = sheet(cells);
        for (let at = 0; at < positions.length; at += 3) {
          const [turn, radius] = [positions[at] * 9, 1 + positions[at]];
          positions.set([radius * Math.cos(turn), radius * Math.sin(turn), positions[at + 2] * 3], at);
        }
        add('d3-mesh', color(), { ...flat(), positions, indices });
      }
      for (const child of ['<d3-plane unlit double-sided size="2"></d3-plane>', '<d3-billboard size="1"></d3-billboard>']) {
        const lists = { positions: [0, 0, 0].flatMap(() => triple(2)), rotations: [0, 0, 0].flatMap(() => triple(90)) };
        add('d3-instances', [color(), color(255), color()], lists, child);
      }
      for (const alpha of [undefined, undefined, 255])
        add('d3-line', color(alpha), { points: [triple(3), triple(3)], width: `${LINE_WIDTH}px` });
      for (const facing of ['screen', 'axis']) add('d3-billboard', color(), { facing, size: 2, position: triple(1.5) });

      const pixels = await pixelsOf(scene);
      const layersAt = (x, y) =>
        scene.pickAll(x, y).flatMap(({ element, index, point, distance }) => {
          const own = colors.get(element) ?? colors.get(element.parentNode);
          const line = element.localName === 'd3-line';
          const middle = line && scene.camera.project(point);
          if (line && Math.hypot(middle.x - x, middle.y - y) > LINE_WIDTH / 2) return [];
          return { color: own.length === 3 ? own[index] : own, line, distance };
        });
      const keyOf = (layers) => layers.map(({ color }) => color).join();
      const STEPS = [0, 0.125, 0.375, 0.625, 0.875, 1];
      const hasEdge = (x, y, key) => STEPS.some((dx) => STEPS.some((dy) => keyOf(layersAt(x + dx, y + dy)) !== key));
      // A line has the depth of its middle, which says little where it pierces something. And software WebGPU mirrors the depths
      // of an opaque surface's samples, which shows within two pixels of where a sheet crosses its rim.
      const reachOf = ({ line, color }) => (line ? 1 : color[3] === 255 ? 0.2 : 0);
      const isPierced = (layers) =>
        layers.some((a) => layers.some((b) => a !== b && Math.abs(a.distance - b.distance) < reachOf(a)));
      const wrong = [];
      let deep = 0;
      for (let y = 0; y < SIZE; y++) {
        for (let x = 0; x < SIZE; x++) {
          const layers = layersAt(x + 0.5, y + 0.5);
          const [expected, actual] = [composite(layers.map(({ color }) => color)), pixels.at(x, y)];
          if (expected.every((part, at) => Math.abs(part - actual[at]) <= 2)) deep += layers.length > 2;
          else if (!isPierced(layers) && !hasEdge(x, y, keyOf(layers))) wrong.push(`${x} ${y}: ${actual}, not ${expected}`);
        }
      }
      expect(wrong, `seed ${seed}`).to.deep.equal([]);
      expect(deep).to.be.above(400);
    }
  });

  it('is exact for 16 layers, and close for many more, in whatever order they come', async () => {
    const scene = await mount(FRONT, { ...BLACK, width: 8, height: 8 });
    for (const [count, alpha, tolerance] of [
      [8, 128, 1],
      [16, 20, 1],
      [17, 20, 1],
      [40, 20, 3],
      [400, 5, 3],
    ]) {
      const colors = rainbow(count, alpha);
      stack(scene, colors);
      expectColor((await pixelsOf(scene)).at(2, 2), composite(colors), tolerance, `${count} layers`);
    }
  });

  it('antialiases the line where sheets cross, and an opaque edge between layers', async () => {
    const [red, blue, white] = [[255, 0, 0, 204], [0, 0, 255, 204], [255, 255, 255, 255]]; // prettier-ignore
    const scene = await mount(
      `${FRONT}<d3-group position=".05 0 0">${upright(red, 'size="20" rotation="90 30 0"')}${upright(blue, 'size="20" rotation="90 -30 0"')}</d3-group>
      ${upright(white, 'size="10 2" rotation="90 0 0" position="0 3.05 0"')}`,
      BLACK,
    );
    const pixels = await pixelsOf(scene);
    const mean = (a, b) => composite(a).map((part, at) => (part + composite(b)[at]) / 2);
    expectColor(pixels.at(50, 80), mean([red, blue], [blue, red]));
    expectColor(pixels.at(20, 29), mean([red, blue], [red, white]));
  });

  it('blends what lies in one plane in document order, from every side', async () => {
    const colors = rainbow(4, 150);
    const scene = await mount(
      `<d3-camera target="0 0 0"></d3-camera>${upright(colors[3], 'size="9" position="1 0 1" rotation="0 20 0"')}
      <d3-instances positions="1 0 0, -1 0 .5" colors="${css(colors[2])}, ${css(colors[1])}"><d3-plane unlit double-sided size="6"></d3-plane></d3-instances>
      ${upright(colors[0], 'size="7" position="0 0 -1"')}${EVERY_KIND}`,
      BLACK,
    );
    for (const position of ['0 9 .1', '5 3 5', '-5 3 -5', '7 -2 0', '0 20 -30']) {
      scene.camera.position = position;
      const pixels = await pixelsOf(scene);
      for (const x of [48, 49, 50, 51]) expectColor(pixels.at(x, 50), composite(colors), 1, position);
    }
  });

  it('blends faces that are flush with each other, or with an opaque one, as `pickAll` lists them', async () => {
    const [lower, upper] = rainbow(2, 150);
    const ground = [200, 200, 40, 255];
    const scene = await mount(
      `<d3-camera target="0 0 0" fov="4"></d3-camera><d3-group rotation="17 0 29">
        ${upright(lower, 'size="21.3" rotation="0 20 0" position=".3 0 .1"')}<d3-mesh unlit color="${css(upper)}"></d3-mesh>
        <d3-box unlit color="${css(ground)}" size="23.7 .3 19.1" position=".7 -.15 0" rotation="0 50 0"></d3-box>
      </d3-group>`,
      { ...BLACK, width: 16, height: 16 },
    );
    const group = scene.querySelector('d3-group');
    const [plane, mesh, box] = group.children;
    // Its corners are stored as floats, in a space that is turned against the plane.
    mesh.rotation = '0 0 40';
    mesh.positions = [[-19, 0, 13], [57, 0, 11], [4.3, 0, -23]].flatMap((corner) => mesh.toLocal(group.toWorld(corner))); // prettier-ignore
    const colors = new Map([[plane, lower], [mesh, upper], [box, ground]]); // prettier-ignore
    const wrong = [];
    // With the mesh, the frame has lists.
    for (const order of [
      [mesh, plane, box],
      [plane, mesh, box],
      [plane, box],
    ]) {
      // prettier-ignore
      group.replaceChildren(...order.slice(0, -1).reverse(), box);
      for (const projection of ['perspective', 'orthographic']) {
        for (const eye of [
          [0, 0.5, 0],
          [0, 3, 0],
          [0, 40, 0],
          [9, 5, 2],
          [-20, 8, 20],
        ]) {
          // prettier-ignore
          Object.assign(scene.camera, { projection, height: projection === 'orthographic' ? 1 : null, position: group.toWorld(eye) });
          const expected = composite(order.map((element) => colors.get(element)));
          const pixels = await pixelsOf(scene);
          const misdrawn = pixels.count((pixel) => expected.some((part, at) => Math.abs(part - pixel[at]) > 1));
          const mispicked = [1, 5, 9, 13].filter((at) => {
            const hits = scene.pickAll(at, at);
            return scene.pick(at, at).element !== order[0] || order.some((element, nth) => hits[nth].element !== element);
          }).length;
          if (misdrawn || mispicked)
            wrong.push(
              `${projection} from ${eye}, ${order.map((element) => element.localName)}: ${misdrawn} pixels, ${mispicked} picks`,
            );
        }
      }
    }
    expect(wrong).to.deep.equal([]);
  });

  it('leaves no specks where slivers that are seen edge-on have been cut away', async () => {
    const scene = await mount(`${FRONT}<d3-mesh unlit double-sided color="white" opacity=".9" clip="0 0 1 0"></d3-mesh>`, BLACK);
    // Each is a sixteenth of a pixel wide, and lies on a column of samples.
    const sliver = (x) => [x - 0.0005, -4, 1, x - 0.0005, 4, 1, x + 0.0065, 0, 9];
    const slivers = Array.from({ length: 80 }, (_, at) => sliver(at / 10 - 4 + (((at % 4) + 0.5) / 4) * 0.1));
    const mesh = Object.assign(scene.lastChild, { positions: slivers.flat() });
    const isLit = ([red]) => red > 0;
    expect((await pixelsOf(scene)).count(isLit)).to.equal(0);
    mesh.clip = '0 0 1 10';
    expect((await pixelsOf(scene)).count(isLit)).to.be.above(1000);
  });

  it('blends a stroke once, and keeps it and a label whole on the glass that they lie on', async () => {
    const [glass, ink, pin] = rainbow(3, 128);
    const scene = await mount(
      `<d3-camera position="0 5 9" target="0 0 0"></d3-camera><d3-billboard size="20px" color="${css(pin)}" position="0 0 -4"></d3-billboard>
      ${upright(glass, 'size="60"')}<d3-line color="${css(ink)}" width="12px" points="-9 0 0, 0 0 0, .1 0 0, 9 0 0, 0 0 .1"></d3-line>${EVERY_KIND}`,
      BLACK,
    );
    const pixels = await pixelsOf(scene);
    const anchor = scene.camera.project([0, 0, -4]);
    for (const step of [-4, 0, 4]) {
      for (const x of [20, 50, 80]) expectColor(pixels.at(x, 50 + step), composite([ink, glass]));
      expectColor(pixels.at(50, anchor.y + step), composite([pin, glass]));
    }
  });

  it('shows only the front of a large mesh, mirrored or not, and in motion as at rest', async () => {
    const [color] = rainbow(1, 128);
    const scene = await mount(`<d3-camera target="0 0 0"></d3-camera><d3-mesh unlit color="${css(color)}"></d3-mesh>`, BLACK);
    const mesh = Object.assign(scene.lastChild, sheet(48));
    for (const scale of ['1 1 1', '-1 1 1']) {
      mesh.scale = scale;
      await scene.whenRendered();
      for (const height of [2, -2]) {
        const moving = await new Promise((resolve) => {
          scene.addEventListener('d3-render', () => resolve(pixelsOfImage(scene.sceneHost.canvas)), { once: true });
          scene.camera.position = [0, height, 0.1];
        });
        expectColor(moving.at(50, 50), composite(height > 0 ? [color] : []));
        expect(countDifferent(moving, await pixelsOf(scene), 0)).to.equal(0);
      }
    }
  });

  it('takes no memory for lists where the order of whole things is exact, and gives it back', async () => {
    const scene = await mount(
      `${FRONT}<d3-box opacity=".5" position="-3 0 0"></d3-box><d3-sphere opacity=".5" position="3 0 0"></d3-sphere>
      <d3-box opacity=".5" position="3 0 -3"></d3-box>`,
      BLACK,
    );
    const { resources } = scene.frameLoop.renderer;
    const [before, sorted] = [resources.bytes, await pixelsOf(scene)];
    scene.querySelector('d3-box').position = '3 0 0';
    await scene.whenRendered();
    expect(resources.bytes - before).to.be.within(100 * 100 * 24, 100 * 100 * 32 * 24);
    scene.querySelector('d3-box').position = '-3 0 0';
    scene.insertAdjacentHTML('beforeend', '<d3-box opacity=".001" position="3 0 0"></d3-box>');
    expect(countDifferent(await pixelsOf(scene), sorted), 'both ways look alike').to.equal(0);
    for (const shape of scene.querySelectorAll('[opacity]')) shape.opacity = 0;
    await scene.whenRendered();
    expect(resources.bytes - before).to.be.below(10_000);
  });

  it('needs no lists for labels and lines that are beside glass, until their pixels reach it', async () => {
    const [glass, ink] = rainbow(2, 128);
    const scene = await mount(
      `<d3-camera position="0 0 50" target="0 0 0" fov="11.42"></d3-camera><d3-box unlit color="${css(glass)}" size="2 2 6"></d3-box>
      <d3-billboard color="${css(ink)}" size="10px" position="3 0 1"></d3-billboard>
      <d3-line color="${css(ink)}" width="2px" points="-3 -2 1, -3 2 1"></d3-line>${EVERY_KIND}`,
      BLACK,
    );
    const { resources } = scene.frameLoop.renderer;
    expect(resources.bytes).to.be.below(100 * 100 * SORTED_LAYERS * LAYER_BYTES);
    const [label, line] = [scene.querySelector('d3-billboard'), scene.querySelector('d3-line')];
    label.size = '60px';
    expectColor((await pixelsOf(scene)).at(55, 50), composite([glass, ink]));
    [label.size, line.width] = ['10px', '60px'];
    expectColor((await pixelsOf(scene)).at(45, 50), composite([glass, ink]));
  });

  it('draws more fragments than fit in bands, on the canvas and in `toBlob`, and then rests', async () => {
    const scene = await mount(FRONT, { ...UNSMOOTHED, width: 512, height: 512 });
    const before = scene.frameLoop.renderer.resources.bytes;
    const colors = rainbow(17, 60);
    stack(scene, colors);
    const expected = composite(colors);
    const isWrong = (pixel) => expected.some((part, at) => Math.abs(part - pixel[at]) > 1);
    expect((await settledPixelsOf(scene)).count(isWrong)).to.equal(0);
    expect(scene.frameLoop.renderer.resources.bytes - before).to.be.within(96 * 2 ** 20, 98 * 2 ** 20);
    const { frames } = scene.stats;
    for (let wait = 0; wait < 5; wait++) await nextFrame();
    expect(scene.stats.frames).to.equal(frames);
    expect(pixelsOfImage(await createImageBitmap(await scene.toBlob())).count(isWrong)).to.equal(0);
  });

  it('draws a very deep picture in two passes, the same as with room for every fragment', async () => {
    const [large, small] = [
      await mount(FRONT, { ...UNSMOOTHED, width: 310, height: 310 }),
      await mount(FRONT, { ...UNSMOOTHED, width: 8, height: 8 }),
    ];
    for (const scene of [large, small]) stack(scene, rainbow(60, 12));
    const [pixels, expected] = [await settledPixelsOf(large), (await pixelsOf(small)).at(2, 2)];
    expect(pixels.count((pixel) => expected.some((part, at) => Math.abs(part - pixel[at]) > 1))).to.equal(0);
    expect(large.stats.drawCalls).to.equal(2);
  });
});
