// Which tiles a view gets.
import { expect } from 'chai';
import { BLUE, CLEAR, GREEN, RED } from '../../support/colors.js';
import { expectNear, mount, pixelsOf } from '../../support/scene.js';
import { serve } from '../../support/tiles/server.js';
import { box, floors, glb, subtree, tile, tileset } from '../../support/tiles/tilesets.js';
import { countOf, expectGround, heightsOver, LEVELS, look, servePyramid, start, tilesTag } from './support.js';

const ALL = box([-64, -64, 64, 64]);

describe('a tileset', () => {
  it('replaces a tile that errs by over 16 pixels, or by what `detail` allows', async () => {
    const site = servePyramid();
    const { scene, tiles } = start(tilesTag(site), 210);
    const expectLevel = async (level) => {
      await expectGround(scene, [-20, -25, LEVELS[level]], [20, 25, LEVELS[level]]);
      expect(heightsOver(scene, 20, 25)).to.deep.equal([0 - level / 2]);
    };
    await expectLevel(0);
    expect(site.paths()).to.deep.equal(['tileset.json', '0-0-0.glb']);
    const bounds = tiles.getBounds();
    expectNear([...bounds.min, ...bounds.max], [-64, -2, -64, 64, 2, 64], 1e-3);
    look(scene, 190);
    await expectLevel(1);
    expect(site.paths(/^2/)).to.deep.equal([]);
    for (const [detail, level] of [
      [1, 0],
      [0.25, 2],
      [0, 2],
      [null, 1],
    ]) {
      scene.detail = detail;
      await expectLevel(level);
    }
    expect(tiles.getBounds()).to.deep.equal(bounds);
  });

  it('adds to a tile under ADD, and asks only for what is in view', async () => {
    const site = servePyramid({ refine: 'ADD' });
    const { scene } = start(tilesTag(site));
    look(scene, 10, 48, -48);
    await scene.whenRendered();
    expect(heightsOver(scene, 47, -48)).to.deep.equal([0, -0.5, -1]);
    expect(site.paths(/glb/).sort()).to.deep.equal(['0-0-0.glb', '1-1-0.glb', '2-3-0.glb']);
  });

  it('is fitted whole, and refined by distance in perspective', async () => {
    const scene = await mount(tilesTag(servePyramid()), { attributes: 'no-antialias' });
    for (const x of [-64, 64]) for (const z of [-64, 64]) expect(scene.camera.project([x, 0, z]).visible).to.equal(true);
    // With 100 pixels over 45 degrees, an error of 16 m is 16 pixels at 121 m.
    Object.assign(scene.camera, { position: [0, 20, 150], target: [0, 0, 0] });
    await scene.whenRendered();
    expect([heightsOver(scene, 9, 50), heightsOver(scene, 9, -50)]).to.deep.equal([[-1], [-0.5]]);
  });

  it('follows external tilesets, through empty tiles, with their transforms and folders', async () => {
    const moved = (x, scale) => [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, 0, 0, 1];
    const small = [-5, -5, 5, 5];
    const link = (x, uri) => tile(box([-10, -10, 10, 10]), uri, 40, { transform: moved(x, 1) });
    const site = serve({
      'tileset.json': tileset(
        tile(box([-50, -50, 950, 50]), null, 99, { children: [link(20, 'east/set.json'), link(900, 'far.json')] }),
        '1.0',
      ),
      'east/set.json': tileset(
        tile(box(small), 'a.glb', 20, { transform: moved(0, 2), children: [tile(box(small), '../b.glb')] }),
      ),
      'east/a.glb': glb(floors(small), RED),
      'b.glb': glb(floors([-5, -5, 5, 0, 1]), GREEN),
    });
    const { scene } = start(tilesTag(site));
    await expectGround(scene, [28, -8, GREEN], [20, 5, CLEAR], [8, -5, CLEAR]);
    expect(heightsOver(scene, 28, -5)).to.deep.equal([2]);
  });

  it('shows a tile with a request volume only to a camera inside it', async () => {
    const viewerRequestVolume = box([0, -64, 64, 64], 0, 600);
    const site = serve({
      'tileset.json': tileset(
        tile(ALL, 'a.glb', 99, { refine: 'ADD', children: [tile(ALL, 'b.glb', 0, { viewerRequestVolume })] }),
      ),
      'a.glb': glb(floors([-64, -64, 64, 64]), RED),
      'b.glb': glb(floors([-64, -64, 64, 64, 1]), BLUE),
    });
    const { scene } = start(tilesTag(site));
    look(scene, 100, -10);
    await expectGround(scene, [0, 0, RED]);
    expect(site.paths('b.glb')).to.deep.equal([]);
    look(scene, 100, 10);
    await expectGround(scene, [0, 0, BLUE]);
    look(scene, 100, -10);
    await expectGround(scene, [0, 0, RED]);
  });

  for (const [subdivisionScheme, leaves] of Object.entries({
    QUADTREE: [
      [3, 6, 1],
      [3, 1, 4],
      [2, 2, 3],
    ],
    OCTREE: [
      [3, 6, 1, 7],
      [3, 1, 4, 2],
      [2, 2, 3, 0],
    ],
  })) {
    it(`finds the tiles of a sparse implicit ${subdivisionScheme.toLowerCase()}, and asks for no others`, async () => {
      const ancestors = ([level, ...cell]) =>
        Array.from({ length: level + 1 }, (_, up) => [level - up, ...cell.map((part) => part >> up)]);
      const all = [...new Map(leaves.flatMap(ancestors).map((key) => [`${key}`, key])).values()];
      const middleOf = ([level, ...cell]) => cell.map((part) => ((part + 0.5) * 128) / 2 ** level - 64);
      const files = {};
      for (const key of all.filter(([level]) => level % 2 === 0))
        files[`${key.join('/')}.subtree`] = subtree(key, 2, all, leaves);
      leaves.forEach((key, at) => {
        const [x, north, y = 0] = middleOf(key);
        files[`${key.join('/')}.glb`] = glb(floors([x - 6, -north - 6, x + 6, -north + 6, y]), LEVELS[at]);
      });
      const name = subdivisionScheme === 'OCTREE' ? '{level}/{x}/{y}/{z}' : '{level}/{x}/{y}';
      const implicitTiling = { subdivisionScheme, subtreeLevels: 2, availableLevels: 4, subtrees: { uri: `${name}.subtree` } };
      files['tileset.json'] = tileset(
        tile(box([-64, -64, 64, 64], -64, 64), `${name}.glb`, 200, { refine: 'ADD', implicitTiling }),
      );
      const site = serve(files);
      const { scene } = start(tilesTag(site));
      // Close views find each tile only if its volume is where its content is.
      for (const [at, key] of leaves.entries()) {
        const [x, north, y = 0] = middleOf(key);
        Object.assign(look(scene, 4, x, -north), { near: 498 - y, far: 502 - y });
        expect(countOf(await pixelsOf(scene), LEVELS[at]), `${key}`).to.equal(100 * 100);
        expect(site.paths(/glb/)).to.have.length(at + 1);
      }
      expect(site.paths().sort()).to.deep.equal(Object.keys(files).sort());
    });
  }
});
