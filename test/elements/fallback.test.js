// The WebGL fallback, with WebGPU's picture of the same markup as its oracle.
import { expect } from 'chai';
import { afterTest, frameUntil, nextFrame, spy } from '../support/browser.js';
import { BLUE, CLEAR, GREEN, RED } from '../support/colors.js';
import { mouse, pointIn } from '../support/input.js';
import { EVERY_KIND, IMAGE, LIT_MODEL, markupOf, MODEL, OPAQUE_IMAGE, SAMPLES } from '../support/kinds.js';
import {
  ABOVE,
  canvasOf,
  collectErrors,
  countDifferent,
  expectColor,
  fixture,
  FRONT,
  mount,
  pixelsAt,
  pixelsOf,
  pixelsOfImage,
  visibleShare,
} from '../support/scene.js';
import { inGeo, mapTag, plain, serveMap } from './tiles/support.js';

const WEBGL = { attributes: 'renderer="webgl"' };
const SIDE = 240;
const ANGLED = '<d3-camera position="3 4 6" target="0 0 0"></d3-camera>';
const FLOOR = '<d3-plane position="0 -0.5 0" size="7" color="tan"></d3-plane>';
const glOf = (scene) => scene.sceneHost.rendering.fallback.gl.three;

async function expectAlike(markup, attributes = '') {
  const scene = await mount(markup, { width: SIDE, height: SIDE, attributes });
  const wanted = await pixelsAt(scene, 1);
  scene.renderer = 'webgl';
  const found = await pixelsAt(scene, 1);
  expect([scene.renderer, scene.unsupported]).to.deep.equal(['webgl', []]);
  expect(visibleShare(found, wanted)).to.be.below(0.05);
  return scene;
}

const SCENES = {
  shapes: `${ANGLED}${FLOOR}<d3-box color="tomato" scale="-1 1 1" edges="black"></d3-box><d3-sphere position="2 0.5 0" size="2" color="teal" outline="blue"></d3-sphere>
    <d3-pyramid position="-2 0.5 0" size="2" map="${OPAQUE_IMAGE}"></d3-pyramid>${markupOf('d3-mesh', { position: '0 1 -2' })}`,
  'labels, lines and decals': `${ANGLED}${FLOOR}<d3-box color="tomato" no-decals><d3-text position="0 1 0" background="white">Pump 4</d3-text></d3-box>
    <d3-decal points="-2 -2, 2 -2, 2 2, -2 2" fill="#00f8" stroke="red" stroke-width="0.2"></d3-decal><d3-billboard position="-2 1 0" src="${IMAGE}" size="1.5"></d3-billboard>
    <d3-line points="0 0 0, 3 0 0, 3 0 3" width="6px" color="teal" dash="12px 9px" arrow="end" flow="7px"></d3-line><d3-text position="0 -2 0">Hidden</d3-text>`,
  'lights and shadows, far from the origin': `<d3-group position="500000 20 6000000">${ANGLED}${FLOOR}<d3-box color="tomato"></d3-box>
    <d3-light direction="1 -2 -1" intensity="0.4" shadow ambient="#555"></d3-light><d3-light type="point" position="-2 0.5 2" color="lime" range="2.5" attenuation="1 0 1"></d3-light>
    <d3-light type="spot" position="2 4 1" direction="-2 -4 -1" outer-angle="60" inner-angle="30" intensity="0.5"></d3-light></d3-group>`,
  'models, with skins, morphs and lights': `${FRONT}<d3-model src="${MODEL}" scale="3" position="-2 2 0" metalness="0" paused></d3-model><d3-model src="${LIT_MODEL}" scale="2" position="2 -2 0"></d3-model>`,
  'instances and points with values': `${FRONT}<d3-instances positions="-3 3 0, 0 3 0, NaN 0 0, 3 3 0" values="1 2 3 4" rotations="0 0 0, 0 0 30, 0 0 0, 20 20 0"><d3-box size="2"></d3-box></d3-instances>
    <d3-points positions="-3 0 0, 0 0 0, 3 0 0" values="1 3 4" size="50px" symbol="square"></d3-points>
    <d3-instances positions="-3 -3 0, 3 -3 0" colors="red lime"><d3-billboard size="2.5"></d3-billboard></d3-instances>`,
  'colormaps, contours and heat maps': `${ABOVE}<d3-terrain heights="0 1 2, 1 3 2, 0 1 0" size="4 1 8" position="-2.5 0 0" colormap="magma" contours="1"></d3-terrain>
    <d3-plane position="2.5 0 0" size="4 8"></d3-plane><d3-heatmap position="2.5 0 0" size="4" samples="-1 -1 1, 1 -1 4, 0 1 9"></d3-heatmap>`,
  'mirrored and sheared copies, and the shadow of a sheet': `${ANGLED}${FLOOR}<d3-light direction="1 -2 -1" intensity="0.7" shadow ambient="#555"></d3-light>
    <d3-plane position="-2 2 1" size="2"></d3-plane><d3-group scale="1 2.5 1"><d3-box position="2 0.4 0" rotation="0 0 40" color="gold"></d3-box></d3-group>
    <d3-instances positions="0 0.3 2, 0 0.3 -1" scales="-1 1 1, 1 1 1"><d3-pyramid size="1.6" color="teal"></d3-pyramid></d3-instances>`,
  'cuts with caps': `${ANGLED}<d3-group clip="0 0 1 0.3, 0 1 0 0.8"><d3-box size="2.5" color="tomato" edges="black"></d3-box><d3-sphere position="-2.7 0 0" size="2.5" cap-color="gold"></d3-sphere></d3-group>`,
  'translucent things, in order': `${FRONT}<d3-box position="1 1 2" size="4 4 1" color="#f008"></d3-box><d3-box size="4 4 1" color="blue" opacity="0.5"></d3-box><d3-box position="-1 -1 -2" size="4 4 1" color="lime"></d3-box>`,
  'a left-handed camera': `${ANGLED.replace('position', 'handedness="left" position')}${FLOOR}<d3-cone position="2 0.5 0" size="2" color="teal"></d3-cone><d3-decal points="-3 -3, 0 -3, -3 2" fill="blue"></d3-decal><d3-text position="-1 1 0">Left</d3-text>`,
  'tubes and tiles': `${FRONT}${markupOf('d3-tube', { scale: '3', position: '-2 2 0' })}${markupOf('d3-tiles', { scale: '3', position: '2 -2 0' })}`,
};

