// Only what the package exports as `/core`.
import { expect } from 'chai';
import * as core from '../../gpu/index.js';
import { afterTest, collectGarbage, nextFrame, spy } from '../support/browser.js';
import { BLUE, CLEAR, GREEN, RED, WHITE } from '../support/colors.js';
import { expectNear } from '../support/near.js';
import { pixelsOfImage } from '../support/pixels.js';

const { packColor, primitives, ROOT } = core;
const packed = (color) => packColor(...color.map((part) => part / 255));

/** Ten units across 100 pixels, with the origin in the middle. */
const LENS = {
  orthographic: true,
  window: { left: -5, right: 5, bottom: -5, top: 5 },
  near: 0,
  far: 100,
  width: 100,
  height: 100,
};
const FRONT = { ...LENS, eye: [0, 0, 50], right: [1, 0, 0], up: [0, 1, 0], forward: [0, 0, -1] };
const BEHIND = { ...LENS, eye: [0, 0, -50], right: [-1, 0, 0], up: [0, 1, 0], forward: [0, 0, 1] };
const ABOVE = { ...LENS, eye: [0, 50, 0], right: [1, 0, 0], up: [0, 0, -1], forward: [0, -1, 0] };

async function setUp(features) {
  const gpu = await core.acquireGpu();
  const store = new core.Store();
  const renderer = new core.Renderer(gpu, store, features);
  afterTest(renderer, () => renderer.destroy());
  const add = (content, position, { color, size, parent = ROOT, ...style } = {}) => {
    const row = store.add(parent);
    store.local.set(position, row * core.AFFINE + 9);
    store.setContent(row, typeof content === 'function' ? content(row) : content);
    store.setLook(row, color ? packed(color) : null, 1, 0);
    store.setStyle(row, { unlit: true, ...style });
    if (size) store.setSize(row, size, false);
    return row;
  };
  /** A viewport on a canvas of its own. */
  const open = (view) => {
    const canvas = new OffscreenCanvas(100, 100);
    const context = canvas.getContext('webgpu');
    context.configure({ device: gpu.device, format: gpu.format, alphaMode: 'premultiplied' });
    const viewport = new core.Viewport(renderer.scene);
    const target = { width: 100, height: 100, createView: () => context.getCurrentTexture().createView() };
    return {
      viewport,
      draw: (more) => renderer.draw(viewport, { view, target, ...more }),
      read: () => pixelsOfImage(canvas),
      render: (more) => renderer.render(viewport, { view, target, ...more }).then(() => pixelsOfImage(canvas)),
    };
  };
  return { store, renderer, add, open };
}

function pictureOf(css) {
  const canvas = new OffscreenCanvas(8, 4);
  Object.assign(canvas.getContext('2d'), { fillStyle: css }).fillRect(0, 0, 8, 4);
  return new core.CanvasPicture(8, 4).draw(canvas);
}

