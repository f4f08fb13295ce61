// What a gizmo says of its handles.
import { clamp } from '../../math/vectors.js';
import type { Handle } from './handle.js';

const DIGITS = 4;

const figure = (amount: number, decimals: number): string => `${+amount.toFixed(decimals) || 0}`.replace('-', '−');

/** Enough to tell a step, or else a pixel, whose world length is `unit`. */
const decimalsFor = (step: number | null, unit: number): number => (step ? 12 : clamp(Math.ceil(-Math.log10(unit)), 0, 20));

export function valueText({ shape, value }: Handle): string {
  if (shape === 'ring') return `${figure(value, 1)}°`;
  const text = figure(value, Math.abs(value) < 1 ? 6 : DIGITS);
  return shape === 'knob' || shape === 'circle' ? `× ${text}` : text;
}

/** How far a drag has gone. `now` is the handle as that has left it. */
export function progressText(now: Handle, amounts: readonly number[], unit: number): string {
  const { shape, step, value } = now;
  if (shape === 'knob' || shape === 'circle') return `× ${figure(value, step ? DIGITS : decimalsFor(null, value / 50))}`;
  if (shape === 'ring') return `${figure(amounts[0], step ? DIGITS : 0)}°`;
  return amounts.map((amount) => (amount > 0 ? '+' : '') + figure(amount, decimalsFor(step, unit))).join(', ');
}
