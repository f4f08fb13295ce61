// Runs occt-import-js, which is shipped unchanged. It runs in a worker of its own, whose globals are ours to set.
import type { Vec3 } from '../../math/types.js';
import { functionWithoutEval } from '../decoders/embind.js';
import { isOutOfMemory, type ReaderFiles } from '../decoders/serve.js';

/** One solid or shell, in place. Colours are linear. */
export interface OcctMesh {
  name: string;
  color?: Vec3;
  attributes: { position: { array: number[] } };
  index: { array: number[] };
  /** The triangles of each face. One that could not be triangulated has `last` before `first`. */
  brep_faces: { first: number; last: number; color: Vec3 | null }[];
}

export interface OcctNode {
  name: string;
  meshes: number[];
  children: OcctNode[];
}

export interface OcctResult {
  success: boolean;
  root: OcctNode;
  meshes: OcctMesh[];
}

/** Undefined if the library fails. */
export type Triangulate = (format: 'step' | 'iges', bytes: Uint8Array) => Promise<OcctResult | undefined>;

export interface Occt {
  ReadFile(format: string, bytes: Uint8Array, settings: object): OcctResult;
}

type Factory = (options: object) => Promise<Occt>;

/** The most that a curve turns between two vertices: a hole has 36 or more. */
export const ANGLE_STEP = Math.PI / 18 + 1e-4;
/** No triangle is further from its face than a thousandth of the body's size. The library halves the angle. */
export const SETTINGS = { linearDeflection: 0.001, angularDeflection: 2 * ANGLE_STEP };

let factory: Factory | undefined;

export async function startOcct({ script, wasm }: ReaderFiles): Promise<Occt> {
  // The script is no ES module, but it offers itself to an AMD loader.
  const define = Object.assign((needs: never[], give: () => Factory) => (factory = give()), { amd: true });
  Object.assign(globalThis, { define, Function: functionWithoutEval() });
  await import(/* @vite-ignore */ script);
  const startFrom = (url: string): Promise<Occt> => factory!({ locateFile: () => url, print() {}, printErr() {} });
  // The browser's cache may fail one of several workers that ask for so large a file at once.
  return startFrom(wasm).catch(() => startFrom(`${wasm}?retry=1`));
}

/** Starts the library when it is first needed, and again after it has crashed. */
export function triangulator(start: () => Promise<Occt>): Triangulate {
  let occt: Occt | undefined;
  return async (format, bytes) => {
    occt ??= await start();
    try {
      const result = occt.ReadFile(format, bytes, SETTINGS);
      return result.success ? result : undefined;
    } catch (error) {
      if (isOutOfMemory(error)) throw error;
      return (occt = undefined);
    }
  };
}
