import { expect } from 'chai';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { toLinear } from '../../src/values/color.js';
import { toSrgb } from '../../src/values/color.js';
import { spy } from '../support/browser.js';
import { BLUE, CLEAR, GREEN, RED } from '../support/colors.js';
import { BODY, expectPixels, LID, machine, OTHER, show } from '../support/machine.js';
import { Gltf, png, SQUARE } from '../support/models.js';
import { bytesUploadedBy, collectErrors, countDifferent, expectNear, pixelsOf, pixelsOfImage } from '../support/scene.js';

const [LID_NODE, BODY_NODE] = [0, 1];
const PLAYING = 'animation="go" paused';

describe('KHR_materials_variants', () => {
  function withVariants() {
    const gltf = machine();
    gltf.json.extensions = { KHR_materials_variants: { variants: [{ name: 'Sea' }, { name: 'Grass' }] } };
    const mappings = [
      { material: 2, variants: [0] },
      { material: 0, variants: [1] },
    ];
    gltf.json.meshes[1].primitives[0].extensions = { KHR_materials_variants: { mappings } };
    return gltf;
  }

  it('swaps the materials of one element, under what the page writes', async () => {
    const { scene, model } = await show(withVariants(), '', 'variant="Sea"');
    expect(model.variants).to.deep.equal(['Sea', 'Grass']);
    const twin = Object.assign(document.createElement('d3-model'), { src: model.src, position: [0, -4, 0] });
    scene.append(twin);
    await expectPixels(scene, [BODY, BLUE], [LID, GREEN], [[30, 90], RED]);
    model.innerHTML = '<d3-part name="body" color="red"></d3-part>';
    model.variant = 'Grass';
    await expectPixels(scene, [BODY, RED]);
    model.innerHTML = '';
    await expectPixels(scene, [BODY, GREEN]);
    model.variant = null;
    await expectPixels(scene, [BODY, RED]);
  });

  it('lists the known names for an unknown one', async () => {
    const errors = collectErrors();
    const { scene, model } = await show(withVariants(), '', 'variant="Sky"');
    model.noLights = true;
    await expectPixels(scene, [BODY, RED]);
    expect(errors).to.deep.equal(['<d3-model>: variant="Sky": expected one of "Sea", "Grass"']);
  });

  it("reads the texture coordinates that only a variant's material uses", async () => {
    const gltf = new Gltf();
    const index = gltf.add('textures', { source: gltf.add('images', { bufferView: gltf.view(await png(['red', 'blue'])) }) });
    const mappings = [{ material: gltf.unlit([1, 1, 1, 1], { baseColorTexture: { index, texCoord: 2 } }), variants: [0] }];
    const attributes = { TEXCOORD_2: gltf.accessor(Array(8).fill(0.75), 2) };
    gltf.node({ mesh: gltf.mesh(SQUARE, { attributes, extensions: { KHR_materials_variants: { mappings } } }) });
    gltf.json.extensions = { KHR_materials_variants: { variants: [{ name: 'Sea' }] } };
    await expectPixels((await show(gltf, '', 'variant="Sea"')).scene, [[47, 50], BLUE]);
  });
});

