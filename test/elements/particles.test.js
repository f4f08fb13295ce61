import { expect } from 'chai';
import { nextFrame, spy } from '../support/browser.js';
import { at, burstAt, centreOf, emitter, kind, lit, stage } from '../support/particles.js';
import { bytesUploadedBy, collectErrors, countDifferent, expectColor, expectNear, FRONT, pixelsOf } from '../support/scene.js';

/** Draws one frame at a time that the test chooses. */
function renderAt(scene, seconds) {
  const { renderer, viewport } = scene.frameLoop;
  const { device, format } = renderer.gpu;
  const target = device.createTexture({ size: [100, 100], format, usage: GPUTextureUsage.RENDER_ATTACHMENT });
  renderer.draw(viewport, { ...scene.frameLoop.request(seconds * 1000), view: scene.sceneHost.view(), target });
  target.destroy();
}

describe('<d3-particles>', () => {
  // First, so that the simulation has yet to load.
  it('carries out calls made before it has loaded or is in a scene, each with the values of its time', async () => {
    const [scene] = await stage('');
    const particles = Object.assign(document.createElement('d3-particles'), {
      paused: true,
      rate: 0,
      spread: 0,
      sizes: 1,
      lifetime: 9,
      color: 'red',
    });
    particles.burst(1);
    scene.append(particles);
    particles.advance(2);
    particles.gravity = '2 0 0';
    particles.advance(1);
    expectNear(centreOf(await pixelsOf(scene)), [1, 3], 0.02);
  });

  it('asks for no frames while out of view, and has run on when it is seen again', async () => {
    const [scene, fire] = await stage('<d3-particles position="90 0 0" rate="10" lifetime="2" speed="1"></d3-particles>');
    for (let frame = 0; frame < 3; frame++) await nextFrame();
    const { frames } = scene.stats;
    for (let frame = 0; frame < 5; frame++) await nextFrame();
    expect(scene.stats.frames).to.equal(frames);
    scene.camera.move(90, 0, 0);
    renderAt(scene, performance.now() / 1000 + 5);
    expect(scene.sceneHost.store.content[fire.storeRow].timeline.live).to.be.closeTo(20, 1);
    for (let frame = 0; frame < 5; frame++) await nextFrame();
    expect(scene.stats.frames).to.be.above(frames + 2);
  });

  describe('motion', () => {
    it('strays by about its turbulence, alike in one step or many', async () => {
      const after = async (turbulence, steps) => {
        const [scene, particles] = await stage(emitter(`turbulence="${turbulence}"`));
        particles.burst(1);
        for (let step = 0; step < steps; step++) particles.advance(3 / steps);
        return centreOf(await pixelsOf(scene));
      };
      expectNear(await after(0, 1), [0, 0], 0.02);
      const strayed = await after(1, 1);
      expect(Math.hypot(...strayed)).to.be.within(0.1, 3);
      expectNear(await after(1, 6), strayed, 0.02);
    });

    for (const drag of [0, 0.01, 1.5]) {
      it(`matches the closed form with a drag of ${drag}, in one step or many`, async () => {
        const coast = drag ? (1 - Math.exp(-drag * 1.5)) / drag : 1.5;
        const drop = drag ? (1.5 - coast) / drag : 1.5 ** 2 / 2;
        for (const steps of [1, 12]) {
          const [scene, particles] = await stage(
            emitter(`direction="3 4 0" speed="5" gravity="-1 -3 0" drag="${drag}" position="-3 -2 0"`),
          );
          particles.burst(1);
          for (let step = 0; step < steps; step++) {
            particles.advance(1.5 / steps);
            renderAt(scene, 0);
          }
          expectNear(centreOf(await pixelsOf(scene)), [-3 + 3 * coast - drop, -2 + 4 * coast - 3 * drop], 0.02);
        }
      });
    }

    it('is the same at any frame rate, and skips the time in which no frame came', async () => {
      const swirl = `<script type="text/wgsl">fn update(p: ptr<function, Particle>, dt: f32) {
          p.velocity += (randomDirection() * 9 - p.position) * dt; }</script>`;
      for (const inside of ['', swirl]) {
        const pictureAfter = async (times, seconds = 0) => {
          const [scene, particles] = await stage(
            `<d3-particles preset="smoke" paused seed="3" position="0 -2 0">${inside}</d3-particles>`,
          );
          particles.advance(seconds);
          particles.paused = false;
          for (const time of times) renderAt(scene, time);
          particles.paused = true;
          return pixelsOf(scene);
        };
        const frames = (fps, from = 0) => Array.from({ length: fps + 1 }, (_, frame) => from + frame / fps);
        const advanced = await pictureAfter([], 1);
        expect(lit(advanced)).to.be.above(50);
        for (const fps of [4, 25]) expect(countDifferent(await pictureAfter(frames(fps)), advanced, 3), `${fps} fps`).to.equal(0);
        expect(countDifferent(await pictureAfter([0, ...frames(4, 600)]), await pictureAfter([], 1 + 1 / 30), 3)).to.equal(0);
      }
    });

    it('gives one picture for a seed, and others without', async () => {
      const pictureOf = async (seed) => {
        const [scene, particles] = await stage(`<d3-particles preset="fire" scale="3" paused ${seed}></d3-particles>`);
        particles.advance(1e5);
        return pixelsOf(scene);
      };
      const first = await pictureOf('seed="1"');
      expect(countDifferent(first, await pictureOf('seed="1"'), 0)).to.equal(0);
      expect(countDifferent(first, await pictureOf('seed="2"'))).to.be.above(100);
      expect(countDifferent(await pictureOf(''), await pictureOf(''))).to.be.above(100);
    });

    it('leaves particles behind in world space, and carries them in local space', async () => {
      for (const [space, expected] of [
        ['world', [0, 2]],
        ['local', [-3, 0]],
      ]) {
        const [scene, particles] = await stage(emitter(`space="${space}" speed="2"`));
        particles.burst(1);
        particles.advance(1);
        await scene.whenRendered();
        Object.assign(particles, { position: '1 0 0', rotation: '0 0 90', scale: 2 });
        expectNear(centreOf(await pixelsOf(scene)), expected, 0.02);
      }
    });

    it('spreads births along the way that it moved between frames', async () => {
      const [scene, particles] = await stage(emitter('rate="16" position="-4 0 0"'));
      particles.paused = false;
      renderAt(scene, 0);
      particles.position = '4 0 0';
      renderAt(scene, 0.25);
      particles.paused = true;
      const pixels = await pixelsOf(scene);
      expect([-4, -3, -2, -1, 0, 1, 2, 3, 4].map((x) => at(pixels, x, 0)[0])).to.deep.equal([255, 0, 255, 0, 255, 0, 255, 0, 0]);
    });

    it('fills each shape of emitter, and its cone', async () => {
      const areas = { 'emitter="box"': 48, 'emitter="sphere"': 12 * Math.PI, 'emitter="disc" rotation="90 0 0"': 4 * Math.PI };
      areas['speed="0..4" spread="45" rotation="0 0 30"'] = 4 * Math.PI;
      for (const [own, area] of Object.entries(areas)) {
        const [scene, particles] = await stage(emitter(`${own} emitter-size="8 6 2" sizes="0.15" blend="add"`));
        particles.burst(20_000);
        particles.advance(1);
        expect((await pixelsOf(scene)).count(([r]) => r > 127) / 100, own).to.be.closeTo(area, area * 0.13);
      }
    });

    it('looks the same 10,000,000 away', async () => {
      const pictureAt = async (x) => {
        const [scene, particles] = await stage(
          `<d3-group position="${x} 0 ${x}">${FRONT}<d3-particles preset="smoke" paused seed="1"></d3-particles></d3-group>`,
        );
        particles.advance(3);
        return pixelsOf(scene);
      };
      expect(countDifferent(await pictureAt(0), await pictureAt(10_000_003.3))).to.equal(0);
    });
  });

  describe('kinds', () => {
    it('runs `spawn` and `update`, from a script that may change or from the property', async () => {
      const [scene, particles] = await stage(
        kind(`
        fn spawn(p: ptr<function, Particle>) { p.data.x = f32(p.id) * 2 - 2; p.color = vec4f(1, f32(p.id) / 2, 0, 1); }
        fn update(p: ptr<function, Particle>, dt: f32) { p.velocity = vec3f(p.data.x, 1, 0); }`),
      );
      particles.burst(3);
      particles.advance(1);
      await scene.whenRendered();
      particles.advance(1);
      const pixels = await pixelsOf(scene);
      for (const id of [0, 1, 2]) expectColor(at(pixels, id * 4 - 4, 2), [255, id * 127.5, 0]);
      particles.firstChild.textContent = 'fn spawn(p: ptr<function, Particle>) { p.position.x = 3; } // fn update(';
      expectNear(centreOf(await pixelsOf(scene)), [3, 0], 0.02);
      particles.wgsl =
        'fn random() -> f32 { return -2; } const PI = 3; fn spawn(p: ptr<function, Particle>) { p.position.y = random(); }';
      expectNear(centreOf(await pixelsOf(scene)), [0, -2], 0.02);
      // What changes inside another node is no business of the emitter's.
      particles.appendChild(document.createElement('d3-camera')).append('text');
      expectNear(centreOf(await pixelsOf(scene)), [0, -2], 0.02);
    });

    it("reports a mistake once, by the author's line, and the rest draws on", async () => {
      const errors = collectErrors();
      const [scene, particles, other] = await stage(
        kind('\nfn spawn(p: ptr<function, Particle>) {\n  p.size = nonsense;\n}') + emitter('position="3 0 0"'),
      );
      particles.burst(1);
      other.burst(1);
      expectNear(centreOf(await pixelsOf(scene)), [3, 0], 0.02);
      for (const source of [
        'fn spawn(p: ptr<function, Particle>) { p.position.x = -3; }',
        '\n\n\nfn update(p: f32) {}',
        'fn spwan() {}',
        'fn spawn() {',
      ]) {
        particles.wgsl = source;
        expectNear(centreOf(await pixelsOf(scene)), [0, 0], 0.02);
      }
      const expected = [/line 3: .*nonsense/, /line 4: expected fn update/, /expected fn spawn/, /line 1: expected '}'/];
      expect(errors).to.have.length(expected.length);
      expected.forEach((pattern, index) => expect(errors[index]).to.match(pattern));
    });
  });

  describe('costs and limits', () => {
    it('lets the scene go idle when paused, hidden or run out', async () => {
      const [scene, particles] = await stage(emitter('rate="10" lifetime="1000"'));
      const keepsDrawing = async (values) => {
        Object.assign(particles, values);
        await scene.whenRendered();
        const { frames } = scene.stats;
        for (let frame = 0; frame < 3; frame++) await nextFrame();
        return scene.stats.frames > frames;
      };
      expect(await keepsDrawing({})).to.equal(false);
      expect(await keepsDrawing({ paused: false })).to.equal(true);
      expect(await keepsDrawing({ hidden: true })).to.equal(false);
      expect(await keepsDrawing({ hidden: false, rate: 0 })).to.equal(true);
      particles.advance(1000);
      expect(await keepsDrawing({})).to.equal(false);
    });

    it('takes a few dispatches and one draw for 200 emitters, and sends as much for any count', async () => {
      const presets = ['fire', 'smoke', 'sparks'];
      const [scene, ...emitters] = await stage(
        Array.from(
          { length: 200 },
          (_, index) => `<d3-particles preset="${presets[index % 3]}" scale="0.1" paused></d3-particles>`,
        ).join(''),
      );
      let dispatches = 0;
      spy(GPUComputePassEncoder.prototype, 'dispatchWorkgroups', () => dispatches++);
      for (const particles of emitters) particles.advance(0.5);
      await scene.whenRendered();
      expect([dispatches, scene.stats.drawCalls]).to.deep.equal([6, 1]);
      const bytes = [];
      for (const rate of [100, 10_000]) {
        const [own, particles] = await stage(emitter(`rate="${rate}" lifetime="2" sizes="0"`));
        particles.advance(3);
        bytes.push(await bytesUploadedBy(own, () => particles.advance(0.1)));
      }
      expect(bytes[1]).to.equal(bytes[0]).and.to.be.below(1000);
    });

    it('keeps its particles while its own room and its neighbours change, and frees it all', async () => {
      const [scene, first, particles] = await stage(
        emitter('sizes="0"') + emitter('rate="10" lifetime="1" speed="4" sizes="0.3"'),
      );
      for (let step = 0; step < 3; step++) {
        particles.advance(0.55);
        await scene.whenRendered();
      }
      const before = await pixelsOf(scene);
      const { gpuBytes } = scene.stats;
      first.burst(20_000);
      expect(countDifferent(before, await pixelsOf(scene), 0)).to.equal(0);
      burstAt(particles, '100 0 0', 50);
      expect(countDifferent(before, await pixelsOf(scene))).to.equal(0);
      const grown = scene.stats.gpuBytes;
      first.remove();
      expect(countDifferent(before, await pixelsOf(scene))).to.equal(0);
      particles.remove();
      expect(lit(await pixelsOf(scene))).to.equal(0);
      // What stays is the translucent pass's shared index buffer.
      expect(scene.stats.gpuBytes - gpuBytes).to.be.below((grown - gpuBytes) / 5);
    });

    it('keeps to `max-count`', async () => {
      const [scene, particles] = await stage(emitter('max-count="5" rate="1000" colors="#0a0a0a" blend="add"'));
      for (const act of [() => particles.advance(3), () => particles.burst(1e9), () => particles.advance(25)]) {
        act();
        expectColor(at(await pixelsOf(scene), 0, 0), [50, 50, 50]);
      }
    });

    it('refuses what is past a limit, naming it', async () => {
      const errors = collectErrors();
      const past = ['max-count="1000001" blend="add"', 'max-count="262145"', 'rate="100000"'];
      const within = ['max-count="262144"', 'max-count="1000000" blend="add"'];
      const [scene, particles] = await stage(['', ...past, ...within].map((own) => emitter(own)).join(''));
      particles.burst(300_000);
      particles.advance(NaN);
      particles.burst(1);
      expectColor(at(await pixelsOf(scene), 0, 0), [255, 255, 255]);
      const expected = [
        /max-count.*limit is 1,000,000/,
        /max-count.*262,144 sorted/,
        /rate times lifetime.*262,144/,
        /burst.*262,144/,
        /advance\(NaN\)/,
      ];
      expect(errors).to.have.length(expected.length);
      expected.forEach((pattern, index) => expect(errors[index]).to.match(pattern));
    });

    it("shares out a scene's room to the last particle, and says so once when there is no more", async () => {
      const errors = collectErrors();
      const [scene, first, second, third] = await stage(
        ['1000', '0', '0'].map((rate) => emitter(`rate="${rate}" lifetime="1" blend="add"`)).join(''),
      );
      // Each keeps one place more than its rate fills.
      for (const [particles, rate] of [
        [first, 700_000],
        [second, 899_997],
        [third, 0],
      ]) {
        particles.rate = rate;
        await scene.whenRendered();
      }
      expect(errors).to.deep.equal([]);
      third.rate = 1;
      await scene.whenRendered();
      third.position = '1 0 0';
      await scene.whenRendered();
      expect(errors).to.have.length(1);
      expect(errors[0]).to.contain('1,600,000');
    });

    it('shares one shader with every other translucent kind', async () => {
      const [scene, particles] = await stage(`<d3-group clip="0 1 0 4"><d3-box position="-3 0 0" opacity="0.5"></d3-box>
        <d3-line points="-4 3 0, 4 3 0" color="#f008"></d3-line><d3-text position="3 0 0">A</d3-text>
        <d3-billboard position="0 -3 0" opacity="0.5"></d3-billboard>${emitter('colors="#ffffff80"')}</d3-group>`);
      particles.burst(2);
      expectColor(at(await pixelsOf(scene), 0, 0), [192, 192, 192]);
    });

    it('comes back after the device is lost', async () => {
      const [scene, particles] = await stage(
        kind('fn spawn(p: ptr<function, Particle>) { p.velocity = randomDirection(); }', 'rate="20"'),
      );
      particles.advance(3);
      const before = await pixelsOf(scene);
      const { device, events } = scene.frameLoop.renderer.gpu;
      const lost = new Promise((resolve) => events.addEventListener('lost', resolve));
      device.destroy();
      await lost;
      expect(lit(before)).to.be.above(500);
      expect(countDifferent(before, await pixelsOf(scene))).to.equal(0);
    });
  });
});
