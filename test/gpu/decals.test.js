import { expect } from 'chai';
import fc from 'fast-check';
import { paths } from '../src/drawing/paths.js';
import { setPixelRatio } from '../support/browser.js';
import { BLACK, BLUE, GREEN, RED, WHITE } from '../support/colors.js';
import { canvasOf, countDifferent, expectColor, expectNear, pixelsAt, pixelsOf } from '../support/scene.js';
import { expectLikeSvg, FLOOR, fromAbove, inkOf, quadrants, tag, thicknessAt } from './decal-scenes.js';

function setAll(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

describe("decals from above, on hills, beside the browser's SVG", () => {
  it('fill seeded paths under both rules', async () => {
    const scene = await fromAbove('fill="red"');
    for (const [index, path] of fc.sample(paths('MLLLCQAZ', 4.5), { numRuns: 12, seed: 5 }).entries()) {
      const rule = index % 2 ? 'evenodd' : 'nonzero';
      setAll(scene.lastChild, { path, 'fill-rule': rule });
      await expectLikeSvg(scene, tag('path', { d: path, fill: 'red', 'fill-rule': rule }), 3);
    }
  });

  it('stroke seeded paths with every join, cap and dash, in units and in pixels', async () => {
    const scene = await fromAbove('stroke="red"');
    // SVG draws a dot for a subpath with no length, where we draw nothing.
    const samples = fc.sample(
      paths('MLLLLLLAZ', 4, 4).filter((path) => !/[MZ][-\d. ]*Z/.test(path)),
      { numRuns: 27, seed: 7 },
    );
    for (const [index, path] of samples.entries()) {
      const join = ['round', 'miter', 'bevel'][index % 3],
        cap = ['round', 'butt', 'square'][Math.floor(index / 3) % 3];
      const dash = [[], [1.5, 0.9], [2, 1, 0.5]][Math.floor(index / 9)];
      const written = (units) => (index % 2 ? `${units * 10}px` : units);
      setAll(scene.lastChild, {
        path,
        join,
        cap,
        'stroke-width': written(0.6),
        dash: dash.map(written).join(' '),
        'dash-offset': written(0.4),
      });
      const stroke = {
        'stroke-width': 0.6,
        'stroke-linejoin': join,
        'stroke-linecap': cap,
        'stroke-dasharray': dash,
        'stroke-dashoffset': 0.4,
      };
      await expectLikeSvg(scene, tag('path', { d: path, fill: 'none', stroke: 'red', ...stroke }), 4);
    }
  });

  it('join the dashes that meet where a ring closes, but cap one that goes all the way round', async () => {
    const d = 'M-3 3L4 3L0 -3Z';
    const scene = await fromAbove(`path="${d}" stroke="red" stroke-width="1" join="bevel" cap="square"`);
    const stroke = { stroke: 'red', 'stroke-linejoin': 'bevel', 'stroke-linecap': 'square' };
    for (const [dash, offset] of [
      ['4 2', 0],
      ['4 2', 0.5],
      ['30', 1],
    ]) {
      setAll(scene.lastChild, { dash, 'dash-offset': offset });
      await expectLikeSvg(
        scene,
        tag('path', { d, fill: 'none', ...stroke, 'stroke-dasharray': dash, 'stroke-dashoffset': offset }),
        1,
      );
    }
  });

  it('draw segments, dots, arrowheads and hairlines', async () => {
    const scene = await fromAbove(
      'color="red" topology="segments" points="-4 -3 4 -3, 4 2 -4 2" stroke-width="6px" arrow="end" cap="butt"',
    );
    await expectLikeSvg(
      scene,
      `<path d="M-4-3H2.5M4 2H-2.5" stroke="red" stroke-width=".6"/>
      <path d="M4-3l-1.8.9v-1.8zM-4 2l1.8.9v-1.8z" fill="red"/>`,
    );
    setAll(scene.lastChild, { arrow: 'none', cap: 'round', dash: '0 1.5' });
    await expectLikeSvg(
      scene,
      '<path d="M-4-3H4M4 2H-4" stroke="red" stroke-width=".6" stroke-linecap="round" stroke-dasharray="0 1.5"/>',
    );
    setAll(scene.lastChild, { dash: 'none', 'stroke-width': '0.25px' });
    expectNear(thicknessAt(await pixelsOf(scene), { x: 50 }), 0.5, 0.02);
  });

  it('outline both rings of a concave, hatched polygon, with no gap to the fill and an empty hole', async () => {
    const path = 'M-4-4H4L1 0L4 4H-4Z M-3-1V2H-1V-1Z';
    const scene = await fromAbove(`path="${path}" fill="red" stroke="red" stroke-width="4px" dash="8px 6px" cap="butt"`);
    const svg = { d: path, stroke: 'red', 'stroke-width': 0.4, 'stroke-dasharray': '.8 .6', 'stroke-linejoin': 'round' };
    await expectLikeSvg(scene, tag('path', { ...svg, fill: 'red' }));
    const solid = await pixelsOf(scene);
    setAll(scene.lastChild, { fill: 'lime', stipple: 'hatch' });
    await expectLikeSvg(scene, tag('path', { ...svg, fill: 'none' }));
    const hatched = await pixelsOf(scene);
    for (let x = 13; x < 50; x++) expect(hatched.at(x, 25)[1]).to.equal((x + 25) % 8 < 2 ? 255 : 0);
    for (let x = 23; x < 37; x++) expectColor(hatched.at(x, 55), BLACK, 0);
    for (let x = 10; x < 20; x++) expectColor(solid.at(x, 55), RED, 0);
  });

  it('draw 100,000 points, zoomed in or out, and 10,000 specks by their area', async () => {
    const scene = await fromAbove('fill="red"', FLOOR);
    const decal = scene.lastChild;
    const turns = Array.from({ length: 100_000 }, (_, at) => (at / 50_000) * Math.PI);
    const ring = turns.map((turn) =>
      [Math.cos(turn), Math.sin(turn)].map((part) => part * (4 + 0.3 * Math.sin(turn * 9) + 0.002 * Math.sin(turn * 3000))),
    );
    decal.points = ring;
    await expectLikeSvg(scene, tag('polygon', { points: ring.filter((_, at) => at % 100 === 0), fill: 'red' }));
    setAll(decal, { scale: 1000, position: '-4000 0 0' });
    const near = [...ring.slice(-40), ...ring.slice(0, 40)].map(([x, z]) => [x * 1000 - 4000, z * 1000]);
    await expectLikeSvg(scene, tag('polygon', { points: [[-20, -20], ...near, [-20, 20]], fill: 'red' }));
    const specks = Array.from({ length: 10_000 }, (_, at) => `M${at % 100} ${Math.floor(at / 100)}h.5v.5h-.5z`);
    setAll(decal, { scale: 0.01, position: '0 0 0', path: specks.join('') });
    expectNear(inkOf(await pixelsOf(scene)), 25, 1);
  });
});

describe('the paint of a decal', () => {
  it('is its CSS colour, blended as CSS does', async () => {
    const scene = await fromAbove('size="4" fill="#4080c0"', FLOOR.replace('black', '#806040'));
    const cases = [
      [{}, [64, 128, 192]],
      [{ opacity: 0.5 }, [96, 112, 128]],
      [{ opacity: 1, blend: 'add' }, [192, 224, 255]],
      [{ blend: 'multiply' }, [32, 48, 48]],
      [{ fill: '#4080c080' }, [80, 72, 56]],
    ];
    for (const [change, expected] of cases) {
      Object.assign(scene.lastChild, change);
      expectColor((await pixelsOf(scene)).at(50, 50), [...expected, 255]);
    }
  });

  it('defaults to a white unit square, and is clipped by `size`', async () => {
    const scene = await fromAbove('');
    expectNear(inkOf(await pixelsOf(scene)), 100, 0.5);
    setAll(scene.lastChild, { points: '-9 -9, 9 9, -9 9', size: '4 2' });
    await expectLikeSvg(scene, '<path d="M-2-1H-1L1 1H-2z" fill="red"/>');
  });

  it('lays an image over the bounds, in tiles, by uvs and along a line', async () => {
    const scene = await fromAbove('size="8"');
    const expectCorners = async (change, spots, colors = [RED, GREEN, BLUE, WHITE]) => {
      Object.assign(scene.lastChild, change);
      const pixels = await pixelsOf(scene);
      spots.forEach(([x, y], at) => expectColor(pixels.at(x, y), colors[at], 2, `${Object.keys(change)} at ${x} ${y}`));
    };
    await expectCorners({ src: quadrants() }, [
      [10, 10],
      [89, 10],
      [10, 89],
      [89, 89],
    ]);
    await expectCorners({ tile: 4 }, [
      [60, 20],
      [40, 60],
      [20, 40],
      [80, 80],
    ]);
    const triangles = {
      topology: 'triangles',
      points: '-4 -4 4 -4 4 4, -4 -4 -4 4 4 4',
      uvs: '1 1 0 1 0 0, 1 1 1 0 0 0',
      size: null,
      tile: null,
    };
    await expectCorners(triangles, [
      [75, 75],
      [25, 75],
      [75, 25],
      [25, 25],
    ]);
    const line = { topology: 'polyline', points: '-4 -4, -3 -4, -3 3', uvs: null, strokeWidth: 1.6, cap: 'butt' };
    await expectCorners(line, [
      [24, 25],
      [24, 60],
      [16, 25],
      [16, 60],
    ]);
    await expectCorners({ tile: 4 }, [
      [24, 50],
      [24, 30],
      [16, 50],
      [16, 70],
    ]);
  });

  it('minifies a tiled image evenly, with no seam where the depth jumps', async () => {
    const scene = await fromAbove(
      'size="10" tile="0.05"',
      `${FLOOR}<d3-box size="3 20 3" rotation="0 20 0" color="black" unlit></d3-box>`,
    );
    scene.lastChild.src = canvasOf([
      ['#000', '#fff'],
      ['#fff', '#000'],
    ]);
    expect((await pixelsOf(scene)).count(([red]) => Math.abs(red - 188) > 3)).to.equal(0);
    scene.lastChild.tile = 40;
    scene.lastChild.src = quadrants();
    scene.lastChild.position = '-10 0 -10';
    scene.lastChild.size = 40;
    expect((await pixelsOf(scene)).count((color) => color.join() !== '255,255,255,255')).to.equal(0);
  });

  it('keeps stripes that run away from the eye sharp at a grazing angle', async () => {
    const scene = await fromAbove('size="12" tile="1"', FLOOR);
    scene.firstChild.outerHTML = '<d3-camera position="0 1 10" target="0 0 0"></d3-camera>';
    scene.lastChild.src = canvasOf(
      [
        ['#000', '#fff'],
        ['#000', '#fff'],
      ],
      32,
    );
    const pixels = await pixelsOf(scene);
    expect([pixels.at(53, 50)[0], pixels.at(47, 50)[0]].toSorted((a, b) => a - b)).to.satisfy(
      ([dark, light]) => light - dark > 200,
    );
  });

  it('gives a stipple one bit to a CSS pixel, and keeps pixel widths, at any ratio and without antialiasing', async () => {
    const rows = Array.from({ length: 32 }, (_, y) => (y === 20 ? 'C0000001' : '0')).join(' ');
    await setPixelRatio(2);
    const scene = await fromAbove(`size="12" stipple="${rows}"`, FLOOR, { attributes: 'no-antialias' });
    const pixels = await pixelsOf(scene);
    expect([63, 64, 67, 68, 125, 126].map((x) => pixels.at(x, 104)[0])).to.deep.equal([255, 255, 255, 0, 0, 255]);
    expect(inkOf(pixels)).to.equal(11 * 3 * 4);
    setAll(scene.lastChild, { stipple: 'none', path: 'M-9 0H9', stroke: 'red', 'stroke-width': '5px' });
    expectNear(thicknessAt(await pixelsOf(scene), { x: 50 }), 10, 0.05);
  });

  it('moves dashes toward the end with `flow`, and rests without it', async () => {
    const scene = await fromAbove('path="M-9 0H9" stroke="red" stroke-width="1" cap="butt" dash="2" flow="1"', FLOOR);
    const moved = await pixelsAt(scene, 0.5);
    Object.assign(scene.lastChild, { flow: 0, dashOffset: -0.5 });
    expect(countDifferent(moved, await pixelsOf(scene), 2)).to.equal(0);
    const { frames } = scene.stats;
    await scene.whenRendered();
    expect(scene.stats.frames).to.equal(frames);
  });
});