describe('KHR_node_visibility and KHR_animation_pointer', () => {
  it('hides a subtree from the picture and from picks, until a clip shows it', async () => {
    const gltf = machine();
    gltf.json.nodes[BODY_NODE].extensions = { KHR_node_visibility: { visible: false } };
    gltf.pointerClip('go', [
      `/nodes/${BODY_NODE}/extensions/KHR_node_visibility/visible`,
      [0, 1, 2],
      Uint8Array.of(0, 1, 1),
      1,
      'STEP',
    ]);
    const { scene, model } = await show(gltf);
    await expectPixels(scene, [BODY, CLEAR], [LID, CLEAR], [OTHER, BLUE]);
    expect(scene.pick(...LID)).to.equal(null);
    Object.assign(model, { paused: true, animation: 'go', currentTime: 1.5 });
    await expectPixels(scene, [BODY, RED], [LID, GREEN]);
    model.animation = null;
    await expectPixels(scene, [BODY, CLEAR]);
  });

  it('moves nodes and weights', async () => {
    const gltf = new Gltf();
    const shift = (x, y) => ({ POSITION: gltf.accessor(Array(4).fill([x, y, 0]).flat(), 3) });
    for (let count = 0; count < 2; count++) gltf.node({ mesh: gltf.mesh(SQUARE, { targets: [shift(-2, 0), shift(0, 4)] }) });
    gltf.pointerClip(
      'go',
      ['/nodes/0/translation', [0, 2], [0, 0, 0, 6, 0, 0], 3],
      ['/nodes/0/weights', [0, 2], [0, 0, 0, -1]],
      ['/nodes/1/weights/1', [0, 2], [0, 1]],
    );
    const { model } = await show(gltf, '', `${PLAYING} current-time="1" unlit`);
    const { min, max } = model.getBounds();
    expectNear([...min, ...max], [-0.5, -2.5, 0, 3.5, 2.5, 0]);
  });

  it('changes material factors in linear light, for one element, and back', async () => {
    const gltf = machine();
    gltf.pointerClip('go', ['/materials/1/pbrMetallicRoughness/baseColorFactor', [0, 2], [1, 0, 0, 1, 0, 0, 1, 1], 4]);
    const { scene, model } = await show(gltf, '', `${PLAYING} current-time="1"`);
    scene.append(Object.assign(document.createElement('d3-model'), { src: model.src, position: [0, -4, 0] }));
    const half = Math.round(255 * toSrgb(0.5));
    await expectPixels(scene, [BODY, [half, 0, half, 255]], [LID, GREEN], [[30, 90], RED]);
    model.animation = 'lift';
    await expectPixels(scene, [BODY, RED]);
  });

  it("changes a material extension's factor to what a file that holds that value shows", async () => {
    const glowing = (emissiveStrength) => {
      const gltf = new Gltf();
      const extensions = { KHR_materials_emissive_strength: { emissiveStrength } };
      gltf.node({ mesh: gltf.mesh(SQUARE, { material: gltf.add('materials', { emissiveFactor: [0.1, 0, 0], extensions }) }) });
      gltf.pointerClip('go', ['/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength', [0, 2], [0, 8]]);
      return gltf;
    };
    const expected = await pixelsOf((await show(glowing(4))).scene);
    const { scene, model } = await show(glowing(0), '', PLAYING);
    expect(countDifferent(await pixelsOf(scene), expected)).to.equal(100);
    model.currentTime = 1;
    expect(countDifferent(await pixelsOf(scene), expected)).to.equal(0);
  });

  it('slides a texture without sending it again', async () => {
    const gltf = new Gltf();
    const image = await png(...Array(8).fill([...Array(4).fill('red'), ...Array(4).fill('blue')]));
    const index = gltf.add('textures', { source: gltf.add('images', { bufferView: gltf.view(image) }) });
    const material = gltf.unlit([1, 1, 1, 1], { baseColorTexture: { index, extensions: { KHR_texture_transform: {} } } });
    gltf.node({ mesh: gltf.mesh(SQUARE, { material }), scale: [8, 8, 8] });
    const pointer = '/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/offset';
    gltf.pointerClip('go', [pointer, [0, 2], [0, 0, 1, 0], 2]);
    const { scene, model } = await show(gltf, '', PLAYING);
    await expectPixels(scene, [BODY, RED], [OTHER, BLUE]);
    const copies = [];
    spy(GPUQueue.prototype, 'copyExternalImageToTexture', () => copies.push(1));
    expect(await bytesUploadedBy(scene, () => (model.currentTime = 1))).to.be.below(2000);
    await expectPixels(scene, [BODY, BLUE], [OTHER, RED]);
    expect(copies).to.have.length(0);
  });

  it('leaves out a pointer to what is not there, or not a value', async () => {
    const errors = collectErrors();
    const gltf = machine();
    const pointers = ['normalTexture/scale', '__proto__/tainted', 'constructor/prototype/tainted', 'normalTexture'];
    gltf.pointerClip(
      'go',
      ...pointers.map((rest) => [`/materials/1/${rest}`, [0, 1], [1, 2]]),
      ['/cameras/0/perspective/yfov', [0], [1]],
      [`/nodes/${LID_NODE}/translation`, [0], [4, 2, 0], 3],
    );
    const { scene } = await show(gltf, '', PLAYING);
    await expectPixels(scene, [BODY, RED], [[70, 30], GREEN]);
    expect(errors.map((error) => /animation of \/materials\/1\/(\S+) is left out/.exec(error)[1])).to.deep.equal(pointers);
    expect({}.tainted).to.equal(undefined);
  });
});

