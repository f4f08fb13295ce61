import { cached } from '../src/math/arrays.js';

interface Node<Result> {
  byValue?: Map<unknown, Node<Result>>;
  byObject?: WeakMap<object, Node<Result>>;
  result?: Result;
}

const leaf = (): object => ({});

/** Remembers a function's results by the identity of its arguments. A result is dropped with any object that it was made from. */
export function memoize<Args extends unknown[], Result>(make: (...args: Args) => Result): (...args: Args) => Result {
  const root: Node<Result> = {};
  return (...args) => {
    let node = root;
    for (const arg of args) {
      if (arg && typeof arg === 'object') node = cached((node.byObject ??= new WeakMap()), arg, leaf);
      else node = cached((node.byValue ??= new Map()), arg, leaf);
    }
    return (node.result ??= make(...args));
  };
}
