/** An opaque image in blocks of 4 by 4 texels and 16 bytes, for devices that have `feature`. */
export interface CompressedImage {
  readonly feature: string;
  /** Without `-srgb`. */
  readonly format: string;
  readonly width: number;
  readonly height: number;
  readonly levels: Uint8Array<ArrayBuffer>[];
}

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
  /** Drawn instead where the device can, and then `source` is only a small stand-in. */
  readonly compressed?: CompressedImage;
  /** From 0 to 1, at reduced resolution. */
  alphaAt(u: number, v: number): number;
}
