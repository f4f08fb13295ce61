/** The root of an item's set. It halves the path as it goes. */
export function findRoot(parents: number[] | Uint32Array, item: number): number {
  while (parents[item] !== item) item = parents[item] = parents[parents[item]];
  return item;
}
