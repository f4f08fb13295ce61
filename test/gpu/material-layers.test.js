import { expect } from 'chai';
import { readMaterial } from '../../src/models/gltf/materials.js';
import { byteOf, CLIPPED } from '../support/light.js';
import { Gltf, png, SQUARE } from '../support/models.js';
import { collectErrors, expectColor, FRONT, mount, pixelsOf } from '../support/scene.js';

const prefixed = (extensions) =>
  Object.fromEntries(Object.entries(extensions).map(([name, values]) => [`KHR_materials_${name}`, values]));
const materialOf = ({ color = [0, 0, 0], roughness = 0.5, metalness = 0, own, ...extensions }) => ({
  pbrMetallicRoughness: { baseColorFactor: [...color, 1], roughnessFactor: roughness, metallicFactor: metalness },
  extensions: prefixed(extensions),
  ...own,
});

/** A row of upright squares, each 10 pixels wide, whose materials are given. */
async function show(markup, materials, { gltf = new Gltf(), normal = [0, 0, 1], node, options = CLIPPED } = {}) {
  const square = { ...SQUARE, normals: [0, 1, 2, 3].flatMap(() => normal) };
  materials.forEach((material, index) => {
    const mesh = gltf.mesh(square, { material: gltf.add('materials', materialOf(material)) });
    gltf.node({ mesh, translation: [index - 4.5, 0, 0], ...node });
  });
  const scene = await mount(`${FRONT}${markup}<d3-model></d3-model>`, options);
  scene.lastChild.src = gltf.file();
  const pixels = await pixelsOf(scene);
  return { scene, model: scene.lastChild, pixels, colors: materials.map((_, index) => pixels.at(index * 10 + 5, 50)) };
}

/** With a second light, only the general shader is compiled. */
const sun = (direction) => `<d3-light direction="${direction}"></d3-light><d3-light intensity="0"></d3-light>`;
const DARK = '<d3-light hidden></d3-light>';
const expectLight = (color, light, message) => expectColor(color, (light.length ? light : [light]).map(byteOf), 1.5, message);

