export const MAX_PARAMS = 16;

/** A page's WGSL for surfaces, once it is known to compile. New text makes a new one, while `params` change in place. */
export interface CustomMaterial {
  readonly source: string;
  readonly params: Float32Array;
  /** It reads the time, so frames keep coming. */
  readonly animated: boolean;
  /** It gives an alpha of its own, so its shapes are translucent. */
  readonly blends: boolean;
}
