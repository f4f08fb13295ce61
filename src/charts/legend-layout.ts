// Where legends, and their bars, swatches and texts, go in one view. No two overlap, and all shrink until they fit.
import type { Rect, Size, Vec2 } from '../math/types.js';
import { clamp } from '../math/vectors.js';
import { TICK_SIZE, TITLE_SIZE } from './axes-layout.js';
import { textScale, thinned } from './plates.js';

/** `Text` is anything that has been measured, in the font's own pixels. */
export interface Key<Text extends Size> {
  /** Where it sits, as parts of the view's width and height. */
  readonly anchor: Vec2;
  readonly fontSize: number;
  readonly title?: Text;
  /** It has a bar if it has ticks, each `at` from 0 at the low end to 1. Any `swatches` go below that. */
  readonly ticks?: readonly { readonly at: number; readonly rank: number; readonly text: Text }[];
  readonly swatches?: readonly { readonly color: number; readonly text: Text }[];
}

/** A rule is a tick mark, or a side of a border. */
export type Piece<Text> = Rect &
  (
    | { readonly kind: 'bar' | 'rule' }
    | { readonly kind: 'swatch'; readonly color: number }
    | { readonly kind: 'tick' | 'title'; readonly text: Text; readonly unit: number }
  );

/** Its pieces are measured from its own corner. */
export interface PlacedKey<Text> extends Rect {
  readonly pieces: readonly Piece<Text>[];
}

// In ems.
const THICKNESS = 0.85;
const MARK = 0.3;
const GAP = 0.3;
const SPACING = 0.9;
const LONGEST_BAR = 15;
const SHORTEST_BAR = 5;

/** At the top or the bottom it lies level, and anywhere else it stands. */
export const isHorizontal = ([x, y]: Vec2): boolean => x === 0.5 && y !== 0.5;

function textPiece<Text extends Size>(kind: 'tick' | 'title', text: Text, scale: number, x = 0, y = 0) {
  const unit = scale * (kind === 'tick' ? TICK_SIZE : TITLE_SIZE);
  return { kind, text, unit, x, y, width: text.width * unit, height: text.height * unit };
}

const borderOf = ({ x, y, width, height }: Rect): Piece<never>[] => [
  { kind: 'rule', x: x - 1, y: y - 1, width: width + 2, height: 1 },
  { kind: 'rule', x: x - 1, y: y + height, width: width + 2, height: 1 },
  { kind: 'rule', x: x - 1, y, width: 1, height },
  { kind: 'rule', x: x + width, y, width: 1, height },
];

function barPieces<Text extends Size>({ anchor, fontSize, ticks }: Key<Text>, view: Size, scale: number): Piece<Text>[] {
  const em = fontSize * scale;
  const level = isHorizontal(anchor);
  const room = level ? view.width * 0.6 : view.height * (anchor[1] === 0.5 ? 0.5 : 0.3);
  const length = Math.ceil(clamp(room, SHORTEST_BAR * em, LONGEST_BAR * (level ? 1.3 : 1) * em));
  const [thickness, mark] = [Math.ceil(THICKNESS * em), Math.ceil(MARK * em)];
  const bar = { kind: 'bar', x: 0, y: 0, width: level ? length : thickness, height: level ? thickness : length } as const;
  const beyond = thickness + 1 + mark + GAP * em;
  const texts = ticks!.map(({ at, rank, text }) => {
    const along = Math.round((level ? at : 1 - at) * (length + 1)) - 0.5;
    const piece = textPiece('tick', text, scale);
    const centre: Vec2 = level ? [along, beyond + piece.height / 2] : [beyond + piece.width / 2, along];
    return { ...piece, x: centre[0] - piece.width / 2, y: centre[1] - piece.height / 2, centre, angle: 0, rank, along };
  });
  const kept = thinned(texts, SPACING * em);
  const marks = kept.map(({ along }): Piece<Text> => {
    const [start, across] = [along - 0.5, thickness + 1];
    return level
      ? { kind: 'rule', x: start, y: across, width: 1, height: mark }
      : { kind: 'rule', x: across, y: start, width: mark, height: 1 };
  });
  return [bar, ...borderOf(bar), ...marks, ...kept];
}

