import start, { type Draco } from 'virtual:decoder/draco';
import { defineJob, type JobContext } from './serve.js';

export interface DracoInput {
  bytes: Uint8Array;
  /** The most indices and vertices that the glTF declares, and so that the limits were checked against. */
  indexCount?: number;
  vertexCount: number;
  attributes: { id: number; componentType: number; size: number }[];
}

export interface DracoOutput {
  vertexCount: number;
  indices?: Uint8Array<ArrayBuffer>;
  attributes: Uint8Array<ArrayBuffer>[];
}

const TYPES: Record<number, [name: string, bytes: number]> = {
  5120: ['INT8', 1],
  5121: ['UINT8', 1],
  5122: ['INT16', 2],
  5123: ['UINT16', 2],
  5125: ['UINT32', 4],
  5126: ['FLOAT32', 4],
};

function decode(draco: Draco, { bytes, indexCount, vertexCount, attributes }: DracoInput): DracoOutput {
  const damaged = (why: string): never => {
    throw new Error(`its Draco data is damaged (${why})`);
  };
  const copyOut = (length: number, fill: (pointer: number) => boolean): Uint8Array<ArrayBuffer> => {
    const pointer = draco._malloc(length);
    if (!fill(pointer)) damaged('an attribute cannot be read');
    const copy = draco.HEAPU8.slice(pointer, pointer + length);
    draco._free(pointer);
    return copy;
  };
  const decoder = new draco.Decoder();
  const isMesh = bytes[7] === 1;
  const shape = isMesh ? new draco.Mesh() : new draco.PointCloud();
  const status = decoder[isMesh ? 'DecodeArrayToMesh' : 'DecodeArrayToPointCloud'](bytes, bytes.length, shape);
  if (!status.ok()) damaged(status.error_msg());
  const [points, corners] = [shape.num_points(), isMesh ? shape.num_faces() * 3 : 0];
  // Encoders split or merge a few vertices without telling the accessor, so only a gross mismatch is a fault.
  if (points > Math.max(vertexCount * 2, corners) || corners > (indexCount ?? vertexCount) * 3)
    damaged('it is larger than declared');
  const output = {
    vertexCount: points,
    indices: isMesh ? copyOut(corners * 4, (pointer) => decoder.GetTrianglesUInt32Array(shape, corners * 4, pointer)) : undefined,
    attributes: attributes.map(({ id, componentType, size }) => {
      const attribute = decoder.GetAttributeByUniqueId(shape, id);
      if (!attribute.ptr || attribute.num_components() !== size) damaged(`attribute ${id} is missing`);
      const [name, each] = TYPES[componentType];
      const length = points * size * each;
      return copyOut(length, (pointer) =>
        decoder.GetAttributeDataArrayForAllPoints(shape, attribute, draco[`DT_${name}`], length, pointer),
      );
    }),
  };
  draco.destroy(shape);
  draco.destroy(decoder);
  return output;
}

async function run(inputs: DracoInput[], { pause }: JobContext): Promise<DracoOutput[]> {
  // An instance for each model: WebAssembly memory never shrinks, and this way it is collected.
  const draco = await start();
  const outputs: DracoOutput[] = [];
  for (const input of inputs) {
    await pause?.();
    outputs.push(decode(draco, input));
  }
  return outputs;
}

export const job = defineJob(import.meta.url, run);
