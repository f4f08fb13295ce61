import scriptUrl from 'draco3d/draco_encoder_nodejs.js?url';
import wasmUrl from 'draco3d/draco_encoder.wasm?url';
import { Gltf } from './models.js';

let encoder;
async function loadEncoder() {
  await new Promise((onload) =>
    document.head.append(Object.assign(document.createElement('script'), { src: scriptUrl, onload })),
  );
  return globalThis.DracoEncoderModule({ wasmBinary: await (await fetch(wasmUrl)).arrayBuffer() });
}

/** A glTF of one Draco-compressed mesh. */
export async function dracoGltf({ positions, indices }) {
  const draco = await (encoder ??= loadEncoder());
  const [mesh, builder, packed] = [new draco.Mesh(), new draco.MeshBuilder(), new draco.DracoInt8Array()];
  builder.AddFacesToMesh(mesh, indices.length / 3, new Uint32Array(indices));
  const id = builder.AddFloatAttributeToMesh(mesh, draco.POSITION, positions.length / 3, 3, new Float32Array(positions));
  const length = new draco.Encoder().EncodeMeshToDracoBuffer(mesh, packed);
  const gltf = new Gltf();
  const bufferView = gltf.view(Int8Array.from({ length }, (_, i) => packed.GetValue(i)));
  const primitive = {
    attributes: { POSITION: gltf.add('accessors', { count: positions.length / 3, type: 'VEC3', componentType: 5126 }) },
    indices: gltf.add('accessors', { count: indices.length, type: 'SCALAR', componentType: 5125 }),
    extensions: { KHR_draco_mesh_compression: { bufferView, attributes: { POSITION: id } } },
  };
  gltf.node({ mesh: gltf.add('meshes', { primitives: [primitive] }) });
  gltf.json.extensionsRequired = gltf.json.extensionsUsed = ['KHR_draco_mesh_compression'];
  return gltf;
}
