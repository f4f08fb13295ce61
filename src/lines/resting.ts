/** A line shows on a surface that it lies on, as long as no part of it is more than this many half widths under that surface. */
export const DEEPEST_REST = 16;
