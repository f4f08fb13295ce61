// What three.js makes of a model.
import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { MTLLoader } from 'three/addons/loaders/MTLLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { loadIfc } from './buildings.js';
import { environmentUrl } from './environment.js';
import { loadStep } from './machines.js';
import { load3mf, loadLas } from './prints-and-scans.js';

const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: true, preserveDrawingBuffer: true });
renderer.toneMapping = THREE.NeutralToneMapping;
const gltfLoader = new GLTFLoader()
  .setDRACOLoader(new DRACOLoader().setDecoderPath('/decoders/draco/'))
  .setKTX2Loader(new KTX2Loader().setTranscoderPath('/decoders/basis/').detectSupport(renderer))
  .setMeshoptDecoder(MeshoptDecoder);
const environment = new THREE.PMREMGenerator(renderer).fromEquirectangular(
  await new HDRLoader().loadAsync(environmentUrl),
).texture;

/** OBJLoader fans every face, which is wrong for a concave one, so faces are first cut by three.js's own triangulator. */
function triangulated(text) {
  const vertices = [];
  return text.replace(/^([vf])[ \t]+([^\r\n#]*)/gm, (line, kind, rest) => {
    const words = rest.trim().split(/\s+/);
    if (kind === 'v') vertices.push(new THREE.Vector3(...words.map(Number)));
    if (kind === 'v' || words.length < 4) return line;
    const corners = words.map((word) => vertices.at(parseInt(word) - (word.startsWith('-') ? 0 : 1)));
    const normal = corners.reduce(
      (sum, corner, i) =>
        sum.add(
          corners
            .at(i - 1)
            .clone()
            .cross(corner),
        ),
      new THREE.Vector3(),
    );
    const flatten = new THREE.Quaternion().setFromUnitVectors(normal.normalize(), new THREE.Vector3(0, 0, 1));
    const outline = corners.map((corner) => new THREE.Vector2().copy(corner.clone().applyQuaternion(flatten)));
    return THREE.ShapeUtils.triangulateShape(outline, [])
      .map((face) => `f ${face.map((i) => words[i]).join(' ')}`)
      .join('\n');
  });
}

async function loadObj(url) {
  const text = await (await fetch(url)).text();
  const library = /^mtllib\s+(.*\S)/m.exec(text)?.[1];
  const manager = new THREE.LoadingManager().setURLModifier((path) => path.replaceAll('\\', '/'));
  const materials = library && (await new MTLLoader(manager).loadAsync(new URL(library, new URL(url, location)).href));
  const texturesLoaded = new Promise((resolve) => {
    manager.onLoad = resolve;
  });
  manager.itemStart('');
  const scene = new OBJLoader().setMaterials(materials ?? null).parse(triangulated(text));
  manager.itemEnd('');
  await texturesLoaded;
  scene.traverse(({ material = [] }) =>
    [material].flat().forEach((each) => {
      each.side = THREE.DoubleSide;
    }),
  );
  return { scene };
}

async function load(url) {
  if (/\.gl(b|tf)$/i.test(url)) return gltfLoader.loadAsync(url);
  if (/\.obj$/i.test(url)) return loadObj(url);
  if (/\.ifc$/i.test(url)) return loadIfc(url);
  if (/\.3mf$/i.test(url)) return load3mf(url);
  if (/\.la[sz]$/i.test(url)) return loadLas(url);
  if (/\.(ste?p|ige?s)$/i.test(url)) return loadStep(url);
  const ply = /\.ply$/i.test(url);
  const geometry = await new (ply ? PLYLoader : STLLoader)().loadAsync(url);
  const vertexColors = geometry.hasAttribute('color');
  if (ply && !geometry.index) return { scene: new THREE.Points(geometry, new THREE.PointsMaterial({ vertexColors })) };
  const flatShading = !ply || !geometry.hasAttribute('normal');
  return {
    scene: new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ vertexColors, flatShading, side: THREE.DoubleSide })),
  };
}

/** Covers the same pixels, and compiles much faster. */
function unshaded({ side, alphaTest, transparent, opacity, map }) {
  return new THREE.MeshBasicMaterial({ side, alphaTest, transparent, opacity, map: alphaTest || transparent ? map : null });
}

export function prepare(object, shaded) {
  if (object.isLight) object.visible = false;
  if (!object.geometry) return;
  // Only lit surfaces are tone-mapped.
  if (object.material.isMeshBasicMaterial || !object.isMesh) object.material.toneMapped = false;
  if (object.isPoints) Object.assign(object.material, { size: 2, sizeAttenuation: false });
  if (object.isMesh && !shaded)
    object.material = Array.isArray(object.material) ? object.material.map(unshaded) : unshaded(object.material);
}

export function cameraOf({ position, target, fov }) {
  const distance = Math.hypot(...position.map((value, axis) => value - target[axis]));
  const camera = new THREE.PerspectiveCamera(fov, 1, distance / 10, distance * 10);
  camera.position.fromArray(position);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  return camera;
}

export function drawScene(scene, view, size, background) {
  Object.assign(scene, { environment, background: background ? new THREE.Color(background) : null });
  renderer.setSize(size, size);
  renderer.render(scene, cameraOf(view));
  return renderer.domElement;
}

/** The model, part of the way through its first clip, if it has one. */
export async function reference(url, shaded) {
  const { scene: root, animations: [clip] = [], count, solids } = await load(url);
  const time = 0.4 * (clip?.duration ?? 0);
  if (clip) new THREE.AnimationMixer(root).clipAction(clip).play().getMixer().setTime(time);
  const scene = new THREE.Scene().add(root);
  scene.updateMatrixWorld();

  const bounds = new THREE.Box3();
  const [point, copy] = [new THREE.Vector3(), new THREE.Matrix4()];
  root.traverse((object) => {
    prepare(object, shaded);
    if (!object.geometry) return;
    const { position } = object.geometry.attributes;
    for (let instance = 0; instance < (object.isInstancedMesh ? object.count : 1); instance++) {
      if (object.isInstancedMesh) object.getMatrixAt(instance, copy);
      else copy.identity();
      for (let i = 0; i < position.count; i++) {
        if (object.isMesh) object.getVertexPosition(i, point);
        else point.fromBufferAttribute(position, i);
        bounds.expandByPoint(point.applyMatrix4(copy).applyMatrix4(object.matrixWorld));
      }
    }
  });

  const draw = (...given) => drawScene(scene, ...given);
  return { min: bounds.min.toArray(), max: bounds.max.toArray(), clip: clip && { time }, count, solids, draw };
}
