// Where the ticks and titles of three axes go in one view. They lie outside the box's outline, and clear of one another.
import { RADIANS } from '../math/affine.js';
import type { Size, Vec2, Vec3 } from '../math/types.js';
import { add, add2, clamp, dot2 } from '../math/vectors.js';
import { type BoxInView, type Edge, withPart } from './box-edges.js';
import { collide, type Plate, radiusAlong, textScale, thinned, unit2 } from './plates.js';

/** `Text` is anything that has been measured, in the font's own pixels. */
export interface Axis<Text extends Size> {
  /** Each `at` runs from -0.5 to 0.5, along the box. */
  readonly ticks: readonly { readonly at: number; readonly rank: number; readonly text: Text }[];
  /** Its ticks are categories, which cannot be told from their neighbours: they turn, rather than be left out. */
  readonly named: boolean;
  readonly title?: Text;
}

export interface PlacedText<Text> extends Plate {
  readonly text: Text;
  readonly isTitle: boolean;
  /** The point of the box that it belongs to. */
  readonly point: Vec3;
  /** What the text is scaled by. */
  readonly unit: number;
}

export interface AxesLayout<Text> {
  readonly texts: PlacedText<Text>[];
  /** The ends of the axes' lines and of their tick marks, in pairs, in the box's space. */
  readonly marks: Vec3[];
}

// In ems of the page's font.
export const TICK_SIZE = 0.8;
export const TITLE_SIZE = 0.9;
const MARK_LENGTH = 0.4;
const MARK_GAP = 0.2;
const TEXT_GAP = 0.5;
const TITLE_GAP = 0.4;
/** Outwards in ems, and sideways in halves of the text. */
const NUDGES = [0, 0.2, 0.4, 0.6].flatMap((out) => [0, 0.35, 0.7].map((aside) => [out, aside]));
/** An axis that is shorter on screen says nothing. */
const SHORTEST_EDGE = 1.2;
/** A title this short reads best level. */
const LEVEL_TITLE = 1.6;

/** A text shrinks rather than take more than this share of the view's shorter side. */
const TICK_SHARE = 0.3;
const TITLE_SHARE = 0.8;
const MOST_PUSHES = 60;

/** The angle of text that runs along a direction, the right way up. What is nearly upright reads upwards. */
function angleAlong([x, y]: Vec2): number {
  const angle = ((Math.atan2(y, x) / RADIANS + 462) % 180) - 102;
  return Math.abs(angle) < 1 ? 0 : angle;
}

class Layout<Text extends Size> implements AxesLayout<Text> {
  readonly texts: PlacedText<Text>[] = [];
  readonly marks: Vec3[] = [];
  /** A named tick gave way to another axis. */
  lostName = false;
  readonly #scale: number;
  readonly #em: number;

  constructor(
    readonly box: BoxInView,
    fontSize: number,
  ) {
    this.#scale = textScale(box.view, fontSize);
    this.#em = fontSize * this.#scale;
  }

  isLongEnough({ ends }: Edge): boolean {
    return Math.hypot(...add2(ends[1], ends[0], -1)) >= SHORTEST_EDGE * this.#em;
  }

  #unitFor(texts: readonly Size[], size: number, share: number): number {
    const { width, height } = this.box.view;
    const longest = Math.max(...texts.map((text) => Math.max(text.width, text.height)));
    return Math.min(size * this.#scale, (share * Math.min(width, height)) / longest);
  }

  #isFree(plate: Plate): boolean {
    return !this.texts.some((other) => collide(plate, other, TEXT_GAP * this.#em));
  }

  /** A mark carries its grid line on, unless that runs nearly along the edge. */
  #markDirection(point: Vec3, { gridward, outward }: Edge): Vec2 {
    const direction = unit2(add2(this.box.pixelOf(add(point, gridward, 1e-4)), this.box.pixelOf(point), -1));
    return dot2(direction, outward) > 0.45 ? direction : outward;
  }

