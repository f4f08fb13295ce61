// The lists that <d3-points> takes.
import type { Floats } from '../../src/points/positions.js';
import { dataList } from '../../src/values/data-lists.js';
import type { Kind } from '../../src/values/kinds.js';

export const MAX_POINTS = 20_000_000;

/** As `dataList`, but a Float32Array stays one: that is half the memory, and what the GPU takes. */
function floatList(stride: number, items: string): Kind<Floats> {
  const doubles = dataList(stride, items, MAX_POINTS);
  const isSound = (list: Float32Array): boolean =>
    list.length % stride === 0 && list.length <= MAX_POINTS * stride && !list.includes(Infinity) && !list.includes(-Infinity);
  return { ...doubles, read: (value) => (value instanceof Float32Array && isSound(value) ? value.slice() : doubles.read(value)) };
}

export const positionList = floatList(3, 'points');
export const valueList = floatList(1, 'values');

/** The lists of sizes that were written in pixels. */
export const pixelSizes = new WeakSet<Floats>();

export const sizeList: Kind<Floats> = {
  ...valueList,
  read(value) {
    const text = Array.isArray(value) && typeof value[0] === 'string' ? value.join() : value;
    const pixels = typeof text === 'string' && /px/i.test(text);
    const sizes = valueList.read(pixels ? text.replace(/px/gi, '') : text);
    if (sizes && pixels) pixelSizes.add(sizes);
    return sizes;
  },
};
