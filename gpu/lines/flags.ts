// The bits of a line's `flags`.
export const COLORS = 1;
export const PAIRS = 2;
/** It is more than a chain of capsules in one colour. */
export const SHAPED = 4;
export const LOOP = 8;
export const MITER = 16;
export const BEVEL = 32;
export const BUTT = 64;
export const SQUARE = 128;
export const START_ARROW = 256;
export const END_ARROW = 512;
export const PIXEL_DASH = 1024;
export const PIXEL_TILE = 2048;
export const IMAGE = 4096;
/** The image runs once from end to end; or it does that and stands still, and so never wraps. */
export const STRETCHED = 8192;
export const CLAMPED = 16384;
export const ADDITIVE = 32768;
export const ON_TOP = 65536;
/** These are of one strip. */
export const JOINED_START = 2 ** 17;
export const JOINED_END = 2 ** 18;
export const CLOSING = 2 ** 19;
export const HEAD = 2 ** 20;
/** An edge of something that is cut, which lies in none of the planes. */
export const LEAVES_CUT = 2 ** 21;
/** Its points have values where others have colours, and so do its strips' ends. */
export const VALUES = 2 ** 22;
