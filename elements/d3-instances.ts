import { loadWhenUsed } from '../gpu/painter.js';
import type { Copies } from '../src/instances/copies.js';
import { repeat } from '../src/instances/repeated.js';
import { STYLE } from '../src/scene/changes.js';
import type { Style } from '../src/scene/style.js';
import { formatCount, numberList } from '../src/values/kinds.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { colorList } from './core/colors.js';
import { OWN_1 } from './core/node.js';
import { colorsOf } from './core/resolving.js';
import { D3Surface } from './core/shape.js';

const MOST_INSTANCES = 2_000_000;
const LISTS = OWN_1;
const NO_POSITIONS = new Float64Array(0);

const attributes = {
  positions: { kind: numberList(3, 'instances', MOST_INSTANCES), initial: null, dirties: LISTS, doc: 'x y z for each instance.' },
  rotations: {
    kind: numberList(3, 'instances', MOST_INSTANCES, true),
    initial: null,
    dirties: LISTS,
    doc: 'Turns about X, then Y, then Z, for each instance.',
  },
  scales: {
    kind: numberList(1, 'numbers', MOST_INSTANCES * 3),
    initial: null,
    dirties: LISTS,
    doc: 'x y z for each instance, or one number for each.',
  },
  colors: { kind: colorList, initial: null, dirties: LISTS, doc: "A colour for each instance, which multiplies the child's." },
};

const refused = new WeakSet<Element>();

/** Repeats its child, a shape or a billboard, at each of its `positions`. */
export class D3Instances extends withAttributes(D3Surface, attributes) {
  private copies?: Copies;

  override commit(bits: number): void {
    if (bits & LISTS) this.readLists();
    super.commit(bits & LISTS ? bits | STYLE : bits);
  }

  private readLists(): void {
    const host = this.sceneHost!;
    const positions = this.values.positions ?? NO_POSITIONS;
    const count = positions.length / 3;
    // A list that does not fit is left out. With no positions yet, there is nothing for it to fit.
    const fitting = <List extends ArrayLike<number>>(
      name: string,
      list: List | null,
      stride: number,
      other = stride,
    ): List | null => {
      if (!list || !count) return null;
      if (list.length === count * stride || list.length === count * other) return list;
      const found = `${formatCount(list.length)} ${stride > 1 ? 'numbers' : 'entries'}`;
      reportError(
        this,
        `${name} has ${found}; expected ${other < stride ? '1 or ' : ''}${stride} for each of the ${formatCount(count)} positions`,
      );
      return null;
    };
    host.store.repeater = repeat;
    this.copies = {
      row: this.storeRow,
      count,
      positions,
      rotations: fitting('rotations', this.values.rotations, 3),
      scales: fitting('scales', this.values.scales, 3, 1),
      colors: fitting('colors', colorsOf(this, 'colors'), 1),
      refuse(row) {
        const element = host.elementOf(row)!;
        if (!refused.has(element))
          reportError(element, '<d3-instances> repeats only still surfaces and billboards, so this is drawn once');
        refused.add(element);
      },
    };
  }

  override ownStyle(): Partial<Style> {
    return { ...super.ownStyle(), copies: this.copies };
  }
}

loadWhenUsed('repeated surface', () => import('../gpu/instances/shapes.js'));
loadWhenUsed('repeated billboard', () => import('../gpu/instances/billboards.js'));
define('d3-instances', D3Instances);
