import { expect } from 'chai';
import fc from 'fast-check';
import { setPixelRatio } from '../../support/browser.js';
import {
  canvasOf,
  collectErrors,
  countDifferent,
  expectColor,
  mount,
  pixelsAt,
  pixelsOf,
  pixelsOfImage,
} from '../../support/scene.js';

/** One unit is one pixel, and x, z are SVG's x, y. */
const PAGE = '<d3-camera projection="orthographic" height="100" position="50 50 50" target="50 0 50" up="0 0 -1"></d3-camera>';
const EYE = '<d3-camera fov="90" position="0 0 0" target="0 0 -1"></d3-camera>';
const WHITE = { attributes: 'background="white"' };
const flat = (points) => points.map(([x, y]) => `${x} 0 ${y}`).join();
const onPage = (attributes) => mount(`${PAGE}<d3-line ${attributes}></d3-line>`, WHITE);
const ink = (pixels, x, y) => 1 - pixels.at(x, y)[1] / 255;
const sum = (count, term) => Array.from({ length: count }, (_, index) => term(index)).reduce((a, b) => a + b);
const inkInColumn = (pixels, x) => sum(pixels.height, (y) => ink(pixels, x, y));
const inkInRow = (pixels, y) => sum(pixels.width, (x) => ink(pixels, x, y));

async function svgOf({ points, loop, width, join, cap, miterLimit, dash, dashOffset, opacity }) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100">
    <rect width="100" height="100" fill="white"/><path d="M${points.join('L')}${loop ? 'Z' : ''}" fill="none" stroke="black"
    stroke-width="${width}" stroke-linejoin="${join}" stroke-linecap="${cap}" stroke-miterlimit="${miterLimit}"
    stroke-dasharray="${dash.join() || 'none'}" stroke-dashoffset="${dashOffset}" opacity="${opacity}"/></svg>`)}`;
  await image.decode();
  return pixelsOfImage(image);
}

