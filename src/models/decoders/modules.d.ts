// The parts of the two Emscripten decoders that we call. scripts/decoders.mjs makes the modules.

declare module 'virtual:decoder/draco' {
  export interface Status {
    ok(): boolean;
    error_msg(): string;
  }
  export interface Attribute {
    ptr: number;
    num_components(): number;
  }
  export interface PointCloud {
    num_points(): number;
  }
  export interface Mesh extends PointCloud {
    num_faces(): number;
  }
  export interface Decoder {
    DecodeArrayToMesh(bytes: Uint8Array, length: number, out: Mesh): Status;
    DecodeArrayToPointCloud(bytes: Uint8Array, length: number, out: PointCloud): Status;
    GetAttributeByUniqueId(from: PointCloud, id: number): Attribute;
    GetAttributeDataArrayForAllPoints(
      from: PointCloud,
      attribute: Attribute,
      type: number,
      bytes: number,
      pointer: number,
    ): boolean;
    GetTrianglesUInt32Array(from: Mesh, bytes: number, pointer: number): boolean;
  }
  export interface Draco extends Record<`DT_${string}`, number> {
    Decoder: new () => Decoder;
    Mesh: new () => Mesh;
    PointCloud: new () => PointCloud;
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
    transcodeImage(
      out: Uint8Array,
      level: number,
      layer: number,
      face: number,
      format: number,
      alpha: number,
      channel0: number,
      channel1: number,
    ): number;
  }
  export interface Basis {
    initializeBasis(): void;
    KTX2File: new (bytes: Uint8Array) => Ktx2File;
  }
  export default function start(options: object): Promise<Basis>;
}
