// The schemes of d3-scale-chromatic, by their names in small letters. Their colours are heavy, and come with chromatic.ts.

/** A colour for each place from 0 to 1, or one for each category. Colours are packed. */
export type Scheme = ((t: number) => number) | readonly number[];

const CONTINUOUS = `blues brbg bugn bupu cividis cool cubehelixdefault gnbu greens greys inferno magma orrd oranges prgn piyg
  plasma pubu pubugn puor purd purples rainbow rdbu rdgy rdpu rdylbu rdylgn reds sinebow spectral turbo
  viridis warm ylgn ylgnbu ylorbr ylorrd`;
const CATEGORICAL = 'accent category10 dark2 observable10 paired pastel1 pastel2 set1 set2 set3 tableau10';

export const CATEGORICAL_SCHEMES = CATEGORICAL.split(' ');
export const SCHEME_NAMES = [...CONTINUOUS.split(/\s+/), ...CATEGORICAL_SCHEMES];
export const DEFAULT_SCHEME = 'viridis';

/** Empty until chromatic.ts has been imported. */
export const SCHEMES = new Map<string, Scheme>();

/** Case is free, and a name may keep the prefix that d3 exports it with. */
export const schemeName = (text: string): string => text.toLowerCase().replace(/^(interpolate|scheme)/, '');