describe('a line, seen from above', () => {
  const real = (min, max) => fc.noBias(fc.integer({ min: min * 97, max: max * 97 })).map((value) => value / 97);
  const strokes = (join, cap) =>
    fc.record({
      points: fc.array(fc.tuple(real(-5, 105), real(-5, 105)), { minLength: 2, maxLength: 6 }),
      loop: fc.boolean(),
      width: real(2, 16),
      join: fc.constant(join),
      cap: fc.constant(cap),
      miterLimit: real(1, 8),
      dash: fc.array(real(9, 30), { maxLength: 3 }),
      dashOffset: real(-40, 40),
      opacity: fc.constantFrom(1, 0.6),
      unit: fc.constantFrom('', 'px'),
    });

  for (const join of ['round', 'miter', 'bevel']) {
    it(`matches SVG with ${join} joins and every cap`, async () => {
      const scene = await onPage('color="black"');
      const line = scene.querySelector('d3-line');
      for (const cap of ['round', 'butt', 'square']) {
        await fc.assert(
          fc.asyncProperty(strokes(join, cap), async (stroke) => {
            const { points, loop, width, miterLimit, dash, dashOffset, opacity, unit } = stroke;
            Object.assign(line, { points: flat(points), topology: loop ? 'loop' : null, join, cap, miterLimit, opacity });
            Object.assign(line, { width: width + unit, dash: dash.map((part) => part + unit), dashOffset: dashOffset + unit });
            // Four samples can be off by 3/8 of a pixel at a straight edge, and by more only at a corner.
            expect(countDifferent(await pixelsOf(scene), await svgOf(stroke), 128 * opacity)).to.be.at.most(3);
          }),
          { numRuns: 8, endOnFailure: true },
        );
      }
    });
  }

  it('keeps its width to a 5° bend, a reversal and repeated points, with no spike', async () => {
    const scene = await onPage('color="black" width="12" join="miter" cap="butt"');
    const base = { width: 12, join: 'miter', cap: 'butt', miterLimit: 4, dash: [], dashOffset: 0, opacity: 1 };
    for (const points of [
      [
        [10, 50],
        [70, 50],
        [10, 55.25],
      ],
      [
        [10, 50],
        [70, 50],
        [20, 50],
      ],
      [
        [10, 50],
        [50, 50],
        [90, 53.5],
      ],
      [
        [10, 20],
        [10, 20],
        [70, 20],
        [70, 20],
        [70, 20],
        [70, 80],
        [70, 80],
      ],
    ]) {
      scene.querySelector('d3-line').points = flat(points);
      expect(countDifferent(await pixelsOf(scene), await svgOf({ ...base, points }), 100), `${points}`).to.equal(0);
    }
  });

  it('matches SVG where dashes meet each other, the start, or themselves round a loop', async () => {
    const scene = await onPage('color="black" width="14" join="bevel"');
    const points = [
      [10, 21],
      [80, 44],
      [45, 80],
    ];
    const base = { points, width: 14, join: 'bevel', cap: 'square', miterLimit: 4, dashOffset: 0, opacity: 1 };
    for (const own of [
      { dash: [13.9] },
      { dash: [20], dashOffset: 20 },
      { dash: [300], loop: true },
      { dash: [70, 10], loop: true },
    ]) {
      const { loop, cap, dash, dashOffset } = { ...base, ...own };
      for (const unit of ['', 'px']) {
        const written = { topology: loop ? 'loop' : null, dash: dash.map((part) => part + unit), dashOffset: dashOffset + unit };
        Object.assign(scene.querySelector('d3-line'), { points: flat(points), cap, ...written });
        expect(countDifferent(await pixelsOf(scene), await svgOf({ ...base, ...own }), 120), `${dash}${unit}`).to.equal(0);
      }
    }
  });

  it('gives a square loop four equal corners', async () => {
    const scene = await onPage(
      'color="black" points="20 0 20, 80 0 20, 80 0 80, 20 0 80" topology="loop" width="10" join="miter"',
    );
    const pixels = await pixelsOf(scene);
    expect(pixels.count(([red]) => red === 0)).to.equal(70 * 70 - 50 * 50);
    expect(pixels.count(([red]) => red < 255)).to.equal(70 * 70 - 50 * 50);
  });

  it('is even through its joins and crossings when translucent', async () => {
    const scene = await onPage('color="black" opacity="0.5" width="30px" points="10 0 10, 50 0 70, 90 0 10, 10 0 30"');
    for (const join of ['round', 'miter', 'bevel']) {
      scene.querySelector('d3-line').join = join;
      const pixels = await pixelsOf(scene);
      for (let y = 56; y < 75; y++) for (let x = 45; x < 55; x++) expectColor(pixels.at(x, y), [127, 127, 127], 1);
      expect(pixels.count(([red]) => red < 126)).to.equal(0);
    }
  });

  it('draws a dot for one point given twice, and for dashes of no length', async () => {
    const scene = await onPage('color="black" width="10" points="50 0 50, 50 0 50"');
    const area = (pixels) => sum(100, (x) => inkInColumn(pixels, x));
    expect(area(await pixelsOf(scene))).to.be.closeTo(Math.PI * 25, 3);
    Object.assign(scene.querySelector('d3-line'), { points: '10 0 50, 95 0 50', dash: '0 20px' });
    expect(area(await pixelsOf(scene))).to.be.closeTo(Math.PI * 25 * 5, 15);
  });

  it('ends in the tip of its arrowhead, also on a finely divided path and on each of its segments', async () => {
    const scene = await onPage('color="black" width="8" arrow="both" points="10 0 50, 90 0 50"');
    const line = scene.querySelector('d3-line');
    const whole = await pixelsOf(scene);
    for (const [x, width] of [
      [9, 0],
      [13, 3.5],
      [32, 22.5],
      [50, 8],
      [67, 22.5],
      [86, 3.5],
      [90, 0],
    ]) {
      expect(inkInColumn(whole, x), `column ${x}`).to.be.closeTo(width, 0.6);
    }
    line.points = flat(Array.from({ length: 401 }, (_, index) => [10 + index / 5, 50]));
    expect(countDifferent(await pixelsOf(scene), whole, 70)).to.equal(0);
    Object.assign(line, { points: '10 0 20, 90 0 20, 90 0 80, 10 0 80', topology: 'segments', arrow: 'end' });
    const pairs = await pixelsOf(scene);
    expect([ink(pairs, 68, 12), ink(pairs, 32, 12), ink(pairs, 68, 88), ink(pairs, 32, 88)]).to.deep.equal([1, 0, 0, 1]);
  });

  it('blends the colours of its points as a CSS gradient does', async () => {
    const pixels = await pixelsOf(await onPage('width="10" points="0.5 0 50, 50.5 0 50, 100.5 0 50" colors="red #00f #0000"'));
    expectColor(pixels.at(25, 50), [128, 0, 128]);
    expectColor(pixels.at(75, 50), [128, 128, 255], 2);
  });

  it('runs an image evenly from start to end, round a corner, with its top on the left', async () => {
    const scene = await onPage('width="6" cap="butt" points="5 0 42, 5 0 50, 85 0 50"');
    const line = scene.querySelector('d3-line');
    const colors = Array.from({ length: 11 }, (_, index) => `rgb(${index * 25}, 0, 0)`);
    line.src = canvasOf([colors, colors.map(() => 'blue')]);
    let pixels = await pixelsOf(scene);
    expectColor(pixels.at(6, 44), [0, 0, 0]);
    for (let step = 1; step < 11; step++) expectColor(pixels.at(step * 8 + 1, 48), [step * 25, 0, 0], 1, `step ${step}`);
    expectColor(pixels.at(50, 51), [0, 0, 255]);
    line.src = canvasOf([['red', 'lime']], 32);
    for (const tile of ['20', '20px']) {
      line.tile = tile;
      pixels = await pixelsOf(scene);
      for (const x of [12, 32, 52, 72]) {
        expect([pixels.at(x, 50), pixels.at(x + 10, 50)]).to.deep.equal([
          [0, 255, 0, 255],
          [255, 0, 0, 255],
        ]);
      }
    }
  });

  it('moves its dashes toward the end, and draws frames only while they are in view', async () => {
    const scene = await onPage('color="black" width="4" cap="butt" dash="10 30" flow="20" points="0 0 50, 100 0 50"');
    const pixels = await pixelsAt(scene, 0.5);
    expect([ink(pixels, 15, 50), ink(pixels, 35, 50)]).to.deep.equal([1, 0]);
    const drawsOn = async () => {
      await scene.whenRendered();
      const { frames } = scene.stats;
      await scene.whenRendered();
      return scene.stats.frames > frames;
    };
    expect(await drawsOn()).to.equal(true);
    scene.querySelector('d3-line').position = '500 0 0';
    expect(await drawsOn()).to.equal(false);
  });

  it('carries pixel dashes through thousands of points', async () => {
    const scene = await onPage('color="black" width="4" cap="butt" dash="7px 6px" points="0 0 50, 100 0 50"');
    const plain = await pixelsOf(scene);
    scene.querySelector('d3-line').points = flat(Array.from({ length: 3001 }, (_, index) => [index / 30, 50]));
    expect(countDifferent(await pixelsOf(scene), plain)).to.equal(0);
  });

  it('reports a bad list once, and draws the rest', async () => {
    const errors = collectErrors();
    const scene = await onPage('color="black" width="4" points="0 0 50, 100 0 50" colors="red" dash="4px 2"');
    expect(errors).to.have.length(2);
    expect(errors.join()).to.match(/dash="4px 2".*all in px/);
    expect(errors.join()).to.match(/colors has 1 entries; expected one for each of the 2 points/);
    expect(inkInRow(await pixelsOf(scene), 50)).to.equal(100);
  });
});

