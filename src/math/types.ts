export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];
export type Vec4 = readonly [number, number, number, number];

export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

export interface Ray {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

/** In CSS pixels. */
export interface Size {
  readonly width: number;
  readonly height: number;
}

/** From the scene's top left corner. */
export interface Rect extends Size {
  readonly x: number;
  readonly y: number;
}

/** A support function: how far something reaches along a direction. It gives the greatest `direction · point`, or -Infinity if it is empty. */
export type Reach = (x: number, y: number, z: number) => number;
