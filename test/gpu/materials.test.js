import { expect } from 'chai';
import { decodePicture } from '../../elements/core/bitmap-picture.js';
import { layersFeature } from '../../gpu/material-layers/layers.js';
import { Geometry } from '../../src/geometry/geometry.js';
import { PLAIN_TEXTURE } from '../../src/models/texture.js';
import { styleOfMaterial } from '../../src/models/material-style.js';
import { spy } from '../support/browser.js';
import { BLUE, CLEAR, GREEN, RED, WHITE } from '../support/colors.js';
import { CLIPPED } from '../support/light.js';
import { SQUARE } from '../support/models.js';
import { canvasOf, countDifferent, expectColor, FRONT, mount, pixelsOf } from '../support/scene.js';

const pictureOf = (...rows) => decodePicture({ width: rows[0].length, height: rows.length, rgba: new Uint8Array(rows.flat(2)) });
const texture = (image, own) => ({ ...PLAIN_TEXTURE, image, nearest: true, ...own });

/** A square that fills the view, as a model would show it. */
async function square(material, pictures = [], { lights = '', attributes = '', ...lists } = {}) {
  const scene = await mount(`${FRONT}${lights}<d3-box size="10" ${attributes}></d3-box>`, CLIPPED);
  const { store, features } = scene.sceneHost;
  features.add(layersFeature);
  const row = scene.lastChild.storeRow;
  const floats = Object.entries({ positions: SQUARE.positions, uvs: SQUARE.uvs, ...lists }).map(([name, list]) => [
    name,
    list instanceof Uint32Array ? list : new Float32Array(list),
  ]);
  store.setContent(row, new Geometry({ ...Object.fromEntries(floats), indices: new Uint32Array(SQUARE.indices) }));
  store.setStyle(row, styleOfMaterial(material, await Promise.all(pictures)));
  return pixelsOf(scene);
}

