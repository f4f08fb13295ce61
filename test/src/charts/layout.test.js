// Seeded sweeps of views, lenses and sizes over the layout of axes and legends.
import { expect } from 'chai';
import fc from 'fast-check';
import { lookAt, viewOf } from '../../../src/camera/camera.js';
import { project } from '../../../src/camera/view.js';
import { layOutAxes } from '../../../src/charts/axes-layout.js';
import { BoxInView } from '../../../src/charts/box-edges.js';
import { layOutLegends } from '../../../src/charts/legend-layout.js';
import { roundDomain, textsOf, ticksOf } from '../../../src/charts/ticks.js';
import { scaleAndMove, setEuler, transform } from '../../../src/math/affine.js';

const between = (min, max) => fc.integer({ min: 0, max: 1000 }).map((share) => min + ((max - min) * share) / 1000);
const three = (part) => fc.tuple(part, part, part);
const size = fc.record({ width: between(40, 2000), height: between(40, 1200) });
const text = fc.record({ width: fc.oneof(between(6, 50), between(50, 400)), height: fc.constant(18) });
const ticks = (from) =>
  fc.array(text, { maxLength: 14 }).map((texts) => texts.map((text, rank) => ({ text, rank, at: from + rank / 13 })));
const axes = three(fc.record({ ticks: ticks(-0.5), named: fc.boolean(), title: fc.option(text, { nil: undefined }) }));
/** Straight along an axis is the hard case, and a common one. */
const angle = (most) => fc.oneof(between(-most, most), fc.constantFrom(0, 90, -90, 45));

const box = fc
  .record({
    size,
    sides: three(fc.oneof(between(0.2, 3), fc.constant(-1))),
    turn: fc.oneof(fc.constant([0, 0, 0]), three(between(-180, 180))),
    yaw: angle(180),
    pitch: angle(90),
    range: between(0.3, 12),
    lens: between(0.2, 1.5),
    orthographic: fc.boolean(),
    leftHanded: fc.boolean(),
  })
  .map(({ size, sides, turn, yaw, pitch, range, lens, ...rest }) => {
    const [a, b] = [yaw, pitch].map((degrees) => (degrees * Math.PI) / 180);
    const eye = [Math.sin(a) * Math.cos(b), Math.sin(b), Math.cos(a) * Math.cos(b)].map((part) => part * range);
    const side = lens * (rest.orthographic ? range : 1);
    const camera = { ...lookAt(eye, [0, 0, 0], [0, 1, 0]), ...rest, near: null, far: null };
    const matrix = new Float64Array(12);
    setEuler(matrix, 0, ...turn);
    scaleAndMove(matrix, 0, sides, [0, 0, 0]);
    return BoxInView.of(matrix, viewOf({ ...camera, lens: { width: side, height: side, x: 0, y: 0, follows: 'width' } }, size));
  });

/** The oracle is the canvas's own hit test, on a grid of points of the other rectangle. */
const context = new OffscreenCanvas(1, 1).getContext('2d');
function overlaps(a, b) {
  if (Math.hypot(a.centre[0] - b.centre[0], a.centre[1] - b.centre[1]) > (a.width + a.height + b.width + b.height) / 2)
    return false;
  const [toA, fromB] = [a, b].map(({ centre, angle }) => new DOMMatrix().translate(...centre).rotate(angle));
  const path = new Path2D();
  path.rect(-a.width / 2, -a.height / 2, a.width, a.height);
  const intoA = toA.inverse().multiply(fromB);
  return Array.from({ length: 39 }, (_, at) =>
    intoA.transformPoint({ x: ((at % 13) / 12 - 0.5) * b.width * 0.98, y: (Math.floor(at / 13) - 1) * b.height * 0.49 }),
  ).some(({ x, y }) => context.isPointInPath(path, x, y));
}

const pairsOf = (items) => items.flatMap((a, at) => items.slice(at + 1).map((b) => [a, b]));

