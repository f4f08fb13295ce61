// The Basis transcoder is published with bindings that compile JavaScript from text, which a content security policy forbids.
// The build points those two places at these closures, which make the same calls.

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