describe('the WebGL fallback', () => {
  for (const [name, markup] of Object.entries(SCENES)) it(`draws ${name} as WebGPU does`, () => expectAlike(markup));

  it('draws an environment, a skybox and fog as WebGPU does', () =>
    expectAlike(
      `${ANGLED}<d3-sphere size="3" metalness="1" roughness="0.3"></d3-sphere>${FLOOR}`,
      `environment="${OPAQUE_IMAGE}" skybox fog="6 12"`,
    ));

  it('draws axes, a legend and tools as WebGPU does', () =>
    expectAlike(
      `${markupOf('d3-axes')}${markupOf('d3-legend')}${markupOf('d3-dimension')}<d3-view-cube></d3-view-cube>`,
      'background="white"',
    ));

  it('draws a map, flat and draped, as WebGPU does', async () => {
    const site = serveMap((z, x, y) => plain((x + y) % 2 ? RED : BLUE));
    const terrain = '<d3-terrain heights="0 1, 1 2" size="6 1 6"></d3-terrain><d3-box position="0 1.5 0" color="lime"></d3-box>';
    await expectAlike(ANGLED + inGeo('0 0', mapTag(site, 'max-zoom="18"')));
    await expectAlike(ANGLED + inGeo('0 0', terrain + mapTag(site, 'max-zoom="18" clamp')));
  });

  it('draws as a fresh scene does after each tag has come, changed and gone', async () => {
    const scene = await mount(FRONT + EVERY_KIND, WEBGL);
    const changes = [
      ['opacity', '0.5'],
      ['scale', '-1 1 1'],
      ['color', 'purple'],
      ['outline', 'red'],
      ['ghost', ''],
      ['clip', '1 0 0 0'],
      ['hidden', ''],
    ];
    for (const [round, [name, value]] of changes.entries()) {
      const elements = [...scene.children].slice(1);
      for (const element of elements.filter((_, at) => (at + round) % 3 === 0)) element.setAttribute(name, value);
      for (const element of elements.filter((_, at) => (at + round) % 3 === 1)) element.removeAttribute(changes.at(round - 2)[0]);
      elements[round * 3].remove();
      const fresh = await mount(scene.innerHTML, WEBGL);
      expect(countDifferent(await pixelsOf(scene), await pixelsOf(fresh), 2), name).to.equal(0);
      fresh.remove();
    }
  });

  it('follows a colormap, and a canvas that is drawn again', async () => {
    const scene = await mount(
      `${FRONT}<d3-colormap id="heat" colors="red blue" domain="0 1"></d3-colormap><d3-group colormap="#heat" unlit>
      <d3-box position="-3 3 0" size="2" value="1"></d3-box><d3-points positions="0 3 0" values="1" size="20px"></d3-points>
      <d3-mesh positions="2 2 0, 5 2 0, 2 5 0" values="1 1 1"></d3-mesh><d3-line points="-4 0 0, 4 0 0" values="1 1" width="9px"></d3-line></d3-group>
      <d3-box position="0 -3 0" size="2" unlit></d3-box>`,
      WEBGL,
    );
    const colors = async () => {
      const pixels = await pixelsOf(scene);
      return [
        [20, 20],
        [50, 20],
        [75, 25],
        [50, 50],
        [50, 80],
      ].map((at) => pixels.at(...at));
    };
    scene.lastChild.map = canvasOf([['blue']]);
    expect(await colors()).to.deep.equal(Array(5).fill(BLUE));
    scene.querySelector('#heat').domain = '1 2';
    scene.lastChild.map = canvasOf([['red']]);
    expect(await colors()).to.deep.equal(Array(5).fill(RED));
  });

  it('names what it leaves out, in `unsupported` and in one note', async () => {
    const notes = [];
    const { info } = console;
    console.info = (text) => notes.push(text);
    afterTest('info', () => (console.info = info));
    const markup = `${markupOf('d3-particles')}<d3-material id="plain" wgsl=""></d3-material><d3-box material="plain"></d3-box>`;
    const scene = await mount(markup, { attributes: 'ambient-occlusion renderer="webgl"' });
    expect(scene.unsupported).to.deep.equal(['ambient-occlusion', 'material', 'particles']);
    await frameUntil(() => notes.length);
    scene.firstChild.remove();
    await scene.whenRendered();
    expect(scene.unsupported).to.deep.equal(['ambient-occlusion', 'material']);
    expect(notes).to.deep.equal([
      '<d3-scene>: it is drawn with WebGL, which leaves out: ambient-occlusion, material, particles.',
    ]);
    scene.renderer = 'none';
    expect(await scene.whenRendered().then(() => 'drawn', String)).to.contain('no renderer');
    expect([scene.renderer, scene.unsupported]).to.deep.equal(['none', []]);
    scene.renderer = 'webgl';
    expect(await scene.whenRendered().then(() => scene.renderer)).to.equal('webgl');
  });

  it('draws thousands of shapes at once, and only when something has changed', async () => {
    const boxes = Array.from(
      { length: 2000 },
      (_, at) => `<d3-box position="${at % 50} ${at / 50} 0" color="hsl(${at} 90% 50%)"></d3-box>`,
    );
    const scene = await mount(boxes.join(''), WEBGL);
    const { frames, drawCalls } = scene.stats;
    // The second brings the picture to the canvas.
    expect(drawCalls).to.equal(2);
    for (let frame = 0; frame < 4; frame++) await nextFrame();
    expect(scene.stats.frames).to.equal(frames);
  });

  it('compiles nothing for an edit, and sends no copies or images for a hover', async () => {
    const copies = `<d3-instances positions="-2 0 0, 2 0 0"><d3-box size="3" map="${OPAQUE_IMAGE}"></d3-box></d3-instances>`;
    const scene = await mount(`${FRONT}${copies}<d3-line points="0 4 0, 1 4 0"></d3-line>`, {
      attributes: 'renderer="webgl" highlight',
    });
    await mouse.move(pointIn(scene, 30, 50));
    await scene.whenRendered();
    const calls = [];
    for (const name of ['linkProgram', 'bufferData', 'bufferSubData', 'generateMipmap'])
      spy(WebGL2RenderingContext.prototype, name, () => calls.push(name));
    scene.lastChild.points = '0 4 0, 2 4 0';
    await mouse.move(pointIn(scene, 70, 50));
    const pixels = await pixelsOf(scene);
    expect([calls, pixels.at(13, 50)[3], pixels.at(86, 50)[3]]).to.deep.equal([[], 0, 255]);
  });

  it('frees what each tag held, and all that a scene did', async () => {
    const keeper = await mount(FRONT + EVERY_KIND, WEBGL);
    const { memory, programs } = glOf(keeper).info;
    const held = () => ({ ...memory, programs: programs.length });
    const before = held();
    const scene = await mount(FRONT, WEBGL);
    const [empty, objects] = [held(), scene.sceneHost.rendering.fallback.resources.scene.children];
    const count = objects.length;
    for (const tag of Object.keys(SAMPLES)) {
      scene.insertAdjacentHTML('beforeend', markupOf(tag));
      await scene.whenRendered();
      scene.lastChild.remove();
      await scene.whenRendered();
      expect([objects.length, held().geometries], tag).to.deep.equal([count, empty.geometries]);
    }
    scene.innerHTML = EVERY_KIND;
    await scene.whenRendered();
    scene.remove();
    await nextFrame();
    expect(held()).to.deep.equal(before);
  });

  it('draws the same picture after its context is lost', async () => {
    const scene = await mount(FRONT + EVERY_KIND, WEBGL);
    const [before, lost] = [await pixelsOf(scene), glOf(scene)];
    lost.forceContextLoss();
    await frameUntil(() => scene.renderer === 'webgl' && glOf(scene) !== lost);
    expect(countDifferent(await pixelsOf(scene), before)).to.equal(0);
  });

  it('draws 32 scenes with one context', async () => {
    const scenes = await Promise.all(
      Array.from({ length: 32 }, (_, at) =>
        mount(`${FRONT}<d3-box size="9" unlit color="rgb(${at * 8} 0 0)"></d3-box>`, { ...WEBGL, width: 20 + at, height: 20 }),
      ),
    );
    const reds = scenes.map((scene) => pixelsOfImage(scene.shadowRoot.querySelector('canvas')).at(scene.clientWidth / 2, 10)[0]);
    expect(reds).to.deep.equal(scenes.map((_, at) => at * 8));
    expect([new Set(scenes.map(glOf)).size, window.__THREE__]).to.deep.equal([1, undefined]);
  });

  it('shows a second view, and takes pictures of any size', async () => {
    const page =
      fixture(`<d3-scene id="both" renderer="webgl" style="width:100px;height:100px">${FRONT}${ABOVE.replace('<d3-camera', '$& id="plan"')}
      <d3-box position="0 2 2" size="2" color="red" unlit></d3-box><d3-decal size="8" fill="lime"></d3-decal></d3-scene>
      <d3-view for="both" camera="plan" style="width:50px;height:50px"></d3-view>`);
    const [scene, view] = page.children;
    const [front, plan] = [await pixelsOf(scene), await pixelsOf(view)];
    expect([front.at(50, 30), front.at(50, 70), plan.at(25, 35), plan.at(25, 15)]).to.deep.equal([RED, CLEAR, GREEN, CLEAR]);
    const large = pixelsOfImage(await createImageBitmap(await scene.toBlob({ width: 2400, height: 100 })));
    expect([large.width, large.at(1200, 30), large.at(1220, 30)]).to.deep.equal([2400, RED, CLEAR]);
  });

  it('takes real pointer input, and highlights what is hovered', async () => {
    const errors = collectErrors();
    const scene = await mount(`${FRONT}<d3-box size="4" color="red" unlit></d3-box>`, {
      attributes: 'renderer="webgl" highlight',
    });
    scene.style.setProperty('--d3-highlight', 'blue');
    let clicks = 0;
    scene.lastChild.addEventListener('click', () => clicks++);
    await mouse.click(pointIn(scene, 50, 50));
    expectColor((await pixelsOf(scene)).at(71, 50), BLUE);
    expect([clicks, errors]).to.deep.equal([1, []]);
  });
});
