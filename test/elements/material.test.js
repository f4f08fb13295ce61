import { expect } from 'chai';
import { withPrefix } from '../../gpu/custom/source.js';
import { nextFrame } from '../support/browser.js';
import { BLUE, CLEAR, GREEN, RED, WHITE } from '../support/colors.js';
import { Gltf, SQUARE } from '../support/models.js';
import { collectErrors, countDifferent, expectColor, FRONT, mount, pixelsAt, pixelsOf } from '../support/scene.js';

const wgsl = (body, more = '') => `${more}fn surface(s: Surface) -> Surface { var out = s; ${body}; return out; }`;
const material = (id, body, attributes = '', more = '') =>
  `<d3-material id="${id}" ${attributes}><script type="text/wgsl">${wgsl(body, more)}</script></d3-material>`;
const FROM_PARAMS = 'out.color = vec4f(s.params[0], s.params[1], s.params[15], 1)';
const BOX = '<d3-box size="8" unlit material="#m"></d3-box>';
const srgb = (linear) => (1.055 * linear ** (1 / 2.4) - 0.055) * 255;

describe('<d3-material>', () => {
  it('is inherited, shares a draw with other materials, and takes new params without compiling', async () => {
    const boxes = ['', 'material="other"', 'material="none"'].map(
      (own, at) => `<d3-box size="2" position="${at * 3 - 3} 0 0" ${own}></d3-box>`,
    );
    const scene = await mount(`${FRONT}<d3-group unlit material="#m">${boxes.join('')}</d3-group>
      ${material('m', FROM_PARAMS, 'params="1"')}${material('other', FROM_PARAMS, 'params="0 1"')}`);
    const pixels = await pixelsOf(scene);
    [RED, GREEN, WHITE].forEach((color, at) => expectColor(pixels.at(20 + at * 30, 50), color));
    expect(scene.stats.drawCalls).to.equal(2);
    const { wgsl: before } = scene.frameLoop.renderer.scene.materials.custom;
    scene.querySelector('#m').params = [...Array(15).fill(0), 1];
    expectColor((await pixelsOf(scene)).at(20, 50), BLUE);
    expect(scene.frameLoop.renderer.scene.materials.custom.wgsl).to.equal(before);
    const { frames } = scene.stats;
    for (let count = 0; count < 3; count++) await nextFrame();
    expect(scene.stats.frames).to.equal(frames);
  });

  it('adds nothing to the shader for a text that is there already', async () => {
    const scene = await mount(`${FRONT}<d3-box unlit material="m"></d3-box>${material('m', FROM_PARAMS, 'params="1"')}`);
    const { custom } = scene.frameLoop.renderer.scene.materials;
    const before = custom.wgsl;
    scene.insertAdjacentHTML(
      'beforeend',
      `<d3-box unlit position="3 0 0" material="n"></d3-box>${material('n', FROM_PARAMS, 'params="0 1"')}`,
    );
    const pixels = await pixelsOf(scene);
    expect([pixels.at(50, 50), pixels.at(80, 50), custom.wgsl]).to.deep.equal([RED, GREEN, before]);
    scene.querySelector('d3-box').remove();
    expectColor((await pixelsOf(scene)).at(80, 50), GREEN);
  });

  it('shades skinned and cut shapes, whose caps keep their own colour', async () => {
    const gltf = new Gltf();
    const attributes = {
      JOINTS_0: gltf.accessor(new Uint8Array(16), 4),
      WEIGHTS_0: gltf.accessor(
        Float32Array.from({ length: 16 }, (_, at) => +!(at % 4)),
        4,
      ),
    };
    const joint = gltf.node({ translation: [-3, 0, 0] });
    gltf.node({ mesh: gltf.mesh(SQUARE, { attributes }), skin: gltf.add('skins', { joints: [joint] }) });
    const scene =
      await mount(`${FRONT}${material('m', FROM_PARAMS, 'params="1"')}<d3-group unlit material="m"><d3-model></d3-model>
      <d3-box size="2" clip="1 0 0 0"></d3-box><d3-box size="2" position="3 0 0" color="blue" clip="0 0 1 0"></d3-box></d3-group>`);
    scene.querySelector('d3-model').src = gltf.file();
    const pixels = await pixelsOf(scene);
    expect([20, 45, 55].map((x) => pixels.at(x, 50))).to.deep.equal([RED, RED, CLEAR]);
    expect(pixels.at(80, 50).map(Boolean)).to.deep.equal([false, false, true, true]);
  });

  it('reads position, local, uv, value and time', async () => {
    const mesh = 'positions="10 0 0, 14 0 0, 14 4 0, 10 4 0" indices="0 1 2, 0 2 3" uvs="0 1, 1 1, 1 0, 0 0"';
    const scene = await mount(`${FRONT}<d3-material id="m"></d3-material>
      <d3-mesh ${mesh} values="1000 1004 1004 1000" position="-9 0 0" unlit material="m"></d3-mesh>
      <d3-box position="-3 0 0" value="1002.5" unlit material="m"></d3-box>
      <d3-instances positions="-3 -3 0, 3 -3 0" values="1001 1003"><d3-box unlit material="m"></d3-box></d3-instances>`);
    const subject = scene.querySelector('d3-material');
    subject.wgsl = wgsl('out.color = vec4f(s.position.x / 10, s.local.x / 20, s.uv.y, 1)');
    expectColor((await pixelsOf(scene)).at(79, 39), [0.295, 11.95 / 20, 1 - 1.05 / 4].map(srgb));
    subject.wgsl = wgsl('out.color = vec4f((s.value - 1000) / 4, s.time / 10, 0, 1)');
    const pixels = await pixelsAt(scene, 2);
    const values = { '79 39': 1.95, '20 50': 2.5, '20 80': 1, '80 80': 3 };
    for (const [at, value] of Object.entries(values))
      expectColor(pixels.at(...at.split(' ').map(Number)), [value / 4, 0.2].map(srgb));
    const { frames } = scene.stats;
    while (scene.stats.frames < frames + 2) await nextFrame();
  });

  it('is lit and shadowed as the same attributes are', async () => {
    const markup = (
      attributes,
    ) => `<d3-camera position="3 4 5"></d3-camera><d3-light type="directional" direction="-1 -2 0" shadow></d3-light>
      <d3-group ${attributes}><d3-box size="5 0.1 5"></d3-box><d3-box position="0 1 0"></d3-box></d3-group>`;
    const body = 'out.color = vec4f(1, 0, 0, 1); out.roughness = 0.3; out.metalness = 0.5; out.emissive = vec3f(0, 0, 1)';
    const custom = await pixelsOf(await mount(markup('material="#m"') + material('m', body)));
    const plain = await pixelsOf(await mount(markup('color="red" roughness="0.3" metalness="0.5" emissive="blue"')));
    expect(countDifferent(custom, plain)).to.equal(0);
  });

  it('blends where it gives an alpha, or its shape has one', async () => {
    const scene = await mount(FRONT + BOX + material('m', 'out.color = vec4f(s.local.x + 1, 0, 0, 1); out.color.a = 0.3'));
    expectColor((await pixelsOf(scene)).at(60, 50), [255, 0, 0, 0.3 * 255]);
    scene.querySelector('script').textContent = wgsl('out.color = vec4f(0, 0, 1, 1)');
    scene.querySelector('d3-box').opacity = 0.6;
    expectColor((await pixelsOf(scene)).at(60, 50), [0, 0, 255, 0.6 * 255]);
  });

  it("may use the library's own names, and another material's", async () => {
    const more = (red) => `const PI = ${red}; struct Row { color: f32, has: f32 } // fn sin /*
      /* A /* nested */ fn comment */ @group(0) @binding(0) var<storage, read> unused: f32;
      var<private> frame: Row; fn color(has: f32) -> f32 { return has * PI + sin(0.0); } fn has() {}\n`;
    const body = 'frame.has = 1; out.color = vec4f(color(frame.has), 1 - PI, 0, 1)';
    const scene = await mount(`${FRONT}${material('m', body, '', more('1.0'))}${material('n', body, '', more('0.0'))}
      <d3-box position="-3 0 0" unlit material="m"></d3-box><d3-box unlit material="n"></d3-box>`);
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(20, 50), RED);
    expectColor(pixels.at(50, 50), GREEN);
    expect(withPrefix('fn f() { let step = 1; } const a = step(0, 1);', 'x_', 'S')).to.equal(
      'fn x_f() { let step = 1; } const x_a = step(0, 1);',
    );
  });

  it("reports a mistake once, at the author's line, and its shapes draw without it", async () => {
    const errors = collectErrors();
    const scene = await mount(`${FRONT}${BOX}${BOX}${material('m', FROM_PARAMS)}`);
    const mistakes = {
      [`\n\n${wgsl('out.colour = 1')}`]: /^<d3-material>: WGSL line 3: .*colour/,
      [wgsl('out.color.r = frame.near')]: /WGSL line 1: .*frame/,
      '\nfn surface() -> f32 { return 1; }': /WGSL line 2: expected fn surface\(s: Surface\) -> Surface/,
      'fn other() {} // fn surface(': /WGSL: expected fn surface/,
      [wgsl('out.roughness = u', '@group(0) @binding(0) var<uniform> u: f32;')]: /WGSL: /,
    };
    for (const [text, message] of Object.entries(mistakes)) {
      scene.querySelector('d3-material').wgsl = text;
      expectColor((await pixelsOf(scene)).at(50, 50), WHITE);
      expect(errors).to.have.length(1);
      expect(errors.pop()).to.match(message);
    }
    scene.querySelector('d3-material').params = Array(17).fill(0);
    await nextFrame();
    expect(errors.pop()).to.match(/params=.*up to 16 numbers/);
  });

  it('may come later and go, and leaves nothing behind', async () => {
    const scene = await mount(FRONT + BOX);
    const { slots } = scene.frameLoop.renderer.scene.materials;
    const { used } = slots;
    scene.insertAdjacentHTML('afterend', material('m', FROM_PARAMS, 'params="1"'));
    expectColor((await pixelsOf(scene)).at(50, 50), RED);
    scene.nextElementSibling.remove();
    expectColor((await pixelsOf(scene)).at(50, 50), WHITE);
    expect(slots.used).to.equal(used);
  });
});