describe('the core with no elements', () => {
  it('draws every kind of content', async () => {
    const { store, add, open } = await setUp();
    const at = (column, row, y = 0) => [column * 2.5 - 3.75, y, row * 2.5 - 3.75];
    add(primitives.box(), at(0, 0), { color: RED });
    add(primitives.box(), at(1, 0), { map: pictureOf('lime') });
    add(core.createLine([-1, 0, 0, 1, 0, 0], { width: '6px' }), at(2, 0), { color: BLUE });
    add(core.createBillboard({ picture: pictureOf('red') }), at(3, 0));
    add(core.createText(' ', '16px sans-serif', { background: packed(GREEN), padding: [4, 4, 4, 4] }), at(0, 1));
    add(primitives.box(), at(1, 1), { color: WHITE, size: [2, 1, 2] });
    add(core.createDecal([-0.5, -0.5, 0.5, -0.5, 0.5, 0.5, -0.5, 0.5], { fill: packed(BLUE) }), at(1, 1));
    add(core.createPoints(new Float32Array(3), Uint32Array.of(packed(RED))), [1.25, 0, -1.25], { pointSize: '8px' });
    add(new core.HeightField([0, 1, 1, 0], 2), at(3, 1), { color: GREEN });
    const copies = add(undefined, at(0, 2));
    store.instancing.set(copies, { positions: Float32Array.of(0, 0, 0, 2.5, 0, 0) });
    add(primitives.box(), [0, 0, 0], { color: BLUE, parent: copies });
    const settings = { speed: 0, sizes: [1.5], colors: Uint32Array.of(packed(RED)) };
    add((row) => core.createEmitter(store, row, settings), at(2, 2));
    // One joint moves a triangle from where it rests, out of view.
    const positions = Float32Array.of(19, 0, 1, 21, 0, 1, 20, 0, -1);
    const influences = [{ joints: new Float32Array(12), weights: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0) }];
    const [rest, body] = [0, 1].map(() => new core.Geometry({ positions }));
    const joint = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, -20, 0, 0);
    add(
      new core.SkinnedGeometry({ topology: 'triangles', origin: [0, 0, 0], positions, influences }, rest, body, joint),
      at(3, 2),
      { color: GREEN },
    );
    add(primitives.box(), at(0, 3), { unlit: false });
    add(core.createLight({ direction: [0, -1, 0], diffuse: [0, 0, 1], specular: [0, 0, 0] }), [0, 0, 0]);

    const above = open(ABOVE);
    await above.render();
    const pixels = await above.render({ time: 0.4, toneMapping: 'none' });
    const rows = [0, 1, 2, 3].map((row) => [0, 1, 2, 3].map((column) => pixels.at(12 + column * 25, 12 + row * 25)));
    expect(rows).to.deep.equal([
      [RED, GREEN, BLUE, RED],
      [GREEN, BLUE, RED, GREEN],
      [BLUE, BLUE, RED, GREEN],
      [BLUE, CLEAR, CLEAR, CLEAR],
    ]);
  });

  it('draws edges, outlines and an environment', async () => {
    const { add, open } = await setUp();
    add(primitives.box(), [0, 0, 0], {
      size: [4, 4, 4],
      unlit: false,
      edges: packed(RED),
      edgeWidth: '4px',
      outline: packed(BLUE),
    });
    const pixels = await open(FRONT).render({ environment: pictureOf('lime'), toneMapping: 'none' });
    expect([pixels.at(50, 50), pixels.at(30, 50), pixels.at(27, 50)]).to.deep.equal([GREEN, RED, BLUE]);
  });

  it('draws one store through two viewports in one frame, each with its own culling, order and labels', async () => {
    const { add, open, renderer } = await setUp();
    for (let index = 0; index < 1000; index++) add(primitives.box(), [(index % 100) - 49.5, -4.5, index / 100], { color: WHITE });
    add(primitives.box(), [-3, 3, 0], { color: RED });
    for (const [z, color] of [
      [1, [255, 0, 0, 128]],
      [-1, [0, 0, 255, 128]],
    ])
      add(primitives.box(), [0, 3, z], { color });
    // The wall hides one anchor from each side.
    add(primitives.box(), [0, 0, 0], { color: WHITE, size: [8, 2, 1] });
    for (const [z, color] of [
      [1, GREEN],
      [-1, BLUE],
    ]) {
      const look = { background: packed(color), padding: [4, 4, 4, 4], declutter: true };
      add(core.createText(' ', '8px sans-serif', look), [0, 0, z]);
    }
    add(core.createText('Aa', '16px sans-serif', { pixels: false, unit: 0.1 }), [3, 3, 0]);
    const near = { ...BEHIND, window: { left: -4, right: 4, bottom: -4, top: 4 }, eye: [0, 0, -50] };
    const views = [open(FRONT), open(BEHIND), open(near)];
    for (const view of views) await view.render();

    let made = 0;
    for (const name of ['createTexture', 'createBuffer', 'createRenderBundleEncoder'])
      spy(GPUDevice.prototype, name, () => made++);
    spy(GPUQueue.prototype, 'writeTexture', () => made++);
    const { bytes } = renderer.resources;
    for (const view of views) expect(view.draw().animating).to.equal(false);
    const [front, behind] = views.map((view) => view.read());
    expect([front.at(20, 20), front.at(50, 50), front.at(2, 95)]).to.deep.equal([RED, GREEN, WHITE]);
    expect([behind.at(80, 20), behind.at(50, 50), behind.at(2, 95)]).to.deep.equal([RED, BLUE, WHITE]);
    expectNear([...front.at(50, 20), ...behind.at(50, 20)], [170, 0, 85, 192, 85, 0, 170, 192], 2);
    expect(made).to.equal(0);
    views[1].viewport.destroy();
    expect(bytes - renderer.resources.bytes).to.be.above(100 * 100 * 32);
  });

  it('keeps the shadow maps of each viewport while they take turns', async () => {
    const { add, open } = await setUp();
    add(primitives.box(), [0, -0.5, 0], { size: [4000, 1, 4000], unlit: false });
    for (const x of [0, 1000]) add(primitives.box(), [x, 2, 0], { size: [2, 0.1, 2] });
    add(core.createLight({ direction: [1, -1, 0], shadow: true }), [0, 0, 0]);
    const views = [0, 1000].map((x) => open({ ...ABOVE, eye: [x, 50, 0] }));
    for (const view of [...views, ...views]) await view.render();
    const passes = [];
    spy(GPUCommandEncoder.prototype, 'beginRenderPass', (_encoder, _pass, { label }) => passes.push(label));
    for (const view of views) {
      const pixels = await view.render();
      expect([pixels.at(70, 50)[0] < 5, pixels.at(30, 50)[0] > 200]).to.deep.equal([true, true]);
    }
    expect(passes).not.to.include('shadow');
  });

  it('lets go of a removed geometry, though nothing is left to draw', async () => {
    const { store, add, open } = await setUp();
    const geometry = new WeakRef(new core.Geometry({ positions: Float32Array.from({ length: 9999 }, (_, at) => at % 7) }));
    const rows = [geometry.deref(), core.createText('a', '8px sans-serif')].map((content) => add(content, [0, 0, 0]));
    const front = open(FRONT);
    await front.render();
    for (const row of rows) store.setContent(row, undefined);
    await front.render();
    await nextFrame();
    await collectGarbage();
    expect(geometry.deref()).to.equal(undefined);
  });

  it('records no bundle on a camera move, and looks up one pipeline for many batches', async () => {
    const { add, open, renderer } = await setUp();
    const positions = Float32Array.from({ length: 3075 * 3 }, (_, at) => (at % 7) / 100);
    for (let index = 0; index < 64; index++) add(new core.Geometry({ positions }), [(index % 8) / 8, (index >> 3) / 8, 0]);
    const front = open(FRONT);
    await front.render();
    let [recorded, asked] = [0, 0];
    spy(GPUDevice.prototype, 'createRenderBundleEncoder', () => recorded++);
    spy(renderer.gpu.pipelines, 'get', () => asked++);
    const { drawCalls } = front.draw({ view: BEHIND });
    expect([drawCalls, recorded, asked]).to.deep.equal([64, 0, 1]);
  });

  for (const samples of [4, 1]) {
    it(`clears the picture before a pass draws under the surfaces, with ${samples} samples a pixel`, async () => {
      const wgsl = `
        @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
          return vec4f(f32(index & 1) * 4 - 1, f32(index >> 1) * -4, 0, 1);
        }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(0, 1, 0, 1); }`;
      class LowerHalf {
        prepare(frame) {
          const use = core.program(frame, { label: 'backdrop', wgsl, depthCompare: null });
          const draw = (pass) => {
            use(pass);
            pass.draw(3);
          };
          if (use) frame.draw(core.ORDER.opaque - 2, draw, null);
        }
      }
      const { add, open } = await setUp([{ passes: [LowerHalf] }]);
      add(primitives.box(), [0, -2, 0], { color: RED, outline: packed(WHITE) });
      const pixels = await open(FRONT).render({ samples, background: packed(BLUE) });
      expect([pixels.at(20, 20), pixels.at(20, 70), pixels.at(50, 70)]).to.deep.equal([BLUE, GREEN, RED]);
    });

    it(`lets passes read the depth and the resolved colour, with ${samples} samples a pixel`, async () => {
      class DepthToGreen {
        prepare(frame) {
          const wgsl = `fn effect(pixel: vec2i) -> vec4f {
            return textureLoad(picture, pixel, 0) + vec4f(0, textureLoad(depth, pixel, 0), 0, 0);
          }`;
          core.addEffect(frame, {
            label: 'depth',
            wgsl,
            bindings: { 'var depth: texture_depth_2d': core.resolveSurfaceDepth(frame) },
          });
        }
      }
      class Flip {
        prepare(frame) {
          core.addEffect(frame, {
            label: 'flip',
            wgsl: 'fn effect(p: vec2i) -> vec4f { return textureLoad(picture, vec2i(99 - p.x, p.y), 0); }',
          });
        }
      }
      const { add, open } = await setUp([{ passes: [DepthToGreen, Flip] }]);
      add(primitives.box(), [-2, 0, 29.5], { color: RED, outline: packed(WHITE) });
      add(primitives.box(), [2, 0, -30.5], { color: BLUE });
      const pixels = await open(FRONT).render({ samples });
      expectNear([...pixels.at(70, 50), ...pixels.at(30, 50)], [255, 0.8 * 255, 0, 255, 0, 0.2 * 255, 255, 255], 1);
      expect([pixels.at(50, 50), pixels.at(76, 50)]).to.deep.equal([CLEAR, WHITE]);
    });
  }
});
