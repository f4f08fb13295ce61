// The parts of the Emscripten decoders that we call. scripts/decoders.mjs makes the modules.

declare module 'virtual:decoder/draco' {
  export interface Shape {
    num_points(): number;
    num_faces(): number;
  }
  type Attribute = { ptr: number; num_components(): number };
  type Decode = (bytes: Uint8Array, length: number, out: Shape) => { ok(): boolean; error_msg(): string };
  interface Decoder {
    DecodeArrayToMesh: Decode;
    DecodeArrayToPointCloud: Decode;
    GetAttributeByUniqueId(from: Shape, id: number): Attribute;
    GetAttributeDataArrayForAllPoints(from: Shape, attribute: Attribute, type: number, bytes: number, pointer: number): boolean;
    GetTrianglesUInt32Array(from: Shape, bytes: number, pointer: number): boolean;
  }
  export interface Draco extends Record<`DT_${string}`, number> {
    Decoder: new () => Decoder;
    Mesh: new () => Shape;
    PointCloud: new () => Shape;
    HEAPU8: Uint8Array<ArrayBuffer>;
    _malloc(bytes: number): number;
    _free(pointer: number): void;
    destroy(object: object): void;
  }
  export default function start(): Promise<Draco>;
}

declare module 'virtual:decoder/basis' {
  export interface Ktx2File {
    isValid(): boolean;
    getWidth(): number;
    getHeight(): number;
    getLevels(): number;
    getHasAlpha(): boolean;
    getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
    startTranscoding(): number;
    transcodeImage(out: Uint8Array, level: number, layer: number, face: number, format: number, ...flags: number[]): number;
  }
  export interface Basis {
    initializeBasis(): void;
    KTX2File: new (bytes: Uint8Array) => Ktx2File;
  }
  export default function start(options: object): Promise<Basis>;
}

declare module 'virtual:decoder/laz' {
  export interface LazPerf {
    LASZip: new () => { open(pointer: number, length: number): void; getPoint(pointer: number): void };
    ChunkDecoder: new () => {
      open(pointFormat: number, pointBytes: number, pointer: number): void;
      getPoint(pointer: number): void;
      delete(): void;
    };
    HEAPU8: Uint8Array<ArrayBuffer>;
    _malloc(bytes: number): number;
    _free(pointer: number): void;
  }
  export default function start(): Promise<LazPerf>;
}

// scripts/readers.mjs makes these.
declare module 'virtual:reader/*?unasked' {
  /** Undefined in the build for bundlers, which ships a large reader only to an app that imports it. */
  const files: import('./serve.js').ReaderFiles | undefined;
  export default files;
}

declare module 'virtual:reader/*?asked' {
  const files: import('./serve.js').ReaderFiles;
  export default files;
}
