// Features that meet in one scene. Each mixture must look the same wherever it is shown.
import { expect } from 'chai';
import { frameUntil } from '../support/browser.js';
import { boulder } from '../support/dense-shapes.js';
import { whenDetailed } from '../support/detail.js';
import { markupOf } from '../support/kinds.js';
import { Gltf, SQUARE } from '../support/models.js';
import { countDifferent, expectColor, fixture, FRONT, pixelsOf, pixelsOfImage, visibleShare } from '../support/scene.js';
import { devices } from '../support/watch.js';

const BLOCK = 'background="white" style="width:200px;height:200px"';

/** Two squares, named `left` and `right`. */
function modelOf(material) {
  const gltf = new Gltf();
  const mesh = gltf.mesh(SQUARE, { material: gltf.add('materials', material) });
  for (const [name, x] of Object.entries({ left: -1, right: 1 })) gltf.node({ name, mesh, translation: [x, 0, 0] });
  return gltf.file();
}

const matt = (baseColorFactor) => ({ pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0, roughnessFactor: 0 } });
const glass = { ...matt([1, 1, 0, 1]), extensions: { KHR_materials_transmission: { transmissionFactor: 1 } } };

/** `check` is given the colour at a point of the plane z = 0. */
const MIXTURES = {
  'ghosts with cuts and glass': {
    markup: `<d3-group clip="0 0 1 0, 0 1 0 3"><d3-box unlit size="4 8 2" position="-2 0 0" color="red" cap-color="lime"></d3-box>
      <d3-box ghost="0.5" size="4 8 2" position="2.5 0 0"></d3-box></d3-group>
      <d3-model position="0 -3 3" scale="2 1 1"></d3-model>`,
    fill: (scene) => (scene.querySelector('d3-model').src = modelOf(glass)),
    check(at) {
      expectColor(at(-2, 1), [0, 255, 0], 2, 'the cap');
      for (const x of [-2, 2.5]) expectColor(at(x, 3.6), [255, 255, 255], 0, 'what is cut away');
      expect(at(2.5, 1)[2], 'the ghost').to.be.within(100, 220);
      expect(at(-2, -3)[1], 'the cap through glass').to.be.above(at(-2, -3)[0] + 60);
      expect(at(2.5, -3)[2], 'the ghost through glass').to.be.below(at(2.5, 1)[2] - 20);
    },
  },
  'style sheets on parts and tiles': {
    markup: `<d3-model unlit position="0 2.5 0" scale="2"><d3-part name="left" class="alarm"></d3-part><d3-part name="right" class="gone"></d3-part></d3-model>
      ${markupOf('d3-tiles', { class: 'alarm', unlit: '', position: '0 -1.5 0', scale: '3' })}
      <style>.alarm { --d3-color: blue } .gone { display: none }</style>`,
    fill: (scene) => (scene.querySelector('d3-model').src = modelOf(matt([1, 1, 1, 1]))),
    check(at) {
      for (const place of [at(-2, 2.5), at(0, -2.5)]) expectColor(place, [0, 0, 255], 2, 'what a rule colours');
      expectColor(at(2, 2.5), [255, 255, 255], 0, 'what a rule hides');
    },
  },
  'a simplified mesh with edges, snaps and a decal': {
    markup: `<d3-mesh scale="3.5" color="silver" unlit edges="black" edge-angle="180"></d3-mesh>
      <d3-decal rotation="90 0 0" size="2" depth="12" color="red"></d3-decal><d3-dimension from="-3 -4.5 0" to="3 -4.5 0"></d3-dimension>`,
    async fill(scene) {
      await scene.whenRendered();
      scene.frameLoop.renderer.scene.heavy = true;
      Object.assign(scene.querySelector('d3-mesh'), boulder(40_000));
    },
    check(at, block) {
      expectColor(at(0, 0), [255, 0, 0], 2, 'the decal');
      expectColor(at(2, 0), [192, 192, 192], 2, 'the mesh');
      const rim = Array.from({ length: 50 }, (_, step) => at(2.4 + step / 20, 0)[0]);
      expect(Math.min(...rim), 'its edge').to.be.below(130);
      const [x, y, z] = block.pick(130, 100, { snap: true }).point;
      expect(block.pick({ origin: [x, y, 9], direction: [0, 0, -1] }).point[2], 'a snap').to.be.closeTo(z, 1e-5);
    },
  },
};

const exported = async (block) => pixelsOfImage(await createImageBitmap(await block.toBlob()));

describe('features together', function () {
  this.timeout(120_000);

  it('look the same in a second view, in a snapshot, after a lost device and in the fallback', async () => {
    const shown = [];
    for (const [name, { markup, fill, check }] of Object.entries(MIXTURES)) {
      const id = `scene-${shown.length}`;
      const page = fixture(`<d3-scene id="${id}" ${BLOCK}>${FRONT}${markup}</d3-scene><d3-view for="${id}" ${BLOCK}></d3-view>`);
      const [scene, view] = page.children;
      page.style.cssText = `position: absolute; top: 0; left: ${shown.length * 200}px`;
      await fill(scene);
      await whenDetailed(scene);
      const first = await pixelsOf(scene);
      const expectEverywhere = async (when, isAlike) => {
        for (const block of [scene, view]) {
          for (const take of [pixelsOf, exported]) {
            const pixels = await take(block);
            check((x, y) => pixels.at(100 + x * 20, 100 - y * 20), block);
            expect(isAlike(pixels, first), `${name}, ${when}: ${take.name}(${block.localName})`).to.equal(true);
          }
        }
      };
      shown.push({ scene, expectEverywhere });
    }
    const isSame = (a, b) => countDifferent(a, b, 2) === 0;
    for (const { expectEverywhere } of shown) await expectEverywhere('at first', isSame);

    const { renderer } = shown[0].scene.frameLoop;
    devices()[0].destroy();
    await frameUntil(() =>
      shown.every(({ scene: { frameLoop } }) => frameLoop.renderer && frameLoop.renderer.gpu !== renderer.gpu),
    );
    // A scene that has started again draws in full until it proves heavy.
    for (const { expectEverywhere } of shown) await expectEverywhere('after a loss', (a, b) => visibleShare(a, b) < 0.005);

    for (const { scene, expectEverywhere } of shown) {
      scene.renderer = 'webgl';
      await scene.whenRendered();
      const own = await pixelsOf(scene);
      await expectEverywhere('in the fallback', (pixels) => isSame(pixels, own));
    }
  });
});
