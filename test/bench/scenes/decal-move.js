// One image moving over a terrain of `count` by `count` heights. three.js cuts a new mesh for each place.
import { d3Terrain, heightsOf, overTerrain, SIDE } from '../contenders/terrain.js';
import { bothRenderers } from '../contenders/three.js';

const SIZE = 20;
const placeAt = (frame) => [20 * Math.sin(frame / 3), 0, 20 * Math.cos(frame / 3)];

function checks() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 64, height: 64 });
  const context = canvas.getContext('2d');
  for (let at = 0; at < 16; at++) {
    context.fillStyle = (at + (at >> 2)) % 2 ? 'crimson' : 'white';
    context.fillRect((at % 4) * 16, (at >> 2) * 16, 16, 16);
  }
  return canvas;
}

export default {
  count: 512,
  data: () => ({ eye: overTerrain }),
  contenders: {
    async d3(race) {
      const { root, draw, figures } = await d3Terrain(race, race.count);
      const decal = Object.assign(document.createElement('d3-decal'), { size: SIZE, src: checks(), position: placeAt(0) });
      return {
        draw,
        figures,
        mount: () => root.append(decal),
        move: (frame) => decal.setAttribute('position', placeAt(frame).join(' ')),
      };
    },
    ...bothRenderers(async ({ THREE, root, draw }, { count }) => {
      const { DecalGeometry } = await import('three/addons/geometries/DecalGeometry.js');
      const geometry = new THREE.PlaneGeometry(SIDE, SIDE, count - 1, count - 1).rotateX(-Math.PI / 2);
      heightsOf(count).forEach((height, at) => geometry.attributes.position.setY(at, height));
      geometry.computeVertexNormals();
      const terrain = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color: 'tan' }));
      root.add(terrain);
      await draw();
      const map = Object.assign(new THREE.CanvasTexture(checks()), { colorSpace: THREE.SRGBColorSpace });
      const decal = new THREE.Mesh(undefined, new THREE.MeshBasicMaterial({ map, polygonOffset: true, polygonOffsetFactor: -4 }));
      const move = (frame) => {
        decal.geometry.dispose();
        const place = new THREE.Vector3(...placeAt(frame));
        decal.geometry = new DecalGeometry(terrain, place, new THREE.Euler(-Math.PI / 2), new THREE.Vector3(SIZE, SIZE, SIZE));
      };
      return { orbit: null, pick: null, move, mount: () => (move(0), root.add(decal)) };
    }),
  },
  steps: { move: { wall: true } },
  goals: { move: 20 },
};
