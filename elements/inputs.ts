// What a page may write to each kind of attribute. The published typings are made of these.
export type { NamedTicks } from '../src/charts/ticks.js';
export type { Vec2, Vec3, Vec4 } from '../src/math/types.js';
export type { Range } from '../src/particles/settings.js';
export type { TransformRequest } from '../src/tiles/transform-request.js';
export type { Length } from '../src/values/kinds.js';
export type { ImageSource as ImageInput } from './core/images.js';

type TypedArray = Float64Array | Float32Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Int8Array | Uint8Array;

export type NumberInput = number | `${number}`;
export type AngleInput = NumberInput | `${number}${'deg' | 'rad' | 'turn'}`;
export type FractionInput = NumberInput | `${number}%`;
export type LengthInput = NumberInput | `${number}px`;
export type BooleanInput = boolean | '' | 'true' | 'false';
/** Beside these, a vector takes a tuple of its own size. */
export type VectorInput = string | TypedArray;
export type ListInput = string | number | TypedArray | readonly ListInput[];
/** NaN and null are gaps, and a `Date` stands for its epoch milliseconds. */
export type DataInput = string | number | Date | TypedArray | readonly (DataInput | null | undefined)[];
/** CSS text, or a colour object that prints as CSS, such as d3-color's. */
export type ColorInput = string | { formatRgb(): string };
export type ColorsInput = ListInput | readonly ColorInput[];
