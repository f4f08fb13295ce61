// An IFC file that web-ifc has opened, and plain ways to read its lines.
import type { IfcAPI } from 'web-ifc';
import { cached } from '../../math/arrays.js';
import { type ReaderFiles, whenStarted } from '../decoders/serve.js';
import type { Bytes } from '../types.js';
import { IFC, loadLibrary } from './library.js';

/** A line's attributes by name, as loosely typed as web-ifc gives them. It wraps each value, and each reference to a line, as `{ value }`. */
export type Line = Record<string, ReturnType<IfcAPI['GetLine']>>;

/** web-ifc's default is 64 MB, taken twice before the first line is read. */
const TAPE_BYTES = 8 * 2 ** 20;

/** The lines that an attribute refers to, whether it is one reference, a list, or unset. */
export function referencesIn(attribute: Line | Line[] | null | undefined): number[] {
  if (Array.isArray(attribute)) return attribute.flatMap(referencesIn);
  const value = attribute?.value;
  // web-ifc marks whatever stands in a reference's place as one, even a string.
  return Array.isArray(value) ? referencesIn(value) : attribute?.type === IFC.REF && value === value >>> 0 ? [value] : [];
}

/** web-ifc says what it could not build only to the `console.log` that it finds as it starts. */
function start(wasmUrl: string, log: (message: string) => void): Promise<IfcAPI> {
  const api = new IFC.IfcAPI();
  const original = console.log;
  console.log = log;
  try {
    return api.Init(() => wasmUrl, true).then(() => api);
  } finally {
    console.log = original;
  }
}

export class IfcFile {
  api!: IfcAPI;
  model!: number;
  /** What web-ifc has complained of, since this was last emptied. */
  readonly complaints: string[] = [];
  readonly #typeNames = new Map<number, string>();

  constructor(
    readonly bytes: Bytes,
    readonly library: ReaderFiles,
  ) {}

  /** Starts web-ifc and parses the file: at first, and again if web-ifc has crashed. */
  async open(): Promise<void> {
    const { bytes, library, complaints } = this;
    const log = (message: string): unknown => complaints.push(message.replace(/^(\[.*?\] ?)+/, ''));
    const starting = loadLibrary(library.script).then(() => start(library.wasm, log));
    this.api = await whenStarted(library, starting);
    // Its JavaScript would write to the console of lines that we report; its WebAssembly must go on complaining.
    this.api.SetLogLevel(IFC.LogLevel.LOG_LEVEL_OFF);
    this.api.wasmModule.SetLogLevel(IFC.LogLevel.LOG_LEVEL_ERROR);
    this.model = this.api.OpenModel(bytes, { TAPE_SIZE: TAPE_BYTES });
    if (this.model < 0) throw new Error(`it is damaged: ${complaints[0] ?? 'it has no header'}`);
  }

  get schema(): string {
    return this.api.GetModelSchema(this.model).toUpperCase();
  }

  /** For each type, all those that are kinds of it. */
  get subtypes(): Record<number, number[]> {
    return IFC.InheritanceDef[IFC.SchemaNames.findIndex((names) => names?.includes(this.schema))];
  }

  /** The lines of these types and their subtypes. */
  idsOf(...types: number[]): number[] {
    return types.flatMap((type) => [...this.api.GetLineIDsWithType(this.model, type, true)]);
  }

  linesOf(type: number): Line[] {
    return this.idsOf(type).map((id) => this.line(id));
  }

  typeOf(id: number): number {
    return this.api.GetLineType(this.model, id);
  }

  /** As the schema spells it, such as `IfcDoor`. */
  typeName(type: number): string {
    return cached(this.#typeNames, type, () => this.api.GetNameFromTypeCode(type));
  }

  /** Empty if there is no such line, or it does not fit the schema. */
  line(id: number | undefined): Line {
    try {
      return (id && this.typeOf(id) && this.api.GetLine(this.model, id)) || {};
    } catch {
      return {};
    }
  }

  /** The lines that an attribute refers to. */
  follow(attribute: Line | Line[] | null | undefined): Line[] {
    return referencesIn(attribute).map((id) => this.line(id));
  }
}