describe('the layout of axes', () => {
  it('never lets two texts overlap, and sets each tick beside its value', () => {
    let placed = 0;
    const holds = (box, axes) => {
      const { texts, marks } = layOutAxes(box, axes, 16);
      placed += texts.length;
      expect([...marks.flat(), ...texts.flatMap(({ centre }) => centre)].every(Number.isFinite)).to.equal(true);
      expect(pairsOf(texts).filter(([a, b]) => overlaps(a, b) || overlaps(b, a))).to.deep.equal([]);
      for (const { text, point, centre, width, height, isTitle } of texts) {
        if (isTitle) continue;
        const axis = axes.findIndex(({ ticks }) => ticks.some((tick) => tick.text === text));
        expect(point[axis]).to.equal(axes[axis].ticks.find((tick) => tick.text === text).at);
        const { x, y } = project(box.view, transform(box.matrix, 0, point));
        expect(Math.hypot(centre[0] - x, centre[1] - y)).to.be.below(width * 1.5 + height + 32);
      }
    };
    fc.assert(fc.property(box, axes, holds), { numRuns: 1500 });
    expect(placed).to.be.above(6000);
  });

  it('stands each wall where no ray meets the box after it', () => {
    const holds = (box, point) => {
      const { eye, forward, orthographic } = box.view;
      const world = transform(box.matrix, 0, point);
      const toEye = orthographic ? forward.map((part) => -part * 1e3) : eye.map((part, axis) => part - world[axis]);
      box.walls.forEach((side, axis) => {
        const normal = box.matrix.slice(axis * 3, axis * 3 + 3);
        const moved = normal.reduce((sum, part, at) => sum + part * toEye[at], 0) / Math.hypot(...normal) ** 2;
        expect((point[axis] + moved) * side).to.be.below(0.51);
      });
    };
    fc.assert(fc.property(box, three(between(-0.5, 0.5)), holds), { numRuns: 1500 });
  });
});

it('legends keep clear of one another and within the view, and so do their texts', () => {
  const part = fc.constantFrom(0, 0.5, 1);
  const body = fc.oneof(fc.record({ ticks: ticks(0) }), fc.record({ swatches: fc.array(fc.record({ text, color: fc.nat() })) }));
  const key = fc.tuple(part, part, text, body).map(([x, y, title, own]) => ({ anchor: [x, y], fontSize: 16, title, ...own }));
  const meet = ([a, b]) =>
    Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x) > 1e-6 &&
    Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y) > 1e-6;
  const holds = (keys, view) => {
    const placed = layOutLegends(keys, view);
    expect(pairsOf(placed).filter(meet)).to.deep.equal([]);
    for (const { x, y, width, height, pieces } of placed) {
      expect(Math.min(x, y, view.width - x - width, view.height - y - height)).to.be.at.least(0);
      expect(pairsOf(pieces.filter(({ kind }) => kind !== 'rule')).filter(meet)).to.deep.equal([]);
    }
  };
  const view = fc.record({ width: between(200, 2000), height: between(150, 1200) });
  fc.assert(fc.property(fc.array(key, { minLength: 1, maxLength: 4 }), view, holds), { numRuns: 500 });
});

describe('ticks', () => {
  const linear = { type: 'linear', format: null, ticks: 5 };
  const textsFor = (domain, options) =>
    ticksOf(domain, { ...linear, ...options })
      .map(({ text }) => text)
      .join(' ');

  it('read as people write them', () => {
    expect(textsFor([1990, 2020])).to.equal('1990 1995 2000 2005 2010 2015 2020');
    expect(textsFor([0, 40_000])).to.equal('0 10,000 20,000 30,000 40,000');
    expect(textsFor([0, 2e6])).to.equal('0 0.5M 1M 1.5M 2M');
    expect(textsFor([0, 2e6], { format: '$~s' })).to.equal('$0 $0.5M $1M $1.5M $2M');
    expect(textsFor([1, 0], { format: '.0%' })).to.equal('100% 80% 60% 40% 20% 0%');
    expect(textsFor([2000, 2002], { format: 'd' })).to.equal('2000 2001 2002');
    expect(textsFor([1, 1000], { type: 'log', ticks: 3 })).to.equal('1 10 100 1,000');
    expect(textsFor([Date.UTC(2020, 0), Date.UTC(2023, 0)], { type: 'time', ticks: 3 })).to.equal('2020 2021 2022 2023');
    expect(textsOf([0, 1 / 3, 100.01, 100.02], null)).to.deep.equal(['0', '0.33333', '100.01', '100.02']);
  });

  it('lie within a rounded domain that holds the data, and differ', () => {
    const holds = (start, power, share, type) => {
      const low = start * 10 ** power;
      const range = [low, low + Math.abs(low || 1) * share];
      const [from, to] = roundDomain(range, { ...linear, type });
      const slack = (to - from) * 2e-6;
      expect(from < to && from <= range[0] + slack && to >= range[1] - slack, `${from} ${to}`).to.equal(true);
      const found = ticksOf([from, to], { ...linear, type });
      expect(found.length).to.be.within(type === 'time' ? 0 : 2, 15);
      expect(found.every(({ value }) => value >= from - slack && value <= to + slack)).to.equal(true);
      expect(found.filter(({ text }, at) => text === found[at - 1]?.text)).to.deep.equal([]);
    };
    const share = fc.constantFrom(0, 1e-9, 1e-3, 0.37, 25);
    fc.assert(fc.property(between(-9, 9), fc.integer({ min: -12, max: 12 }), share, fc.constantFrom('linear', 'time'), holds));
  });
});