describe('glTF material extensions', () => {
  it('reflect a light head-on by the formulas of their specifications', async () => {
    // Head-on, GGX gives f0 / (4 α²), which is 4 f0 at a roughness of 0.5.
    const cases = [
      [{ ior: {} }, 4 * 0.04],
      [{ ior: { ior: 2 } }, 4 / 9],
      [{ specular: { specularFactor: 0.5, specularColorFactor: [1, 4, 0] } }, [0.08, 0.32, 0]],
      [{ specular: { specularFactor: 0 }, color: [0.2, 0.4, 0.6] }, [0.2, 0.4, 0.6]],
      [
        { pbrSpecularGlossiness: { diffuseFactor: [0.5, 0, 0, 1], specularFactor: [0, 0.2, 0.1], glossinessFactor: 0.5 } },
        [0.4, 0.8, 0.4],
      ],
      [{ anisotropy: { anisotropyStrength: 0.5 } }, 0.04 / (4 * 0.25 * (0.25 + 0.75 * 0.5 ** 2))],
      [
        {
          clearcoat: { clearcoatFactor: 0.5, clearcoatRoughnessFactor: 0.4 },
          specular: { specularFactor: 0 },
          color: [0.5, 0, 0],
        },
        [0.5 * 0.98, 0, 0].map((base) => base + 0.02 / (4 * 0.4 ** 4)),
      ],
    ];
    const { colors } = await show(
      sun('0 0 -1'),
      cases.map(([material]) => material),
    );
    cases.forEach(([material, light], index) => expectLight(colors[index], light, JSON.stringify(material)));
  });

  it('give sheen to a slanting light, and stretch a highlight along the grain', async () => {
    const brushed = (anisotropyRotation) => ({
      metalness: 1,
      color: [1, 1, 1],
      roughness: 0.3,
      anisotropy: { anisotropyStrength: 1, anisotropyRotation },
    });
    const sheen = { sheen: { sheenColorFactor: [1, 0.5, 0], sheenRoughnessFactor: 0.7 }, specular: { specularFactor: 0 } };
    const { colors } = await show(sun('-0.866 0 -0.5'), [sheen, brushed(0), brushed(Math.PI / 2)]);
    // The light is 60° off the normal, and so the half vector 30°. Ashikhmin's visibility is a quarter.
    const power = 1 / 0.7 ** 2;
    expectLight(
      colors[0],
      [1, 0.5, 0].map((part) => part * ((2 + power) / 2) * 0.5 ** power * 0.25 * 0.5),
    );
    expect(colors[1][0]).to.equal(255);
    expect(colors[2][0]).to.be.below(40);
  });

  it('colour a thin film as interference does', async () => {
    const thicknesses = [0, 105, 150, 210, 300];
    const filmed = (thickness) => ({
      ior: { ior: 1 },
      roughness: 0.6,
      iridescence: { iridescenceFactor: 1, iridescenceThicknessMaximum: thickness },
    });
    const { colors } = await show(sun('0 0 -1'), thicknesses.map(filmed));
    // Airy's reflectance of a soap film in air, at the eye's peak for red, green and blue.
    const finesse = (4 * 0.017) / (1 - 0.017) ** 2;
    thicknesses.forEach((thickness, index) => {
      const light = [612, 549, 450].map((wavelength) => finesse * Math.sin((2 * Math.PI * 1.3 * thickness) / wavelength) ** 2);
      const expected = light.map((part) => byteOf(part / (1 + part) / (4 * 0.6 ** 4)));
      expectColor(colors[index], expected, 22, `${thickness} nm`);
    });
  });

  /** Every extension, with these textures, or else with their channels as factors. */
  function everything(texture) {
    const [r, g, b, a] = texture ? [1, 1, 1, 1] : [0.8, 0.6, 0.2, 0.6];
    const color = texture ? [1, 1, 1] : [0.6038, 0.3185, 0.0331];
    return {
      color: [0.3, 0.3, 0.3],
      specular: {
        specularFactor: a,
        specularTexture: texture?.(),
        specularColorFactor: color,
        specularColorTexture: texture?.(),
      },
      sheen: {
        sheenColorFactor: color,
        sheenColorTexture: texture?.(),
        sheenRoughnessFactor: a,
        sheenRoughnessTexture: texture?.(),
      },
      clearcoat: {
        clearcoatFactor: r,
        clearcoatTexture: texture?.(),
        clearcoatRoughnessFactor: g,
        clearcoatRoughnessTexture: texture?.(),
      },
      iridescence: {
        iridescenceFactor: r,
        iridescenceTexture: texture?.(),
        iridescenceThicknessMaximum: texture ? 400 : 280,
        iridescenceThicknessTexture: texture?.(),
      },
      anisotropy: {
        anisotropyStrength: b,
        anisotropyRotation: texture ? 0 : Math.atan2(0.2, 0.6),
        anisotropyTexture: texture?.(),
      },
      transmission: { transmissionFactor: r, transmissionTexture: texture?.() },
      volume: { thicknessFactor: g, thicknessTexture: texture?.(), attenuationColor: [0.9, 0.5, 0.2], attenuationDistance: 1 },
    };
  }

  it('shade each map as the numbers that it holds, and name the maps that there is no room for', async () => {
    const errors = collectErrors();
    const gltf = new Gltf();
    const image = async (width) =>
      gltf.add('images', { bufferView: gltf.view(await png(Array(width).fill('rgb(204 153 51 / 0.6)'))) });
    const sources = await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map(image));
    const textures =
      (sizes, next = 0) =>
      () => ({ index: gltf.add('textures', { source: sources[next++ % sizes] }) });
    const wall = '<d3-box unlit size="20 20 1" position="0 0 -2" color="#aaa"></d3-box>';
    const { colors } = await show(sun('-1 -1 -3') + wall, [everything(), everything(textures(3)), everything(textures(8))], {
      gltf,
    });
    expectColor(colors[1], colors[0], 2);
    expect(errors.join()).to.match(/map is left out: the limit is 7 sizes/);
  });

  it('take a number that is out of range, or is none, as the nearest or the default', () => {
    const extensions = prefixed({
      ior: { ior: 0.2 },
      transmission: { transmissionFactor: 7 },
      sheen: { sheenColorFactor: 'red' },
      volume: { attenuationDistance: 0, thicknessFactor: null },
    });
    const { layers } = readMaterial({ materials: [{ extensions }] }, 0, () => {}).material;
    expect(layers).to.deep.include({ ior: 1, transmission: 1, sheenColor: [0, 0, 0], thickness: 0, attenuationDistance: 1e30 });
  });
});

