import { type ValueList, valueListOf } from '../src/data/values.js';
import { dataList } from '../src/values/data-lists.js';
import { formatCount } from '../src/values/kinds.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { colorList, colorsOf } from './core/color-lists.js';
import { INSTANCE_LISTS } from './core/dirty.js';
import type { SceneHost } from './core/host.js';
import { instanceCode } from './core/late-features.js';
import { D3Surface } from './core/shape.js';

const MAX_INSTANCES = 2_000_000;
const NO_POSITIONS = new Float64Array(0);
const angleList = dataList(3, 'instances', MAX_INSTANCES, true);
const scaleList = dataList(1, 'numbers', MAX_INSTANCES * 3);

const attributes = {
  positions: { kind: dataList(3, 'instances', MAX_INSTANCES), dirties: INSTANCE_LISTS, doc: 'x y z for each instance.' },
  rotations: { kind: angleList, dirties: INSTANCE_LISTS, doc: 'Turns about X, then Y, then Z, for each instance.' },
  scales: { kind: scaleList, dirties: INSTANCE_LISTS, doc: 'x y z for each instance, or one number for each.' },
  colors: { kind: colorList, dirties: INSTANCE_LISTS, doc: "A colour for each instance, which multiplies the child's." },
  values: {
    kind: dataList(1, 'values', MAX_INSTANCES),
    dirties: INSTANCE_LISTS,
    doc: 'A number for each instance, which `colormap` colours it by.',
  },
};

const refused = new WeakSet<Element>();

function refuse(element: Element): void {
  if (refused.has(element)) return;
  refused.add(element);
  reportError(element, '<d3-instances> repeats only still surfaces and billboards, so this is drawn once');
}

/** Repeats its child, a shape or a billboard, at each of its `positions`. */
export class D3Instances extends withAttributes(D3Surface, attributes) {
  static readonly feature = instanceCode;

  /** Measured once for each list that is written. */
  #values: ValueList | null = null;

  /** @internal */
  override enter(host: SceneHost, row: number): void {
    super.enter(host, row);
    host.store.instancing.onUnsupported ??= (child) => refuse(host.elementOf(child)!);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (!(bits & INSTANCE_LISTS)) return;
    const positions = this.parsed.positions ?? NO_POSITIONS;
    const count = positions.length / 3;
    /** A list that does not fit is left out. With no positions yet, there is nothing for it to fit. */
    const fitting = <List extends ArrayLike<number>>(name: string, list: List | null, ...strides: number[]): List | null => {
      if (!list || !count) return null;
      if (strides.includes(list.length / count)) return list;
      const found = `${formatCount(list.length)} ${name === 'colors' || name === 'values' ? 'entries' : 'numbers'}`;
      reportError(this, `${name} has ${found}; expected ${strides.join(' or ')} for each of the ${formatCount(count)} positions`);
      return null;
    };
    const rotations = fitting('rotations', this.parsed.rotations, 3);
    const scales = fitting('scales', this.parsed.scales, 1, 3);
    const colors = fitting('colors', colorsOf(this, 'colors'), 1);
    const values = fitting('values', this.parsed.values, 1);
    if (values !== this.#values?.list) this.#values = values && valueListOf(values);
    this.sceneHost!.store.instancing.set(this.storeRow, { positions, rotations, scales, colors, values: this.#values });
  }
}

define('d3-instances', D3Instances);
