// Draws a store's legends for each view. They are laid out together, so that they keep clear of one another.
import type { Margins } from '../camera/camera.js';
import type { View } from '../camera/view.js';
import { createBillboard } from '../create.js';
import type { TextLayout } from '../labels/text.js';
import { cached } from '../math/arrays.js';
import type { Size } from '../math/types.js';
import type { Picture } from '../scene/picture.js';
import { HIDDEN, type Store } from '../scene/store.js';
import { BLACK, faded, unpackColor, WHITE } from '../values/color.js';
import type { GuideRows } from '../scene/guide-rows.js';
import { type Ink, textOf, TICK_INK } from './ink.js';
import { isHorizontal, type Key, layOutLegends, type PlacedKey } from './legend-layout.js';

export interface LegendFigure extends Key<TextLayout>, Ink {
  readonly bar?: Picture;
  /** Drawn instead in a view that is taller than it is wide. */
  readonly portrait?: LegendFigure;
}

const RULE_INK = 0.55;
const HALO_INK = 0.5;
/** A fit gives up no more than this share of the view to the legends on one side. */
const MOST_MARGIN = 0.35;

const ON_SCREEN = { pixels: true, fixed: true, laidOut: true, anchor: [0, 0], occlude: 'none' } as const;

/** The opposite of the text's colour: unseen on the page, and a help over whatever the scene shows. */
function haloOf(color: number): number {
  const [r, g, b] = unpackColor(color);
  return faded(r + g + b > 1.5 ? BLACK : WHITE, HALO_INK);
}

function draw(rows: GuideRows, { color, bar }: LegendFigure, { x, y, pieces }: PlacedKey<TextLayout>): void {
  for (const piece of pieces) {
    const { kind, width, height } = piece;
    const place = { ...ON_SCREEN, offset: [x + piece.x, y + piece.y] } as const;
    if ('text' in piece) {
      const ink = { color: faded(color, kind === 'title' ? 1 : TICK_INK), halo: haloOf(color) };
      rows.add(textOf(piece.text, { ...place, ...ink, unit: piece.unit }));
    } else {
      const tint = 'color' in piece ? piece.color : kind === 'rule' ? faded(color, RULE_INK) : WHITE;
      rows.add(createBillboard({ ...place, width, height, picture: kind === 'bar' ? bar : null }), tint);
    }
  }
}

const figureIn = (view: Size, figure: LegendFigure): LegendFigure => (view.height > view.width && figure.portrait) || figure;

const byStore = new WeakMap<Store, Legends>();

export class Legends {
  static of(store: Store): Legends {
    return cached(byStore, store, () => new Legends(store));
  }

  readonly #figures = new Map<GuideRows, LegendFigure>();
  /** The view's size and the legends that the rows are laid out for. */
  #drawnFor = '';

  constructor(readonly store: Store) {}

  /** With no figure, the rows show nothing and are forgotten. */
  set(rows: GuideRows, figure?: LegendFigure): void {
    if (figure) this.#figures.set(rows, figure);
    else if (this.#figures.delete(rows)) rows.refill(() => {});
    this.store.layouts[this.#figures.size ? 'add' : 'delete'](this.#layOut);
    this.#drawnFor = '';
    this.store.margins = this.#figures.size ? this.#margins : undefined;
  }

  /** In document order. */
  get #shown(): [GuideRows, LegendFigure][] {
    const { store } = this;
    const shown = [...this.#figures].filter(([{ root }]) => !(store.flags[root] & HIDDEN));
    const orderOf = ({ root }: GuideRows): number => store.order.byRow()[store.parent[root]];
    return shown.sort(([a], [b]) => orderOf(a) - orderOf(b));
  }

  /** How far the legends reach in from each side of a view. */
  readonly #margins = (view: Size): Margins => {
    const figures = this.#shown.map(([, figure]) => figureIn(view, figure));
    const margins: [[number, number], [number, number]] = [
      [0, 0],
      [0, 0],
    ];
    layOutLegends(figures, view).forEach(({ x, y, width, height }, index) => {
      const { anchor, fontSize } = figures[index];
      const level = isHorizontal(anchor);
      const [start, length, whole, end] = level ? [y, height, view.height, anchor[1]] : [x, width, view.width, anchor[0]];
      // Whole ems, so that a chart stays still while the figures on a live legend change.
      const reach = Math.min(Math.round((end ? whole - start : start + length) / fontSize) * fontSize, whole * MOST_MARGIN);
      const [sides, side] = level ? [margins[1], 1 - end] : [margins[0], end];
      sides[side] = Math.max(sides[side], reach);
    });
    return margins;
  };

  readonly #layOut = (view: View): void => {
    // Only the scene's own view shows legends.
    if (view.id) return;
    const shown = this.#shown;
    const drawnFor = `${view.width} ${view.height} ${shown.map(([{ root }]) => root)}`;
    if (drawnFor === this.#drawnFor) return;
    this.#drawnFor = drawnFor;
    const figures = shown.map(([, figure]) => figureIn(view, figure));
    const placed = layOutLegends(figures, view);
    shown.forEach(([rows], index) => rows.refill(() => draw(rows, figures[index], placed[index])));
  };
}
