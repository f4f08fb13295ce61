import scriptUrl from 'draco3d/draco_encoder_nodejs.js?url';
import wasmUrl from 'draco3d/draco_encoder.wasm?url';
import { dracoGltf as encode } from './models.js';

let encoder;
async function loadEncoder() {
  await new Promise((onload) =>
    document.head.append(Object.assign(document.createElement('script'), { src: scriptUrl, onload })),
  );
  return globalThis.DracoEncoderModule({ wasmBinary: await (await fetch(wasmUrl)).arrayBuffer() });
}

export const dracoGltf = async (mesh) => encode(await (encoder ??= loadEncoder()), mesh);
