// Models that need a decoder, made in Node.
import draco3d from 'draco3d';
import { dracoGltf, Gltf, ktx2, SQUARE } from '../support/models.js';

export const dracoTriangle = async () =>
  dracoGltf(await draco3d.createEncoderModule(), { positions: [-1, -1, 0, 2, -1, 0, -1, 2, 0], indices: [0, 1, 2] }).glb();

/** Its texture is large enough to be transcoded in a worker. */
export function ktx2Square() {
  const gltf = new Gltf();
  const source = gltf.add('images', { bufferView: gltf.view(ktx2([255, 0, 0, 255], 1024)) });
  const index = gltf.add('textures', { extensions: { KHR_texture_basisu: { source } } });
  gltf.node({ mesh: gltf.mesh(SQUARE, { material: gltf.unlit([1, 1, 1, 1], { baseColorTexture: { index } }) }) });
  return gltf.glb();
}