describe('model materials', () => {
  const quarters = () => pictureOf([RED, GREEN], [BLUE, WHITE]);

  it('multiplies the map by the colour factor', async () => {
    const pixels = await square({ unlit: true, color: [0.5, 1, 1, 1], map: texture(0) }, [quarters()]);
    expectColor(pixels.at(48, 48), [128, 0, 0, 255]);
    expectColor(pixels.at(52, 52), [128, 255, 255, 255]);
  });

  it('wraps each axis in its own way', async () => {
    const across = async (wrap) => {
      const pixels = await square({ unlit: true, map: texture(0, { wrap: [wrap, 'repeat'], scale: [2, 2] }) }, [quarters()]);
      return [12, 37, 62, 87].map((x) => pixels.at(x, 62));
    };
    expect(await across('repeat')).to.deep.equal([RED, GREEN, RED, GREEN]);
    expect(await across('mirror-repeat')).to.deep.equal([RED, GREEN, GREEN, RED]);
    expect(await across('clamp-to-edge')).to.deep.equal([RED, GREEN, GREEN, GREEN]);
  });

  it('transforms uvs as KHR_texture_transform does, and reads a second set', async () => {
    const turned = await square({ unlit: true, map: texture(0, { rotation: Math.PI / 2, offset: [0, 1] }) }, [quarters()]);
    expect([turned.at(25, 25), turned.at(75, 25), turned.at(75, 75)]).to.deep.equal([BLUE, RED, GREEN]);
    const second = await square({ unlit: true, map: texture(0, { uvSet: 1 }) }, [quarters()], {
      uvs2: SQUARE.uvs.map((part) => 1 - part),
    });
    expect([second.at(25, 25), second.at(75, 25)]).to.deep.equal([WHITE, BLUE]);
  });

  for (const attributes of ['', 'opacity="0.999"']) {
    it(`keeps the coverage of a cut-out railing at any distance, ${attributes ? 'blended' : 'opaque'}`, async () => {
      // Five texels of sixteen pass the cutoff, and the others are not clear.
      const row = Array.from({ length: 512 }, (_, x) => [255, 0, 0, x % 16 < 5 ? 150 : 100]);
      for (const repeats of [1 / 32, 1, 5, 40]) {
        const map = texture(0, { nearest: false, scale: [repeats, repeats] });
        const pixels = await square({ unlit: true, alphaMode: 'MASK', map }, [pictureOf(...Array(64).fill(row))], { attributes });
        const alphas = pixels.data.filter((_, at) => at % 4 === 3);
        expect(alphas.reduce((sum, alpha) => sum + alpha, 0) / 255 / alphas.length, `${repeats}`).to.be.closeTo(5 / 16, 0.02);
        expect(pixels.count(([red, , , alpha]) => alpha > 50 && red < 250)).to.equal(0);
      }
    });

    it(`cuts out by the alpha of vertex colours, ${attributes ? 'blended' : 'opaque'}`, async () => {
      const colors = Uint32Array.from(
        SQUARE.uvs.filter((_, at) => at % 2 === 0),
        (u) => (u ? 0xff0000ff : 0x000000ff),
      );
      const pixels = await square({ unlit: true, alphaMode: 'MASK', alphaCutoff: 0.3 }, [], { attributes, colors });
      expect([pixels.at(28, 50), pixels.at(32, 50)]).to.deep.equal([CLEAR, RED]);
    });
  }

  it('filters colours in linear light, with no fringe where they meet clear texels', async () => {
    const checker = (other) => pictureOf([WHITE, other], [other, WHITE]);
    const map = texture(0, { nearest: false, scale: [500, 500] });
    expectColor((await square({ unlit: true, map }, [checker([0, 0, 0, 255])])).at(50, 50), [188, 188, 188, 255]);
    const grey = pictureOf(
      [[100, 100, 100, 255], CLEAR],
      [
        [255, 0, 0, 0],
        [100, 100, 100, 255],
      ],
    );
    expectColor((await square({ unlit: true, map }, [grey])).at(50, 50), [100, 100, 100, 128], 2);
  });

  it('keeps the colour of the edges of a `map`, along each axis on which it does not repeat', async () => {
    const scene = await mount(`${FRONT}<d3-box unlit size="10"></d3-box>`);
    scene.lastChild.map = canvasOf(
      [
        ['red', 'lime'],
        ['blue', 'white'],
      ],
      1,
    );
    let pixels = await pixelsOf(scene);
    expect([pixels.at(0, 0), pixels.at(99, 0), pixels.at(0, 99)]).to.deep.equal([RED, GREEN, BLUE]);
    scene.lastChild.mapRepeat = '2 1';
    pixels = await pixelsOf(scene);
    expectColor(pixels.at(0, 0), pixels.at(50, 0));
    expectColor(pixels.at(0, 0), [191, 184, 0]);
  });

  it('ignores, cuts or blends alpha', async () => {
    const alphas = async (own) => {
      const picture = pictureOf([
        [200, 100, 0, 0],
        [200, 100, 0, 100],
        [200, 100, 0, 200],
      ]);
      const pixels = await square({ unlit: true, map: texture(0), ...own }, [picture]);
      expectColor(pixels.at(own.alphaMode === 'OPAQUE' ? 15 : 85, 50), [200, 100, 0], 2);
      return [15, 50, 85].map((x) => pixels.at(x, 50)[3]);
    };
    expect(await alphas({ alphaMode: 'OPAQUE', color: [1, 1, 1, 0.5] })).to.deep.equal([255, 255, 255]);
    expect(await alphas({ alphaMode: 'MASK' })).to.deep.equal([0, 0, 255]);
    expect(await alphas({ alphaMode: 'MASK', alphaCutoff: 0.25 })).to.deep.equal([0, 255, 255]);
    expect(await alphas({ alphaMode: 'BLEND' })).to.deep.equal([0, 100, 200]);
  });

  for (const attributes of ['', 'opacity="0.999"']) {
    it(`shades maps as it does the numbers that they hold, ${attributes ? 'blended' : 'opaque'}`, async () => {
      const lights = '<d3-light direction="-1 -2 -3"></d3-light>';
      const maps = { roughness: 1, metalness: 1, metalRoughMap: texture(0), normalMap: texture(1) };
      const mapped = await square(maps, [pictureOf([[0, 153, 51, 0]]), pictureOf([[153, 204, 230, 7]])], { lights, attributes });
      const normals = [0, 1, 2, 3].flatMap(() => [0.2, 0.6, 0.804]);
      const plain = await square({ roughness: 0.6, metalness: 0.2 }, [], { lights, attributes, normals });
      expect(plain.at(50, 50)[0]).to.be.above(200);
      expect(countDifferent(mapped, plain, 2)).to.equal(0);
    });
  }

  it('gives a plain surface no new pipeline when a map arrives, nor an unlit one when a light does', async () => {
    const used = new Set();
    spy(GPURenderBundleEncoder.prototype, 'setPipeline', (_encoder, _, pipeline) => used.add(pipeline));
    const scene = await mount(`${FRONT}<d3-box unlit></d3-box>`);
    scene.insertAdjacentHTML('beforeend', '<d3-light type="ambient"></d3-light><d3-sphere></d3-sphere>');
    await scene.whenRendered();
    expect(used.size).to.equal(2);
    await square({ occlusionMap: texture(0) }, [quarters()], {
      lights: '<d3-light type="ambient"></d3-light><d3-box unlit></d3-box><d3-sphere></d3-sphere>',
    });
    expect(used.size).to.equal(3);
  });

  it('draws a plain surface for the first time beside a material with maps', async () => {
    const lights = '<d3-box position="0 0 9" color="red" unlit double-sided></d3-box>';
    expectColor((await square({ occlusionMap: texture(0) }, [quarters()], { lights })).at(50, 50), RED);
  });

  it('dims only ambient light by the occlusion map', async () => {
    const material = { occlusionMap: texture(0), occlusionStrength: 0.75 };
    const ambient = await square(material, [quarters()], { lights: '<d3-light type="ambient"></d3-light>' });
    expectColor([ambient.at(25, 25)[0], ambient.at(75, 25)[0]], [255, 137]);
    const direct = await square(material, [quarters()], { lights: '<d3-light direction="0 0 -1" intensity="0.5"></d3-light>' });
    expectColor(direct.at(75, 25), direct.at(25, 25), 0);
  });

  it('gives off the emissive map times a factor that may pass 1', async () => {
    const glowing = { emissive: [1.353, 1, 0], emissiveMap: texture(0) };
    const pixels = await square(glowing, [pictureOf([[137, 137, 137, 255]])], { lights: '<d3-light hidden></d3-light>' });
    expectColor(pixels.at(50, 50), [188, 137, 0, 255]);
  });
});
