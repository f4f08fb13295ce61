// What web-ifc alone makes of an IFC file, as three.js meshes, with its triangles counted.
import * as THREE from 'three';
import files from 'virtual:reader/ifc?asked';

export async function loadIfc(url) {
  const { IfcAPI, IFCSPACE, LogLevel } = await import(/* @vite-ignore */ files.script);
  const api = new IfcAPI();
  await api.Init(() => files.wasm);
  api.SetLogLevel(LogLevel.LOG_LEVEL_OFF);
  const model = api.OpenModel(new Uint8Array(await (await fetch(url)).arrayBuffer()));
  const material = new THREE.MeshStandardMaterial({ flatShading: true, side: THREE.DoubleSide });
  let count = 0;
  const addTo =
    (group) =>
    ({ geometries }) => {
      for (let at = 0; at < geometries.size(); at++) {
        const { geometryExpressID, flatTransformation } = geometries.get(at);
        const shape = api.GetGeometry(model, geometryExpressID);
        const vertices = new THREE.InterleavedBuffer(api.GetVertexArray(shape.GetVertexData(), shape.GetVertexDataSize()), 6);
        const indices = api.GetIndexArray(shape.GetIndexData(), shape.GetIndexDataSize());
        const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(indices, 1));
        const mesh = new THREE.Mesh(
          geometry.setAttribute('position', new THREE.InterleavedBufferAttribute(vertices, 3, 0)),
          material,
        );
        group.add(Object.assign(mesh, { matrix: new THREE.Matrix4().fromArray(flatTransformation), matrixAutoUpdate: false }));
        count += indices.length / 3;
        shape.delete();
      }
    };
  const scene = new THREE.Group();
  api.StreamAllMeshes(model, addTo(scene));
  // Spaces are counted, and not drawn.
  api.StreamAllMeshesWithTypes(model, [IFCSPACE], addTo(new THREE.Group()));
  return { scene, count };
}