describe('glass', () => {
  const glass = (more) => ({ color: [1, 1, 1], roughness: 0, transmission: { transmissionFactor: 1 }, ...more });
  const volume = (thicknessFactor) => ({ thicknessFactor, attenuationColor: [0.5, 1, 0.25], attenuationDistance: 2 });
  /** White to the left of x = 0, and black to the right. */
  const EDGE = `${DARK}<d3-group unlit position="0 0 -5"><d3-box size="10" scale="1 1 0.1" position="-5 0 0"></d3-box>
    <d3-box size="10" scale="1 1 0.1" position="5 0 0" color="black"></d3-box></d3-group>`;
  const WHOLE = { translation: [0, 0, 0], scale: [8, 8, 8] };

  it('absorbs by the distance that light goes in it, whatever scales it, and with one sample too', async () => {
    const gltf = new Gltf();
    const { scene, model, pixels } = await show(EDGE, [glass({ volume: volume(0.25) })], { gltf, node: WHOLE });
    const after = (distance) => [0.5, 1, 0.25].map((part) => 0.96 * part ** (distance / 2));
    expectLight(pixels.at(40, 50), after(2));
    Object.assign(model, { scale: 0.5 });
    expectLight((await pixelsOf(scene)).at(40, 50), after(1));
    model.opacity = 0.5;
    expectColor(
      (await pixelsOf(scene)).at(40, 50),
      after(1).map((part) => (byteOf(part) + 255) / 2),
      2,
    );
    Object.assign(model, { opacity: 1, clip: '0 1 0 0' });
    const cut = await pixelsOf(scene);
    expectLight(cut.at(40, 55), after(1));
    expectLight(cut.at(40, 45), [1, 1, 1]);
    Object.assign(scene, { noAntialias: true }).lastChild.clip = null;
    expectLight((await pixelsOf(scene)).at(40, 50), after(1));
  });

  it('is as thick as each copy is large, is skinned, and casts no shadow', async () => {
    const gltf = new Gltf();
    const material = gltf.add('materials', materialOf(glass({ volume: volume(1), specular: { specularFactor: 0 } })));
    const each = (values, Type = Float32Array) => gltf.accessor(Type.from([0, 1, 2, 3].flatMap(() => values)), 4);
    const copies = { TRANSLATION: gltf.accessor([-3, 0, 0, 0, 0, 0], 3), SCALE: gltf.accessor([1, 1, 1, 2, 2, 2], 3) };
    gltf.node({ mesh: gltf.mesh(SQUARE, { material }), extensions: { EXT_mesh_gpu_instancing: { attributes: copies } } });
    const attributes = { JOINTS_0: each([0, 0, 0, 0], Uint8Array), WEIGHTS_0: each([1, 0, 0, 0]) };
    const skin = gltf.add('skins', { joints: [gltf.node({ translation: [3, 0, 0] })] });
    gltf.node({ mesh: gltf.mesh(SQUARE, { material, attributes }), skin });
    const wall = `<d3-light direction="0 -0.6 -0.8" specular="black" shadow></d3-light><d3-light intensity="0"></d3-light>
      <d3-box size="10 10 1" position="0 0 -4.5"></d3-box>`;
    const { pixels } = await show(wall, [], { gltf });
    const after = (distance) => [0.5, 1, 0.25].map((part) => 0.8 * part ** (distance / 2));
    [1, 2, 1].forEach((distance, index) => expectLight(pixels.at(20 + index * 30, 50), after(distance)));
    expectLight(pixels.at(50, 80), after(0));
  });

  it("bends the line of sight by Snell's law, and each colour by its own index", async () => {
    const slab = glass({ volume: { thicknessFactor: 0.5 }, dispersion: { dispersion: 20 } });
    const { pixels } = await show(EDGE, [slab], { normal: [Math.SQRT1_2, 0, Math.SQRT1_2], node: WHOLE });
    [1.25, 1.5, 1.75].forEach((ior, channel) => {
      const shift = 40 * Math.sin(Math.PI / 4 - Math.asin(Math.SQRT1_2 / ior));
      const edge = Array.from({ length: 100 }, (_, x) => pixels.at(x, 50)[channel]).findIndex((value) => value < 180);
      expect(edge).to.be.closeTo(50 + shift, 1);
    });
  });

  it('blurs by its roughness, and frees its copy of the picture when it goes', async () => {
    const { scene, model } = await show(EDGE, [glass({ volume: { thicknessFactor: 0.1 } })], { node: WHOLE });
    const widths = [];
    for (const roughness of [0, 0.3, 0.5]) {
      model.roughness = roughness;
      const pixels = await pixelsOf(scene);
      widths.push(Array.from({ length: 80 }, (_, x) => pixels.at(x + 10, 50)[0]).filter((red) => red > 30 && red < 235).length);
    }
    expect(widths[0]).to.equal(0);
    expect(widths[1]).to.be.within(3, widths[2] / 2);
    const { gpuBytes } = scene.stats;
    model.hidden = true;
    await scene.whenRendered();
    expect(gpuBytes - scene.stats.gpuBytes).to.be.at.least(100 * 100 * 4);
  });

  it('shows lines, grids and far things in their fog, and fades itself', async () => {
    const perfect = { specular: { specularFactor: 0 }, volume: { thicknessFactor: 0.01 } };
    const behind = `${DARK}<d3-box unlit color="red" size="10 2 0.01" position="0 2 -20"></d3-box>
      <d3-line color="lime" width="6px" points="-5 0 -20, 5 0 -20"></d3-line>
      <d3-grid color="black" step="3" rotation="90 0 0" position="0 0.05 -20"></d3-grid>`;
    const attributes = `${CLIPPED.attributes} fog="60 80" background="white" ambient-occlusion ground-shadow`;
    const { scene, model, pixels } = await show(behind, [glass(perfect)], { node: WHOLE, options: { attributes } });
    const seen = { 35: [255, 128, 128], 50: [128, 255, 128], 79: [128, 128, 128] };
    for (const [y, color] of Object.entries(seen)) for (const x of [5, 40]) expectColor(pixels.at(x, y), color, 2, `${x} ${y}`);
    model.color = 'black';
    for (const noAntialias of [false, true]) {
      const faded = await pixelsOf(Object.assign(scene, { fog: [40, 80], noAntialias }));
      expectColor(faded.at(40, 35), [64, 64, 64, 255], 2);
      expectColor(faded.at(5, 35), [255, 191, 191, 255], 2);
    }
  });

  it('shows the page, keeps colours under tone mapping, and shows translucent things when it is thin and clear', async () => {
    const behind = `${DARK}<d3-group unlit position="0 0 -5"><d3-box size="10 0.2 1" position="0 0.3 0" color="#20c0f0"></d3-box>
      <d3-box size="10 0.2 1" position="0 -0.3 0" color="red" opacity="0.5"></d3-box></d3-group>`;
    const perfect = { specular: { specularFactor: 0 } };
    const materials = [
      glass(perfect),
      glass({ ...perfect, volume: { thicknessFactor: 1 } }),
      glass({ ...perfect, color: [0.2, 0.2, 0.2] }),
    ];
    const { pixels, colors } = await show(behind, materials, { options: {} });
    for (const x of [5, 15]) expectColor(pixels.at(x, 47), [0x20, 0xc0, 0xf0, 255], 2);
    expectColor(pixels.at(5, 53), [255, 0, 0, 128], 2);
    expect(colors.map((color) => color[3]).slice(0, 2)).to.deep.equal([0, 0]);
    expect(colors[2][3]).to.be.closeTo(255 - byteOf(0.2), 8);
  });
});