describe('KHR_lights_punctual', () => {
  const [ALBEDO, SIDE] = [0.5, 100];

  /** A matt wall that fills the view, with a light 2 in front of it. */
  function litWall(light) {
    const gltf = new Gltf();
    const material = gltf.add('materials', {
      pbrMetallicRoughness: { baseColorFactor: [ALBEDO, ALBEDO, ALBEDO, 1], metallicFactor: 0 },
    });
    gltf.node({ mesh: gltf.mesh({ ...SQUARE, normals: Array(4).fill([0, 0, 1]).flat() }, { material }), scale: [10, 10, 10] });
    gltf.node({
      name: 'lamp',
      translation: [1, 0, 2],
      rotation: [0, 0.1, 0, 0.995],
      extensions: { KHR_lights_punctual: { light: 0 } },
    });
    gltf.json.extensions = { KHR_lights_punctual: { lights: [light] } };
    return gltf;
  }

  const middleOf = async (scene) => toLinear((await pixelsOf(scene)).at(60, 50)[0] / 255);

  it('shines as in three.js', async () => {
    const renderer = new THREE.WebGLRenderer({ alpha: true, preserveDrawingBuffer: true });
    renderer.setSize(SIDE, SIDE);
    const camera = new THREE.OrthographicCamera(-5, 5, 5, -5, 1, 100).translateZ(50);
    for (const light of [
      { type: 'directional', intensity: 3, color: [1, 0.5, 0.2] },
      { type: 'point', intensity: 15 },
      { type: 'point', intensity: 15, range: 4 },
      { type: 'spot', intensity: 15, spot: { innerConeAngle: 0.3, outerConeAngle: 1 } },
    ]) {
      const gltf = litWall(light);
      const { scene } = await show(gltf, '<d3-light hidden></d3-light>');
      scene.toneMapping = 'none';
      renderer.render((await new GLTFLoader().parseAsync(gltf.glb().buffer, '')).scene, camera);
      const expected = pixelsOfImage(renderer.domElement);
      expect(expected.at(60, 50)[0]).to.be.above(150);
      expect(countDifferent(await pixelsOf(scene), expected, 5), JSON.stringify(light)).to.equal(0);
      scene.remove();
    }
    renderer.dispose();
  });

  it('adds to the rig, follows its part and its clip, and goes with no-lights', async () => {
    const gltf = litWall({ type: 'point', intensity: 2 });
    gltf.pointerClip('go', ['/extensions/KHR_lights_punctual/lights/0/intensity', [0, 2], [2, 6]]);
    const { scene, model, part } = await show(gltf, '<d3-part name="lamp"></d3-part>', 'no-lights');
    scene.toneMapping = 'none';
    const rig = await middleOf(scene);
    const expectAdded = async (candela, distance) =>
      expectNear((await middleOf(scene)) - rig, (ALBEDO / Math.PI) * (candela / distance ** 2), 0.012);
    expect(rig).to.be.above(0.2);
    model.noLights = false;
    await expectAdded(2, 2);
    Object.assign(model, { paused: true, animation: 'go', currentTime: 1 });
    await expectAdded(4, 2);
    part.position = [0, 0, 2];
    await expectAdded(4, 4);
    part.hidden = true;
    await expectAdded(0, 1);
  });
});

describe('model.ignored', () => {
  const using = (extensionsUsed, extensionsRequired) => {
    const gltf = machine();
    Object.assign(gltf.json, { extensionsUsed, extensionsRequired });
    return gltf;
  };

  it('lists the extensions that are left out', async () => {
    const { model } = await show(using(['KHR_materials_sheen', 'ACME_sound', 'KHR_lights_punctual'], ['KHR_node_visibility']));
    expect(model.ignored).to.deep.equal(['ACME_sound']);
  });

  it('gives an error for a required one, and still draws if it is only a material', async () => {
    const errors = collectErrors();
    const { scene, model } = await show(using(['KHR_materials_fur'], ['KHR_materials_fur']));
    await expectPixels(scene, [BODY, RED]);
    expect(model.ignored).to.deep.equal(['KHR_materials_fur']);
    model.src = using(['ACME_packing'], ['ACME_packing']).file();
    await expectPixels(scene, [BODY, CLEAR]);
    expect(errors.map((error) => /requires the glTF extension (\w+)/.exec(error)[1])).to.deep.equal([
      'KHR_materials_fur',
      'ACME_packing',
    ]);
  });
});
