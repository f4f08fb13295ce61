// What a tile may hold, and what its hits say.
import { expect } from 'chai';
import { BLUE, CLEAR, GREEN, RED, WHITE } from '../../support/colors.js';
import { collectErrors, expectNear } from '../../support/scene.js';
import { serve } from '../../support/tiles/server.js';
import { addMetadata, b3dm, box, cmpt, floors, glb, i3dm, pnts, tile, tileset } from '../../support/tiles/tilesets.js';
import { expectGround, heightsOver, hitOver, servePyramid, start, tilesTag } from './support.js';

const ALL = box([-50, -50, 50, 50], -10, 10);
const HOUSES = [
  { name: 'Mühle', storeys: 3 },
  { name: 'Silo', storeys: 300 },
];
const BATCH = {
  name: HOUSES.map(({ name }) => name),
  storeys: Object.assign(Uint16Array.of(3, 300), { as: { componentType: 'UNSIGNED_SHORT', type: 'SCALAR' } }),
};
/** The second house lies to the north-west, and the first to the south-east. */
const PAIR = floors([-30, -30, -10, -10, 2], [10, 10, 30, 30, 4]);
const PLACES = [
  [-20, 2, -20],
  [20, 4, 20],
];
const IDS = [1, 1, 1, 1, 0, 0, 0, 0];
const SLAB = floors([-5, -5, 5, 5]);

async function show(files, attributes) {
  const contents = Object.keys(files).flatMap((uri) => (uri.startsWith('linked') ? [] : { uri }));
  const root = tile(ALL, null, 0, contents.length > 1 ? { contents } : { content: contents[0] });
  const parts = start(tilesTag(serve({ ...files, 'tileset.json': tileset(root) }), attributes));
  await parts.scene.whenRendered();
  return parts;
}

const batched = () =>
  b3dm(
    glb(PAIR, RED, (gltf) => ({ primitive: { attributes: { _BATCHID: gltf.accessor(IDS, 1) } } })),
    { BATCH_LENGTH: 2 },
    BATCH,
  );

function withMeshFeatures(gltf) {
  addMetadata(gltf, HOUSES);
  gltf.json.extensionsUsed.push('EXT_mesh_features');
  const extensions = { EXT_mesh_features: { featureIds: [{ featureCount: 2, attribute: 0, propertyTable: 0 }] } };
  return { primitive: { attributes: { _FEATURE_ID_0: gltf.accessor(IDS, 1) }, extensions } };
}

function withInstanceFeatures(gltf) {
  addMetadata(gltf, HOUSES);
  gltf.json.extensionsUsed.push('EXT_mesh_gpu_instancing', 'EXT_instance_features');
  const attributes = { TRANSLATION: gltf.accessor(PLACES.flat(), 3), _FEATURE_ID_0: gltf.accessor([1, 0], 1) };
  const featureIds = [{ featureCount: 2, attribute: 0, propertyTable: 0 }];
  return { node: { extensions: { EXT_mesh_gpu_instancing: { attributes }, EXT_instance_features: { featureIds } } } };
}

describe("a tile's content", () => {
  const ids = { BATCH_ID: Uint16Array.of(1, 0) };
  const red = { RGB: Uint8Array.of(255, 0, 0, 255, 0, 0) };
  for (const [name, files] of Object.entries({
    b3dm: () => ({ 'a.b3dm': batched() }),
    i3dm: () => ({ 'a.i3dm': i3dm(glb(SLAB, RED), PLACES, ids, BATCH) }),
    'i3dm that names its model': () => ({
      'a.i3dm': i3dm('linked.glb', PLACES.toReversed(), {}, BATCH),
      'linked.glb': glb(SLAB, RED),
    }),
    pnts: () => ({ 'a.pnts': pnts(PLACES, { ...red, ...ids, BATCH_LENGTH: 2 }, BATCH) }),
    'cmpt, nested, in a file with no extension': () => ({ a: cmpt(cmpt(batched())) }),
    EXT_mesh_features: () => ({ 'a.glb': glb(PAIR, RED, withMeshFeatures) }),
    EXT_instance_features: () => ({ 'a.glb': glb(SLAB, RED, withInstanceFeatures) }),
  })) {
    it(`is drawn, and hits have properties: ${name}`, async () => {
      const { scene, tiles } = await show(files(), 'point-size="8px" unlit');
      await expectGround(scene, [-20, -20, RED], [20, 20, RED], [-20, 20, CLEAR], [20, -20, CLEAR]);
      PLACES.forEach(([x, y, z], at) => {
        const { element, point, properties } = hitOver(scene, x, z);
        expectNear([...point], [x, y, z], 1e-3);
        expect([element, properties]).to.deep.equal([tiles, HOUSES[1 - at]]);
      });
    });
  }

  it('may be several files, each with its own centre, turns, scales and packing', async () => {
    const arm = glb(floors([0, -2, 10, 2]), GREEN);
    // Its X, which a glTF's is too, turns to the north.
    const turned = { NORMAL_RIGHT: Float32Array.of(0, 1, 0), NORMAL_UP: Float32Array.of(-1, 0, 0), SCALE: Float32Array.of(2) };
    const packed = {
      POSITION: undefined,
      POSITION_QUANTIZED: Uint16Array.of(65_535, 0, 0),
      QUANTIZED_VOLUME_OFFSET: [20, -30, 1],
      QUANTIZED_VOLUME_SCALE: [10, 10, 10],
      CONSTANT_RGBA: BLUE,
    };
    const files = {
      'a.cmpt': cmpt(
        b3dm(glb(SLAB, RED), { RTC_CENTER: [-30, 30, 5] }),
        i3dm(arm, [[0, 0, 0]], { ...turned, RTC_CENTER: [30, 0, 0] }),
      ),
      'b.pnts': pnts([[0, 0, 0]], packed),
      'c.glb': glb(floors([-35, 25, -25, 35]), WHITE),
    };
    const { scene } = await show(files, 'point-size="8px" unlit');
    await expectGround(scene, [-30, -30, RED], [30, -18, GREEN], [36, 0, CLEAR], [30, 30, BLUE], [-30, 30, WHITE]);
    expect(heightsOver(scene, -29, -30)).to.deep.equal([5]);
    expect([hitOver(scene, -30, -30).properties, hitOver(scene, -30, 30).properties]).to.deep.equal([null, null]);
  });

  it('is recoloured, moved, decaled, cut and hidden as a model is', async () => {
    const errors = collectErrors();
    const { scene, tiles } = start(
      `${tilesTag(servePyramid())}<d3-decal position="-30 0 -30" size="20" fill="white"></d3-decal>`,
      140,
    );
    await expectGround(scene, [-30, -30, WHITE], [30, 30, GREEN]);
    Object.assign(tiles, { color: 'red', clip: '1 0 0 20', position: '0 3 0' });
    await expectGround(scene, [-30, -30, WHITE], [10, 30, RED], [30, 30, CLEAR]);
    expect([heightsOver(scene, 10, 30), heightsOver(scene, 30, 31)]).to.deep.equal([[2.5], []]);
    // Tiles that come later get the same.
    scene.camera.height = 80;
    tiles.noDecals = true;
    await expectGround(scene, [-30, -30, RED], [30, 30, CLEAR]);
    expect(heightsOver(scene, 10, 30)).to.deep.equal([2]);
    tiles.color = null;
    await expectGround(scene, [10, 30, BLUE]);
    tiles.hidden = true;
    await expectGround(scene, [10, 30, CLEAR]);
    expect([hitOver(scene, 10, 30), errors]).to.deep.equal([null, []]);
  });
});
