import { expect } from 'chai';
import { ROW } from '../../gpu/common.wgsl.js';
import { Particles } from '../../gpu/particles/particles.js';
import { at, burstAt, emitter, lit, stage } from '../support/particles.js';
import { canvasOf, expectColor, mount, pixelsOf } from '../support/scene.js';

describe('<d3-particles> drawing', () => {
  it('shows its CSS colour, blends stops as a gradient does, and follows variables', async () => {
    const [scene, particles] = await stage(emitter('colors="#4080c0" sizes="4"'));
    particles.burst(1);
    expectColor(at(await pixelsOf(scene), 0, 0), [0x40, 0x80, 0xc0, 255]);
    Object.assign(particles, { colors: null, color: '#4080c0' });
    expectColor(at(await pixelsOf(scene), 0, 0), [0x40, 0x80, 0xc0, 255]);
    Object.assign(particles, { colors: 'var(--hot) transparent', color: null, opacity: 0.5, sizes: '2 6' });
    scene.style.setProperty('--hot', 'red');
    particles.advance(5);
    expectColor(at(await pixelsOf(scene), 0, 0), [64, 0, 0]);
    scene.style.setProperty('--hot', 'lime');
    const pixels = await pixelsOf(scene);
    expectColor(at(pixels, 1.1, 0), [0, 64, 0]);
    expectColor(at(pixels, 2.1, 0), [0, 0, 0]);
  });

  it('draws what is on screen from an emitter that is not', async () => {
    const [scene, drifting, big, moved] = await stage(
      emitter('position="-40 3 0" direction="1 0 0" speed="10"') +
        emitter('position="6 -2 0" sizes="6"') +
        emitter('position="-3 -3 0"'),
    );
    for (const particles of [drifting, big, moved]) particles.burst(1);
    drifting.advance(4);
    moved.position = '500 0 0';
    const pixels = await pixelsOf(scene);
    for (const [x, y] of [
      [0, 3],
      [4.8, -2],
      [-3, -3],
    ])
      expectColor(at(pixels, x, y), [255, 255, 255]);
  });

  it('is hidden by a wall as `occlude` says, fades into it, is cut by `clip`, and is not picked', async () => {
    const [scene, particles] = await stage(
      `<d3-box position="-4.9 0 1" size="10 10 0" color="blue" unlit></d3-box>${emitter('sizes="6"')}`,
    );
    const sidesWith = async (values) => {
      Object.assign(particles, values);
      const pixels = await pixelsOf(scene);
      return [-1, 1].map((x) => at(pixels, x, 0)[0]);
    };
    particles.space = 'local';
    particles.burst(1);
    expect(await sidesWith({})).to.deep.equal([0, 255]);
    expect(await sidesWith({ occlude: 'none' })).to.deep.equal([255, 255]);
    expect(await sidesWith({ occlude: 'anchor', position: '-0.3 0 0' })).to.deep.equal([0, 0]);
    expect(await sidesWith({ position: '0.5 0 0' })).to.deep.equal([255, 255]);
    expectColor(await sidesWith({ occlude: null, position: '0 0 1.5', softness: 2 }), [64, 255]);
    expect(await sidesWith({ clip: '1 0 0 0', softness: 0 })).to.deep.equal([255, 0]);
    expect(scene.pick(60, 50)).to.equal(null);
  });

  it('layers with other translucent things, and adds light', async () => {
    const box = '<d3-box size="9 9 0" color="#0000ff80" unlit></d3-box>';
    const [scene, near, far] = await stage(
      emitter('position="-2 0 1" colors="#ff000080"') + box + emitter('position="2 0 -1" colors="#ff000080"'),
    );
    near.burst(1);
    far.burst(1);
    const pixels = await pixelsOf(scene);
    expectColor(at(pixels, -2, 0), [128, 0, 64]);
    expectColor(at(pixels, 2, 0), [64, 0, 128]);
    near.blend = 'add';
    near.burst(1);
    expectColor(at(await pixelsOf(scene), -2, 0), [255, 0, 128]);
  });

  it('sorts lists of any length far to near, again when the camera turns', async () => {
    const counts = [2, 16, 17, 100, 1025, 5000];
    const [scene, ...emitters] = await stage(counts.map(() => emitter('emitter="box" emitter-size="4" sizes="0.1"')).join(''));
    const { resources, gpu, scene: gpuScene } = scene.frameLoop.renderer;
    const { device } = gpu;
    const buffer = resources.buffer.bind(resources);
    resources.buffer = (label, size, usage) => buffer(label, size, label === 'sprites' ? usage | GPUBufferUsage.COPY_SRC : usage);
    emitters.forEach((particles, index) => particles.burst(counts[index]));
    for (const [position, depthOf] of [
      ['0 0 50', (f32, at) => -f32[at + 2]],
      ['-50 0 0', (f32, at) => f32[at]],
    ]) {
      scene.camera.position = position;
      await scene.whenRendered();
      const { sprites } = gpuScene.shared(Particles).arena;
      const copy = device.createBuffer({ size: sprites.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(sprites, 0, copy, 0, sprites.size);
      device.queue.submit([encoder.finish()]);
      await copy.mapAsync(GPUMapMode.READ);
      const u32 = new Uint32Array(copy.getMappedRange());
      const f32 = new Float32Array(u32.buffer);
      emitters.forEach(({ storeRow }, index) => {
        const base = gpuScene.rows.u32[storeRow * ROW.words + ROW.at.data];
        const indices = [...Array(counts[index]).keys()];
        const expected = indices.toSorted((a, b) => depthOf(f32, (base + b) * 8) - depthOf(f32, (base + a) * 8));
        expect(indices.map((nth) => u32[(base + nth) * 8 + 7])).to.deep.equal(expected);
      });
      copy.destroy();
    }
  });

  it('puts the nearer particle on top, whichever was born first', async () => {
    const [scene, particles] = await stage(emitter('colors="red blue blue" lifetime="2" sizes="3"'));
    burstAt(particles, '0 0 1');
    particles.advance(1);
    burstAt(particles, '0 0 -1');
    expectColor(at(await pixelsOf(scene), 0, 0), [0, 0, 255]);
    scene.camera.position = '0 0 -50';
    expectColor(at(await pixelsOf(scene), 0, 0), [255, 0, 0]);
  });

  it('keeps an image upright and in shape, spins it clockwise, and plays a sheet over a life', async () => {
    const [scene, particles] = await stage(emitter('sizes="4" lifetime="4" spin="90"'));
    particles.src = canvasOf(
      [
        ['red', 'lime', 'white', 'white'],
        ['blue', 'yellow', 'white', 'white'],
      ],
      16,
    );
    particles.burst(1);
    let pixels = await pixelsOf(scene);
    expectColor([...at(pixels, -3, 1), ...at(pixels, -1, -1)], [255, 0, 0, 255, 255, 255, 0, 255]);
    particles.sheet = '2 1';
    particles.advance(1);
    pixels = await pixelsOf(scene);
    expectColor([...at(pixels, 1, 1), ...at(pixels, 1, -1)], [255, 0, 0, 255, 0, 255, 0, 255]);
    particles.advance(1);
    expect((await pixelsOf(scene)).count((color) => color.every((part) => part === 255))).to.equal(1600);
  });

  it('faces as it is told', async () => {
    const [scene, particles] = await stage(emitter('sizes="2" rotation="0 60 0" direction="0 1 0" speed="60"'));
    particles.src = canvasOf([['white']]);
    particles.burst(1);
    for (const [facing, area] of Object.entries({ screen: 400, camera: 400, axis: 400, none: 200, velocity: 1000 })) {
      particles.facing = facing;
      expect(lit(await pixelsOf(scene)), facing).to.be.closeTo(area, 45);
    }
  });

  it('frames each preset, which shows on white and on black', async () => {
    for (const preset of ['fire', 'smoke', 'sparks', 'snow', 'rain']) {
      const scene = await mount(`<d3-particles preset="${preset}" paused seed="1"></d3-particles>`, { width: 160, height: 160 });
      scene.firstChild.advance(6);
      for (const [background, level] of [
        ['white', 255],
        ['black', 0],
      ]) {
        scene.background = background;
        const shown = (await pixelsOf(scene)).count((color) => color.slice(0, 3).some((part) => Math.abs(part - level) > 24));
        expect(shown, `${preset} on ${background}`).to.be.within(250, 12_000);
      }
    }
  });
});