  /** Where two axes meet, a text steps out and along its edge, within reach of its mark, before it gives way. */
  #nudged(tick: PlacedText<Text>, { outward, ends }: Edge, next?: Plate): PlacedText<Text> | undefined {
    const middle = add2(ends[0], add2(ends[1], ends[0], -1), 0.5);
    const along: Vec2 = [outward[1], -outward[0]];
    const inward = Math.sign(dot2(add2(middle, tick.centre, -1), along)) * radiusAlong(tick, along);
    for (const [out, aside] of NUDGES) {
      const plate = { ...tick, centre: add2(add2(tick.centre, outward, out * this.#em), along, aside * inward) };
      if (this.#isFree(plate) && !(next && collide(plate, next, TEXT_GAP * this.#em))) return plate;
    }
  }

  /** Returns how far from the edge they reach. */
  addTicks(axis: number, { ticks, named }: Axis<Text>, edge: Edge): number {
    const { box } = this;
    const { origin, outward, range, ends } = edge;
    const em = this.#em;
    const unit = this.#unitFor(
      ticks.map(({ text }) => text),
      TICK_SIZE,
      TICK_SHARE,
    );
    this.marks.push(withPart(origin, axis, -0.5), withPart(origin, axis, 0.5));
    const marked = ticks
      .filter(({ at }) => at >= range[0] - 1e-6 && at <= range[1] + 1e-6)
      .map(({ at, rank, text }) => {
        const point = withPart(origin, axis, at);
        const direction = this.#markDirection(point, edge);
        const start = add2(box.pixelOf(point), direction, (MARK_LENGTH + MARK_GAP) * em);
        return {
          width: text.width * unit,
          height: text.height * unit,
          text,
          unit,
          rank,
          point,
          direction,
          start,
          isTitle: false,
        };
      });
    const beyondEdge = (pixel: Vec2): number => dot2(add2(pixel, ends[0], -1), outward);
    const placedAt = (angle: number) => {
      const placed = marked.map((tick) => {
        const { width, height, start, direction } = tick;
        // The end of the text that is nearer the box meets the mark; under a level edge, its middle does.
        const shift: Vec2 = [(clamp(outward[0] * 3, -1, 1) * width) / 2, (outward[1] * height) / 2];
        const centre = angle ? add2(start, outward, width / 2) : add2(start, shift);
        const lack = radiusAlong({ width, height, angle }, outward) + MARK_GAP * em - beyondEdge(centre);
        return { ...tick, angle, centre: add2(centre, direction, Math.max(lack, 0) / dot2(direction, outward)) };
      });
      return thinned(placed, TEXT_GAP * em);
    };
    const level = placedAt(0);
    const turned = named && level.length < marked.length ? placedAt(angleAlong(outward)) : [];
    let reach = MARK_LENGTH * em;
    const kept = turned.length > level.length ? turned : level;
    for (const [index, tick] of kept.entries()) {
      const placed = this.#nudged(tick, edge, kept[index + 1]);
      this.lostName ||= named && !placed;
      if (!placed) continue;
      this.texts.push(placed);
      reach = Math.max(reach, beyondEdge(placed.centre) + radiusAlong(placed, outward));
    }
    // A shorter mark tells that the text beside it is another's.
    const labelled = new Set(this.texts.map(({ point }) => point));
    for (const { point, direction } of marked) {
      const tip = add2(box.pixelOf(point), direction, MARK_LENGTH * em * (labelled.has(point) ? 1 : 0.45));
      this.marks.push(point, box.pointAt(tip, point));
    }
    return reach;
  }

  addTitle(axis: number, text: Text, { origin, outward, range, ends }: Edge, tickReach: number): void {
    const em = this.#em;
    const unit = this.#unitFor([text], TITLE_SIZE, TITLE_SHARE);
    const [width, height] = [text.width * unit, text.height * unit];
    const shape = { width, height, angle: width < LEVEL_TITLE * em ? 0 : angleAlong([outward[1], -outward[0]]) };
    const point = withPart(origin, axis, (range[0] + range[1]) / 2);
    const middle = add2(ends[0], add2(ends[1], ends[0], -1), 0.5);
    for (let pushes = 0; pushes < MOST_PUSHES; pushes++) {
      const centre = add2(middle, outward, tickReach + (TITLE_GAP + pushes / 4) * em + radiusAlong(shape, outward));
      if (this.#isFree({ ...shape, centre })) return void this.texts.push({ ...shape, centre, text, unit, point, isTitle: true });
    }
  }
}

/** Where two axes meet, the later in `order` gives way. */
function layOutInOrder<Text extends Size>(box: BoxInView, axes: readonly Axis<Text>[], fontSize: number, order: number[]) {
  const layout = new Layout<Text>(box, fontSize);
  const taken: Edge[] = [];
  const labelled = order.flatMap((axis) => {
    const edge = box.edgeOf(axis, taken);
    if (!edge || !layout.isLongEnough(edge)) return [];
    taken.push(edge);
    return [{ axis, edge, reach: layout.addTicks(axis, axes[axis], edge) }];
  });
  for (const { axis, edge, reach } of labelled) if (axes[axis].title) layout.addTitle(axis, axes[axis].title, edge, reach);
  return layout;
}

export function layOutAxes<Text extends Size>(box: BoxInView, axes: readonly Axis<Text>[], fontSize: number): AxesLayout<Text> {
  const order = [1, 0, 2];
  const layout = layOutInOrder(box, axes, fontSize, order);
  if (!layout.lostName) return layout;
  // A number can be told from its neighbours, and a name cannot.
  order.sort((a, b) => +axes[b].named - +axes[a].named);
  return layOutInOrder(box, axes, fontSize, order);
}
