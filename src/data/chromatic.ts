// Importing this gives the schemes their colours.
import * as chromatic from 'd3-scale-chromatic';
import { readPlainColor } from '../values/color.js';
import { schemeName, SCHEMES } from './schemes.js';

for (const [key, source] of Object.entries(chromatic)) {
  if (typeof source === 'function') SCHEMES.set(schemeName(key), (t) => readPlainColor(source(t))!);
  // The other lists are the continuous schemes again, in classes.
  else if (typeof source[0] === 'string') SCHEMES.set(schemeName(key), (source as string[]).map(readPlainColor) as number[]);
}
