// What an arrow key does to a handle.
import type { Vec2 } from '../../math/types.js';
import { dot2 } from '../../math/vectors.js';
import type { HandleView } from './handle-view.js';

/** With no `step`, a length is a round number of at least so many pixels. */
const PIXELS = 3;
const DEGREES = 5;
const SHARE_OF_SCALE = 0.05;

/** The least of 1, 2, 5, 10, 20… that is no smaller. */
function roundedUp(amount: number): number {
  const power = 10 ** Math.floor(Math.log10(amount));
  return power * ([1, 2, 5].find((times) => times * power >= amount) ?? 10);
}

function stepOf({ handle: { shape, step, value }, unit }: HandleView): number {
  if (shape === 'ring') return step ?? DEGREES;
  return step ?? roundedUp(shape === 'knob' || shape === 'circle' ? (value || 1) * SHARE_OF_SCALE : unit * PIXELS);
}

/**
 * The amounts for one press of a key that points one way on screen. Right and up add to a handle's value. A handle that moves in
 * several directions gives the left and right keys to the one that runs most across the screen, and the other two to the most upright.
 */
export function nudgeOf(handleView: HandleView, arrow: Vec2): number[] {
  const { shape, directions } = handleView.handle;
  const step = stepOf(handleView);
  if ((shape !== 'dot' && shape !== 'square') || directions.length === 1) return [(arrow[0] - arrow[1]) * step];
  const runs = (way: Vec2): number[] =>
    directions.map((direction) => dot2(handleView.way(direction), way) * handleView.shown(direction));
  const most = (amounts: number[]): number => amounts.map(Math.abs).indexOf(Math.max(...amounts.map(Math.abs)));
  const level = most(runs([1, 0]));
  const upright = runs([0, 1]).map((run, at) => (at === level ? 0 : run || Number.MIN_VALUE));
  const chosen = arrow[0] ? level : most(upright);
  const sign = arrow[0] ? runs(arrow)[level] : upright[chosen] * arrow[1];
  return directions.map((_, at) => (at === chosen ? Math.sign(sign) * step : 0));
}
