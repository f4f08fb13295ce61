// The kinds of value that a page's own attributes may take, exported as `kinds`.
export { angle, boolean, count, fraction, keyword, length, nonNegative, number, positive } from '../src/values/kinds.js';
export { size3, text, vector2, vector3 } from '../src/values/kinds.js';
export { color } from './core/colors.js';
