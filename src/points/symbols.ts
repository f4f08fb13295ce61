// The shapes of points. Each is 2 wide, and has its centroid at the origin.

/** How far each reaches from its centre. */
export const SYMBOL_REACH = { circle: 1, square: 1.415, diamond: 1, triangle: 1.155, cross: 1.055, sphere: 1 };

export type SymbolName = keyof typeof SYMBOL_REACH;

export const SYMBOLS = /* @__PURE__ */ Object.keys(SYMBOL_REACH) as SymbolName[];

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

/** In CSS pixels: how small and how large a point gets whose width follows a scan's `spacing`. */
export const MIN_FITTED_RADIUS = 1;
export const MAX_FITTED_RADIUS = 8;
