import { fixedColor } from '../../../elements/core/colors.js';
import { unpackColor } from '../../../src/values/color.js';

export const bytesOf = (css) => unpackColor(fixedColor(css)).map((part) => Math.round(part * 255));
export const TURBO = '<d3-colormap id="map" scheme="turbo"></d3-colormap>';
