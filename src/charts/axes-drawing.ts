// Draws a chart's walls, grid, ticks and titles for each view, and tells a fit how much room they need.
import type { Corners } from '../camera/fit.js';
import type { View } from '../camera/view.js';
import { createLine } from '../create.js';
import { Geometry } from '../geometry/geometry.js';
import type { TextLayout } from '../labels/text.js';
import { AFFINE } from '../math/affine.js';
import type { Vec2, Vec3 } from '../math/types.js';
import { add2 } from '../math/vectors.js';
import { TRANSFORM } from '../scene/changes.js';
import type { Content } from '../scene/content.js';
import type { Store } from '../scene/store.js';
import { type Axis, layOutAxes } from './axes-layout.js';
import { BoxInView, WALL, withPart } from './box-edges.js';
import { GuideRows, movedTo, unfitted } from '../scene/guide-rows.js';
import { faded } from '../values/color.js';
import { type Ink, textOf, TICK_INK } from './ink.js';
import { cornersOf } from './plates.js';

export interface AxesFigure extends Ink {
  readonly axes: readonly Axis<TextLayout>[];
}

// Shares of the text's colour, which suit a light page and a dark one alike.
const PANE_INK = 0.035;
const GRID_INK = 0.16;
const MARK_INK = 0.75;

/** In pixels. Lines show on a surface that they lie in, so the walls stand back for data in the box's sides to cover them. */
const SET_BACK = 8;

const UNIT_BOX = { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] } as const;

const segments = (ends: Vec3[]): Content => unfitted(createLine(ends.flat(), { topology: 'segments', width: '1px' }));

/** A point of the wall across an axis, by its parts along the next axis and the one after. */
const onWall = (axis: number, side: number, u: number, v: number): Vec3 =>
  withPart(withPart([side * WALL, side * WALL, side * WALL], (axis + 1) % 3, u), (axis + 2) % 3, v);

function panesOf(walls: readonly number[]): Content {
  const corners = walls.flatMap((side, axis) =>
    [0, 1, 2, 2, 1, 3].map((corner) => onWall(axis, side, corner & 1 ? WALL : -WALL, corner & 2 ? WALL : -WALL)),
  );
  return unfitted(new Geometry({ positions: Float32Array.from(corners.flat()) }));
}

function gridOf(walls: readonly number[], axes: AxesFigure['axes']): Content {
  // A wall's border is drawn whether or not a tick falls on it, and once where two walls meet.
  const linesAcross = (axis: number, closed: boolean): number[] => [
    ...axes[axis].ticks.map(({ at }) => at).filter((at) => Math.abs(at) < 0.499),
    -walls[axis] * WALL,
    ...(closed ? [walls[axis] * WALL] : []),
  ];
  const ends = walls.flatMap((side, axis) => [
    ...linesAcross((axis + 1) % 3, true).flatMap((u) => [onWall(axis, side, u, -WALL), onWall(axis, side, u, WALL)]),
    ...linesAcross((axis + 2) % 3, false).flatMap((v) => [onWall(axis, side, -WALL, v), onWall(axis, side, WALL, v)]),
  ]);
  return segments(ends);
}

export class AxesDrawing {
  readonly rows: GuideRows;
  #figure?: AxesFigure;
  #walls?: { key: string; panes: Content; grid: Content };
  /** The view and the transform that the rows are laid out for. */
  #drawnFor = '';

  /** `parent` is a row in data units. */
  constructor(
    readonly store: Store,
    parent: number,
  ) {
    this.rows = new GuideRows(store, parent, true);
    store.layouts.add(this.#layOut);
  }

  set(domains: readonly Vec2[], figure: AxesFigure): void {
    const { store, rows } = this;
    this.#figure = figure;
    this.#walls = undefined;
    this.#drawnFor = '';
    domains.forEach(([from, to], axis) => {
      store.local[rows.root * AFFINE + axis * 4] = to - from;
      store.local[rows.root * AFFINE + 9 + axis] = (from + to) / 2;
    });
    store.touch(rows.root, TRANSFORM);
    // No painter draws this. It is what bounds and fits know of the axes.
    store.setContent(rows.root, { kind: 'axes', bounds: UNIT_BOX, cutBy: () => this.#corners });
  }

  #boxIn(view: View): BoxInView | undefined {
    const at = this.rows.root * AFFINE;
    return BoxInView.of(this.store.world.slice(at, at + AFFINE), view);
  }

  readonly #corners: Corners = (view) => {
    const box = this.#boxIn(view);
    if (!box) return [];
    const figure = this.#figure!;
    const { texts } = layOutAxes(box, figure.axes, figure.fontSize);
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((at): Vec3 => [(at & 1) - 0.5, ((at >> 1) & 1) - 0.5, (at >> 2) - 0.5]);
    const outline = [
      ...corners.map((point) => ({ point, pixel: box.pixelOf(point) })),
      ...texts.flatMap((text) => cornersOf(text).map((pixel) => ({ point: text.point, pixel }))),
    ];
    return outline.flatMap(({ point, pixel }) => box.worldAt(pixel, point));
  };

  readonly #layOut = (view: View): void => {
    const { rows } = this;
    const figure = this.#figure;
    if (!figure || !this.store.shown(rows.root)) return;
    const box = this.#boxIn(view);
    const drawnFor = JSON.stringify(view) + box?.matrix;
    if (drawnFor === this.#drawnFor) return;
    this.#drawnFor = drawnFor;
    rows.refill(() => box && this.#draw(box, figure));
  };

  #draw(box: BoxInView, { axes, fontSize, color }: AxesFigure): void {
    const { rows } = this;
    const key = box.walls.join();
    if (this.#walls?.key !== key) this.#walls = { key, panes: panesOf(box.walls), grid: gridOf(box.walls, axes) };
    rows.add(this.#walls.panes, faded(color, PANE_INK), box.setBack(SET_BACK + 2));
    rows.add(this.#walls.grid, faded(color, GRID_INK), box.setBack(SET_BACK));
    const { texts, marks } = layOutAxes(box, axes, fontSize);
    if (marks.length) rows.add(segments(marks), faded(color, MARK_INK));
    for (const { text, unit, angle, centre, point, isTitle } of texts) {
      const offset = add2(centre, box.pixelOf(point), -1);
      const look = { unit, angle, offset, color: faded(color, isTitle ? 1 : TICK_INK), occlude: 'pixel' } as const;
      rows.add(textOf(text, look), null, movedTo(point));
    }
  }

  destroy(): void {
    this.store.layouts.delete(this.#layOut);
    this.rows.destroy();
  }
}
