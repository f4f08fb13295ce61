import { instanceFeature } from '../gpu/instances/feature.js';
import { formatCount, numberList } from '../src/values/kinds.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { colorList, colorsOf } from './core/color-lists.js';
import { INSTANCE_LISTS } from './core/dirty.js';
import type { SceneHost } from './core/host.js';
import { D3Surface } from './core/shape.js';

const MOST_INSTANCES = 2_000_000;
const NO_POSITIONS = new Float64Array(0);

const attributes = {
  positions: {
    kind: numberList(3, 'instances', MOST_INSTANCES),
    initial: null,
    dirties: INSTANCE_LISTS,
    doc: 'x y z for each instance.',
  },
  rotations: {
    kind: numberList(3, 'instances', MOST_INSTANCES, true),
    initial: null,
    dirties: INSTANCE_LISTS,
    doc: 'Turns about X, then Y, then Z, for each instance.',
  },
  scales: {
    kind: numberList(1, 'numbers', MOST_INSTANCES * 3),
    initial: null,
    dirties: INSTANCE_LISTS,
    doc: 'x y z for each instance, or one number for each.',
  },
  colors: {
    kind: colorList,
    initial: null,
    dirties: INSTANCE_LISTS,
    doc: "A colour for each instance, which multiplies the child's.",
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
  static readonly feature = instanceFeature;

  /** @internal */
  override enter(host: SceneHost, row: number): void {
    super.enter(host, row);
    host.store.instancing.onUnsupported ??= (child) => refuse(host.elementOf(child)!);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (!(bits & INSTANCE_LISTS)) return;
    const positions = this.values.positions ?? NO_POSITIONS;
    const count = positions.length / 3;
    this.sceneHost!.store.instancing.set(this.storeRow, {
      positions,
      rotations: this.#fitting('rotations', this.values.rotations, count, 3),
      scales: this.#fitting('scales', this.values.scales, count, 3, 1),
      colors: this.#fitting('colors', colorsOf(this, 'colors'), count, 1),
    });
  }

  /** A list that does not fit is left out. With no positions yet, there is nothing for it to fit. */
  #fitting<List extends ArrayLike<number>>(
    name: string,
    list: List | null,
    count: number,
    stride: number,
    other = stride,
  ): List | null {
    if (!list || !count) return null;
    if (list.length === count * stride || list.length === count * other) return list;
    const found = `${formatCount(list.length)} ${stride > 1 ? 'numbers' : 'entries'}`;
    reportError(
      this,
      `${name} has ${found}; expected ${other < stride ? '1 or ' : ''}${stride} for each of the ${formatCount(count)} positions`,
    );
    return null;
  }
}

define('d3-instances', D3Instances);
