import type { Geometry } from '../src/geometry/geometry.js';
import { boundsOfPoints } from '../src/math/boxes.js';
import type { Bounds, Vec3 } from '../src/math/types.js';
import { UNIT } from '../src/math/vectors.js';
import { DEFAULT_RADIUS } from '../src/tubes/defaults.js';
import { dataList } from '../src/values/data-lists.js';
import { formatCount, keyword, type Kind, nonNegative, number } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { colorList } from './core/color-lists.js';
import { GEOMETRY } from './core/dirty.js';
import { D3Shape } from './core/shape.js';
import type { D3Axes } from './d3-axes.js';
import './data/at-once.js';
import { dataCode } from './data/code.js';
import type { TubeSweep } from './data/tube-sweep.js';

const MAX_POINTS = 100_000;

const valueList = dataList(1, 'values', MAX_POINTS);

const radii: Kind<number | Float64Array> = {
  ...valueList,
  expected: 'a number, 0 or more, or one for each point',
  read(value) {
    const list = valueList.read(value);
    const negative = list?.findIndex((radius) => radius < 0) ?? -1;
    if (negative > 0) throw new RangeError(`expected numbers, 0 or more; the one at index ${formatCount(negative)} is not`);
    return !list?.length || !negative ? undefined : list.length > 1 ? list : nonNegative.read(list[0]);
  },
};

const times = (a: Vec3, b: Vec3): Vec3 => [a[0] * b[0], a[1] * b[1], a[2] * b[2]];

const attributes = {
  points: { kind: dataList(3, 'points', MAX_POINTS), dirties: GEOMETRY, doc: 'x y z for each point. A NaN breaks the tube.' },
  radius: { kind: radii, initial: DEFAULT_RADIUS, dirties: GEOMETRY, doc: 'Half its width: one for all, or one for each point.' },
  bend: { kind: nonNegative, initial: 0, dirties: GEOMETRY, doc: 'The radius of its elbows, where there is room for that.' },
  topology: {
    kind: keyword('polyline', 'loop', 'segments'),
    initial: 'polyline',
    dirties: GEOMETRY,
    doc: 'Whether the points form an open path, a closed one, or separate pairs.',
  },
  colors: { kind: colorList, dirties: GEOMETRY, doc: 'A colour for each point, which multiplies `color`.' },
  values: { kind: valueList, dirties: GEOMETRY, doc: 'A number for each point, which `colormap` colours it by.' },
  flow: { kind: number, initial: 0, dirties: GEOMETRY, doc: 'Runs bands toward its end at this many units a second.' },
};

/** A solid pipe through points. */
export class D3Tube extends withAttributes(D3Shape, attributes) {
  #sweep?: TubeSweep;
  /** What the axes that it is in stretch it by. It is swept round its stretched path and scaled back, so that it is drawn round. */
  #stretch = UNIT;

  override connectedCallback(): void {
    super.connectedCallback();
    this.followAxes();
  }

  /** Returns whether it must be swept again. @internal */
  followAxes(): boolean {
    const host = this.sceneHost;
    const stretch = (host?.elements[host.axesRowOf(this.storeRow)] as D3Axes | undefined)?.stretch ?? UNIT;
    if (stretch.every((part, axis) => part === this.#stretch[axis])) return false;
    this.#stretch = stretch;
    this.#sweep?.reset();
    this.invalidate(GEOMETRY);
    return true;
  }

  /** What default domains follow: its path, since its girth depends on them. @internal */
  get dataBounds(): Bounds | null {
    const { points, size } = this.parsed;
    const bounds = points && boundsOfPoints(points);
    return bounds && { min: times(bounds.min, size), max: times(bounds.max, size) };
  }

  /** @internal */
  override get contentSize(): Vec3 {
    const { size } = this.parsed;
    return [size[0] / this.#stretch[0], size[1], size[2] / this.#stretch[2]];
  }

  override geometry(): Geometry | null {
    const code = dataCode.use(this, GEOMETRY);
    return code ? (this.#sweep ??= new code.TubeSweep(this)).geometry(this.#stretch) : null;
  }

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    if (name === 'points' || name === 'radius' || name === 'bend' || name === 'topology') this.#sweep?.reset();
    super.invalidate(bits, name);
  }
}

define('d3-tube', D3Tube);
