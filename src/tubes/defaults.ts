export const DEFAULT_RADIUS = 0.1;