describe('a line in perspective', () => {
  it('keeps its path and width where it passes behind the camera', async () => {
    const pixels = await pixelsOf(
      await mount(`${EYE}<d3-line points="1 -1 -10, 1 -1 10" width="10px" color="black"></d3-line>`, WHITE),
    );
    for (const x of [62, 75, 88]) expect(inkInColumn(pixels, x)).to.be.closeTo(10 * Math.SQRT2, 0.3);
    for (let y = 0; y < 100; y++) {
      for (let x = 0; x < 100; x++) if (Math.abs(x - y) > 8 || x + y < 101) expect(ink(pixels, x, y), `${x} ${y}`).to.equal(0);
    }
  });

  it('holds a pixel width at any depth and pixel ratio, and shrinks a world width', async () => {
    const scene = await mount(`${EYE}<d3-line points="-1 0 -1, 1 0 -1" width="6px" color="black"></d3-line>`, WHITE);
    const line = scene.querySelector('d3-line');
    for (const ratio of [1, 2, 1.25]) {
      await setPixelRatio(ratio);
      for (const [width, scale, z, expected] of [
        ['6px', 1, 0, 6],
        ['6px', 1000, 0, 6],
        [0.4, 1, -1, 10],
        [0.4, 1, -4, 4],
        [0.4, 2, -2, 10],
      ]) {
        Object.assign(line, { width, scale, position: [0, 0, z] });
        expect(inkInColumn(await pixelsOf(scene), 50 * ratio)).to.be.closeTo(expected * ratio, 0.26);
      }
    }
  });

  it('fixes an image to the line, however the camera moves', async () => {
    const scene = await mount(`${EYE}<d3-line points="0 -1 -1, 0 -1 -3, 0 -1 -9" width="6px" tile="2"></d3-line>`, WHITE);
    scene.querySelector('d3-line').src = canvasOf([['red', 'lime']], 32);
    for (const position of ['0 0 0', '0.6 0.5 0.4', '-1 0.2 -0.2']) {
      Object.assign(scene.camera, { position, target: '0 -0.5 -3' });
      const pixels = await pixelsOf(scene);
      [1.5, 2.5, 3.5, 4.5].forEach((distance, at) => {
        const { x, y } = scene.camera.project([0, -1, -distance]);
        expectColor(pixels.at(x, y), at % 2 ? [0, 255, 0] : [255, 0, 0], 40, `${distance} from ${position}`);
      });
    }
  });

  it('fixes world dashes to the line, and keeps pixel dashes even on the screen', async () => {
    const scene = await mount(
      `${EYE}<d3-line points="0 -1 -1, 0 -1 -50" width="4px" cap="butt" dash="1" color="black"></d3-line>`,
      WHITE,
    );
    const inkAt = (pixels, rows) => rows.map((y) => ink(pixels, 50, y));
    // A point at distance d is on row 50 + 50 / d.
    expect(inkAt(await pixelsOf(scene), [99, 75, 74, 67, 65, 63, 61])).to.deep.equal([1, 1, 0, 0, 1, 1, 0]);
    scene.querySelector('d3-line').dash = '10px';
    expect(inkAt(await pixelsOf(scene), [90, 89, 80, 79, 70, 69, 60, 59])).to.deep.equal([1, 0, 0, 1, 1, 0, 0, 1]);
  });
});
