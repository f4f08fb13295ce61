import type { SymbolName } from './symbols.js';

/** At most 1 inside the symbol, with y up. `symbolGauge` in gpu/points/points.wgsl.ts does the same sums. */
export function symbolGauge(symbol: SymbolName, x: number, y: number): number {
  const across = Math.abs(x),
    along = Math.abs(y);
  if (symbol === 'square') return Math.max(across, along);
  if (symbol === 'diamond') return across + along;
  if (symbol === 'triangle') return Math.max(-1.732 * y, 1.5 * across + 0.866 * y);
  if (symbol === 'cross') return Math.max(across, along, 3 * Math.min(across, along));
  return Math.sqrt(x * x + y * y);
}
