/** A decoded image, shared by all who show it. u runs right and v down, from 0 to 1. */
export interface Picture {
  /** Kept, so that a lost device can be refilled. */
  readonly source: OffscreenCanvas | ImageBitmap;
  readonly width: number;
  readonly height: number;
  /** Rises when `source` is redrawn. Its size never changes. */
  readonly version: number;
  readonly opaque: boolean;
  /** The same image for where alpha is not coverage: a picture that is its own `straight` is not premultiplied. */
  readonly straight?: Picture;
  /** From 0 to 1, at reduced resolution. */
  alphaAt(u: number, v: number): number;
}
