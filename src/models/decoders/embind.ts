// The Basis transcoder and occt-import-js are published with bindings that compile JavaScript from text, which a content security
// policy forbids. These closures make the same calls. The build points those two places in the transcoder at them.

interface WireType {
  name: string;
  isVoid?: boolean;
  argPackAdvance: number;
  toWireType(destructors: unknown[], value: unknown): unknown;
  fromWireType(value: unknown): unknown;
  readValueFromPointer(pointer: number): unknown;
}
type Callable = (...values: unknown[]) => unknown;

/** A call into WebAssembly. `types` are those of the result, of `this`, and of each argument. */
export function callIn(types: WireType[], isMethod: boolean, invoke: Callable, target: number, destroy: Callable): Callable {
  return function (this: unknown, ...values) {
    const destructors: unknown[] = [];
    const wired = types.slice(2).map((type, i) => type.toWireType(destructors, values[i]));
    const result = invoke(target, ...(isMethod ? [types[1].toWireType(destructors, this)] : []), ...wired);
    destroy(destructors);
    return types[0].name === 'void' ? undefined : types[0].fromWireType(result);
  };
}

/** A call out of WebAssembly, whose arguments lie in its memory. `kind` is 0 for a method and 1 for a constructor. */
export function callOut(types: WireType[], resultType: WireType, kind: number, giveBack: Callable) {
  return (owner: unknown, callee: Callable, destructors: number, pointer: number): unknown => {
    const values = types.map((type) => type.readValueFromPointer((pointer += type.argPackAdvance) - type.argPackAdvance));
    const result: unknown =
      kind === 1 ? Reflect.construct(callee, values) : callee.call(...((kind ? values : [owner, ...values]) as [unknown]));
    return resultType.isVoid ? undefined : giveBack(resultType, destructors, result);
  };
}

/**
 * Stands in for the global `Function`, for bindings that may not be edited. They compile a function of the given parameters,
 * and call it for the one that they need; the parameters' names say which that is.
 */
export function functionWithoutEval(): Callable {
  const standIn = (...source: unknown[]): Callable => {
    const body = String(source.pop());
    return (...values) => {
      const given = Object.fromEntries(source.map((name, at) => [name, values[at]]));
      const types = values.filter((value, at) => String(source[at]).match(/^argType\d+$/)) as WireType[];
      if (!given.invoker) {
        const kind = body.includes('new func(') ? 1 : body.includes('func.call(obj') ? 0 : 2;
        return callOut(types, given.retType, kind, given.emval_returnValue);
      }
      const isMethod = body.includes('thisWired');
      return callIn([given.retType, given.classParam, ...types], isMethod, given.invoker, given.fn, given.runDestructors);
    };
  };
  return Object.assign(standIn, { prototype: Function.prototype });
}