/** In columns, or for a level legend in rows. */
function swatchPieces<Text extends Size>(
  { anchor, fontSize, swatches = [] }: Key<Text>,
  view: Size,
  scale: number,
): Piece<Text>[] {
  const em = fontSize * scale;
  const side = Math.ceil(0.75 * em);
  let [x, y, next] = [0, 0, 0];
  return swatches.flatMap(({ color, text }): Piece<Text>[] => {
    const piece = textPiece('tick', text, scale);
    const width = Math.ceil(side + 1.5 * GAP * em + piece.width);
    const height = Math.ceil(Math.max(side, piece.height) + GAP * em);
    const level = isHorizontal(anchor);
    if (level && x && x + width > view.width - 2 * SPACING * em) [x, y] = [0, next];
    if (!level && y && y + height > view.height * 0.75) [x, y] = [next, 0];
    const swatch = { kind: 'swatch', color, x, y: y + Math.round((height - side) / 2), width: side, height: side } as const;
    const label = { ...piece, x: x + side + 1.5 * GAP * em, y: y + (height - piece.height) / 2 };
    next = Math.max(next, level ? y + height : x + width + Math.ceil(SPACING * em));
    if (level) x += width + Math.ceil(SPACING * em);
    else y += height;
    return [swatch, label];
  });
}

/** The whole pixels round some rectangles. */
function boxOf(rects: readonly Rect[]): Rect {
  const least = (of: (rect: Rect) => number): number => Math.floor(Math.min(0, ...rects.map(of)));
  const [x, y] = [least((rect) => rect.x), least((rect) => rect.y)];
  return { x, y, width: -least((rect) => -rect.x - rect.width) - x, height: -least((rect) => -rect.y - rect.height) - y };
}

function sized<Text extends Size>(key: Key<Text>, view: Size, scale: number): Size & Pick<PlacedKey<Text>, 'pieces'> {
  const em = key.fontSize * scale;
  const bar = key.ticks ? barPieces(key, view, scale) : [];
  const { y: barTop, height: barHeight } = boxOf(bar);
  const below = bar.length && barTop + barHeight + Math.ceil(GAP * em);
  const pieces = [...bar, ...swatchPieces(key, view, scale).map((piece) => ({ ...piece, y: piece.y + below }))];
  if (key.title) {
    const body = boxOf(pieces);
    const title = textPiece('title', key.title, scale);
    const level = isHorizontal(key.anchor);
    // A standing bar keeps room for a tick at its top, so that the title stays still as ticks come and go.
    const top = key.ticks && !level ? Math.min(body.y, -em / 2) : body.y;
    pieces.push({ ...title, x: level ? body.x + (body.width - title.width) / 2 : body.x, y: top - title.height - GAP * em });
  }
  const { x, y, width, height } = boxOf(pieces);
  return { width, height, pieces: pieces.map((piece) => ({ ...piece, x: piece.x - x, y: piece.y - y })) };
}

const overlap = (a: Rect, b: Rect): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const isWithin = ({ x, y, width, height }: Rect, view: Size): boolean =>
  x >= 0 && y >= 0 && x + width <= view.width && y + height <= view.height;

/** How far a legend is from where it belongs, as a share of the view. One that passes the view's edge is far from it. */
const strayOf = (place: Rect, home: Rect, view: Size): number =>
  Math.abs(place.x - home.x) / view.width + Math.abs(place.y - home.y) / view.height + (isWithin(place, view) ? 0 : 2);

/** Each goes to its anchor, or else as near as it can beside one that is in its way. */
function arranged<Text extends Size>(keys: readonly Key<Text>[], view: Size, shrink: number) {
  const placed: PlacedKey<Text>[] = [];
  let stray = 0;
  for (const key of keys) {
    const scale = textScale(view, key.fontSize) * shrink;
    const gap = Math.floor(SPACING * key.fontSize * scale);
    // Bars shorten faster than their text shrinks.
    const size = sized(key, { width: view.width * shrink ** 2, height: view.height * shrink ** 2 }, scale);
    const { width, height } = size;
    const x = Math.round(gap + (view.width - width - 2 * gap) * key.anchor[0]);
    const home = { ...size, x, y: Math.round(gap + (view.height - height - 2 * gap) * key.anchor[1]) };
    const beside = placed.flatMap((other) => [
      { ...home, x: other.x - width - gap },
      { ...home, x: other.x + other.width + gap },
      { ...home, y: other.y - height - gap },
      { ...home, y: other.y + other.height + gap },
    ]);
    const places = [home, ...beside].sort((a, b) => strayOf(a, home, view) - strayOf(b, home, view));
    // The place beyond the outermost is always free.
    const place = places.find((own) => !placed.some((other) => overlap(own, other)))!;
    placed.push(place);
    stray = Math.max(stray, strayOf(place, home, view));
  }
  return { placed, stray };
}

const MOST_SHRINKS = 16;
/** Legends shrink rather than stray further than this; the smaller they get, the more is allowed. */
const STRAY = 0.3;

export function layOutLegends<Text extends Size>(keys: readonly Key<Text>[], view: Size): PlacedKey<Text>[] {
  for (let shrinks = 0; ; shrinks++) {
    const { placed, stray } = arranged(keys, view, 0.9 ** shrinks);
    if (shrinks === MOST_SHRINKS || stray <= STRAY + shrinks * 0.05) return placed;
  }
}
