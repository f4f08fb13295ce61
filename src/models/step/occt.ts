// Starts occt-import-js, which is shipped unchanged. It runs in a worker of its own, whose globals are ours to set.
import type { Vec3 } from '../../math/types.js';
import { functionWithoutEval } from '../decoders/embind.js';
import type { ReaderFiles } from '../decoders/serve.js';

/** One solid or shell, in place. Colours are linear. */
export interface OcctMesh {
  name: string;
  color?: Vec3;
  attributes: { position: { array: number[] }; normal?: { array: number[] } };
  index: { array: number[] };
  /** The triangles of each face. One that could not be triangulated has `last` before `first`. */
  brep_faces: { first: number; last: number; color: Vec3 | null }[];
}

export interface OcctNode {
  name: string;
  meshes: number[];
  children: OcctNode[];
}

export type OcctResult = { success: true; root: OcctNode; meshes: OcctMesh[] } | { success: false };

export interface Occt {
  ReadFile(format: 'step' | 'iges', bytes: Uint8Array, settings: object): OcctResult;
}

type Factory = (options: object) => Promise<Occt>;

let factory: Factory | undefined;

/** `print` hears the library's log. */
export async function startOcct({ script, wasm }: ReaderFiles, print: (line: string) => void): Promise<Occt> {
  // The script is no ES module, but it offers itself to an AMD loader.
  const define = Object.assign((needs: never[], give: () => Factory) => (factory = give()), { amd: true });
  Object.assign(globalThis, { define, Function: functionWithoutEval() });
  await import(/* @vite-ignore */ script);
  return factory!({ locateFile: () => wasm, print, printErr: print });
}
