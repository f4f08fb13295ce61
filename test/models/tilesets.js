// What 3d-tiles-renderer's three.js build makes of a tileset, at the error that our default `detail` allows.
import { ImplicitTilingPlugin } from '3d-tiles-renderer/core/plugins';
import { TilesRenderer } from '3d-tiles-renderer/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { nextFrame } from '../bench/contenders/common.js';
import { isLoadingTiles } from '../bench/contenders/three.js';
import { cameraOf, drawScene, prepare } from './reference.js';

/** three.js ignores a material converted from glTF 1, whose texture is a value of its shader, and would draw a cut-out whole. */
const gltfLoader = new GLTFLoader().register((parser) => ({
  name: 'KHR_techniques_webgl',
  extendMaterialParams(index, params) {
    const texture = parser.json.materials[index].extensions?.KHR_techniques_webgl?.values?.u_diffuse;
    return texture?.index === undefined ? null : parser.assignTexture(params, 'map', texture, THREE.SRGBColorSpace);
  },
}));

/** The `origin` of the geo, from the tileset's own: away from it on every axis, so that standing at the origin cannot pass. */
const besides = ({ lat, lon, height }) => ({ lat: lat + 1e-4, lon: lon - 2e-4, height: height - 30 });

/** The place on the Earth under the middle of the root's volume, at its lowest height; or null. */
function placeOf(tiles) {
  const { region } = tiles.root.boundingVolume;
  if (region) return { lon: (region[0] + region[2]) / 2, lat: (region[1] + region[3]) / 2, height: region[4] };
  const sphere = new THREE.Sphere();
  tiles.getBoundingSphere(sphere);
  if (sphere.center.length() < 6e6) return null;
  const place = tiles.ellipsoid.getPositionToCartographic(sphere.center, {});
  return { ...place, height: place.height + boundsIn(tiles, frameAt(tiles, place)).min.y };
}

/** From the tileset's coordinates to east, up and south of a place. */
function frameAt({ ellipsoid }, place) {
  const upright = new THREE.Matrix4().makeRotationX(-Math.PI / 2);
  if (!place) return upright;
  return upright.multiply(ellipsoid.getEastNorthUpFrame(place.lat, place.lon, place.height, new THREE.Matrix4()).invert());
}

function boundsIn(tiles, frame) {
  const [box, matrix] = [new THREE.Box3(), new THREE.Matrix4()];
  tiles.getOrientedBoundingBox(box, matrix);
  return box.applyMatrix4(matrix.premultiply(frame));
}

/** As `reference` gives, with the `origin` for a geo, and `load(view, size)`, which must finish before a view is drawn. */
export async function tilesetReference(url, shaded, isInGeo) {
  const tiles = new TilesRenderer(url);
  // It warns of any version after 1.0. That is kept from the log here, so that the same warning from ours would fail.
  const { preprocessTileset } = tiles;
  tiles.preprocessTileset = (json, ...rest) => preprocessTileset.call(tiles, { ...json, asset: { version: '1.0' } }, ...rest);
  tiles.manager.addHandler(/\.gl(b|tf)$/, gltfLoader);
  tiles.registerPlugin(new ImplicitTilingPlugin());
  tiles.addEventListener('load-model', ({ scene }) => scene.traverse((object) => prepare(object, shaded)));
  let failure;
  tiles.addEventListener('load-error', ({ error }) => (failure = error));
  const root = new Promise((resolve, reject) => {
    tiles.addEventListener('load-root-tileset', resolve);
    tiles.addEventListener('load-error', ({ error }) => reject(error));
  });
  tiles.update();
  await root;

  const own = placeOf(tiles);
  const place = own && isInGeo ? besides(own) : own;
  const frame = frameAt(tiles, place);
  frame.decompose(tiles.group.position, tiles.group.quaternion, tiles.group.scale);
  const scene = new THREE.Scene().add(tiles.group);
  scene.updateMatrixWorld();
  const { min, max } = boundsIn(tiles, frame);
  return {
    min: min.toArray(),
    max: max.toArray(),
    origin: place ? [...[place.lon, place.lat].map(THREE.MathUtils.radToDeg), place.height] : [10, 50, 0],
    async load(view, size) {
      const camera = cameraOf(view);
      tiles.setCamera(camera);
      tiles.setResolution(camera, size, size);
      do {
        await nextFrame();
        tiles.update();
        if (failure) throw failure;
      } while (isLoadingTiles(tiles));
      tiles.deleteCamera(camera);
    },
    draw: (...given) => drawScene(scene, ...given),
    dispose: () => tiles.dispose(),
  };
}
