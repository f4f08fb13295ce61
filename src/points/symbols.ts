// The shapes of points. Each is 2 wide, and has its centroid at the origin.

/** How far each reaches from its centre. */
export const SYMBOL_REACH = { circle: 1, square: 1.415, diamond: 1, triangle: 1.155, cross: 1.055, sphere: 1 };

export type SymbolName = keyof typeof SYMBOL_REACH;

export const SYMBOLS = /* @__PURE__ */ Object.keys(SYMBOL_REACH) as SymbolName[];

/** In CSS pixels: how small and how large a point gets whose width follows a scan's `spacing`. */
export const MIN_FITTED_RADIUS = 1;
export const MAX_FITTED_RADIUS = 8;
