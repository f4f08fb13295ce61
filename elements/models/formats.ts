// The model formats that `<d3-model>` reads, and how a page adds one.
import type { MeshFields } from '../core/mesh-fields.js';

export interface FormatMesh extends MeshFields {
  /** Shades each triangle flat, though they share vertices. */
  flat?: boolean | null;
}

/** One node of what a format reads. Every field is optional. */
export interface FormatNode {
  /** Its entry in `model.parts`. Default: its `id`, or else its `type`. */
  name?: string | null;
  /** What the file calls it. `<d3-part name>` takes this too. */
  id?: string | number | null;
  /** What `<d3-part type>` matches. */
  type?: string | null;
  /** Into its parent's space: 16 numbers by column, kept in double precision. */
  matrix?: ArrayLike<number> | null;
  /** Nodes that give the same object share one geometry, whatever their colours. */
  mesh?: FormatMesh | null;
  /** A point cloud: x y z for each point, and colours as a mesh has them, or as RGBA bytes. */
  points?: Pick<MeshFields, 'positions' | 'colors'> | null;
  /** A CSS colour, which may be translucent. Children inherit it. */
  color?: string | null;
  /** The bytes of an image file, which the mesh's `uvs` map. */
  map?: Uint8Array | null;
  /** Whether back faces show. Children inherit it. Default: they do, unless the mesh is a closed solid. */
  doubleSided?: boolean | null;
  /** Its own mesh is drawn only while a `<d3-part>` names it or its type; or, if it has no name, the node that it is a piece of. */
  onRequest?: boolean | null;
  /** What `model.propertiesOf` gives: JSON, or a function that is called for it, and may return a promise. */
  properties?: object | null;
  children?: readonly FormatNode[] | null;
}

export interface FormatResult {
  nodes: readonly FormatNode[];
  /** What the file uses and the reader leaves out, for `model.ignored`. */
  ignored?: readonly string[];
  /** For a `type`, the other types that `<d3-part type>` finds it by. */
  supertypes?: Readonly<Record<string, readonly string[]>>;
}

export interface FormatContext {
  /** Aborts when the read has failed, or when no element shows the model any more. */
  readonly signal: AbortSignal;
  readonly fileName: string;
  /** Reads a file that the model names: beside its URL, or among the files given. */
  open(path: string): Promise<Uint8Array<ArrayBuffer>>;
  /** Says how much has been read, from 0 to 1. */
  progress(fraction: number): void;
  /** Gives a `d3-error` for a part that failed. The rest is drawn. */
  report(message: string): void;
  /** Draws these nodes too, until the result takes their place. It resolves once they are in the scene, and never rejects. */
  show(nodes: readonly FormatNode[]): Promise<void>;
}

export interface Format {
  /** For error messages. */
  readonly name: string;
  /** Whether a file is of this format. `fileName` may be empty. */
  detect(bytes: Uint8Array<ArrayBuffer>, fileName: string): boolean;
  read(bytes: Uint8Array<ArrayBuffer>, context: FormatContext): FormatResult | Promise<FormatResult>;
  /** It is asked after the library's own formats and those defined so far, not before them. */
  readonly fallback?: boolean;
  /** How many ms `read` may go without calling its context, before it is taken to hang. Default: 60,000. */
  readonly timeout?: number;
}

/** The latest first, and then the fallbacks. @internal */
export const formats: Format[] = [];
/** Called when a format has been defined. @internal */
export const formatListeners = new Set<() => void>();

/** Adds a format to every `<d3-model>`. It is asked before those defined earlier, and models that could not be read are tried again. */
export function defineFormat(format: Format): void {
  if (typeof format?.name !== 'string' || typeof format.detect !== 'function' || typeof format.read !== 'function')
    throw new TypeError('defineFormat(): expected a name, and the functions detect and read');
  formats[format.fallback ? 'push' : 'unshift'](format);
  for (const listener of [...formatListeners]) listener();
}
