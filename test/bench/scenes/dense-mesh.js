// One mesh of two million triangles: a boulder that is rough down to the size of a pixel.
import { gridMesh, onBoulder } from '../../support/dense-shapes.js';
import { whenDetailed } from '../../support/detail.js';
import { circling } from '../contenders/common.js';
import { heavyScene } from '../contenders/heavy.js';

/** A <d3-mesh> takes no more, so a larger count is cut into bands. */
const MOST = 4_000_000;

function data({ count }) {
  const length = Math.ceil(count / MOST);
  const bands = Array.from({ length }, (_, band) => {
    const { positions, indices } = gridMesh((0.999 * count) / length, (u, v) => onBoulder(u, (band + v) / length), 2 * length);
    return { positions, indices };
  });
  return { bands, eye: circling(3.4, 0.6) };
}

function threeGeometry(THREE, { positions, indices }) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute('position', new THREE.BufferAttribute(positions, 3)).setIndex(new THREE.BufferAttribute(indices, 1));
  geometry.computeVertexNormals();
  return geometry;
}

export default heavyScene({
  count: 2_000_000,
  goal: 10,
  data,
  d3: ({ scene, root }, { bands }) => ({
    mount: () => root.append(...bands.map((band) => Object.assign(document.createElement('d3-mesh'), band, { color: '#ddd' }))),
    settle: () => whenDetailed(scene),
  }),
  three: ({ THREE, root }, { bands }) => ({
    mount: () =>
      root.add(
        ...bands.map((band) => new THREE.Mesh(threeGeometry(THREE, band), new THREE.MeshStandardMaterial({ color: '#ddd' }))),
      ),
  }),
  core({ createMesh, ROOT }, store, { bands }) {
    for (const { positions, indices } of bands) store.setContent(store.add(ROOT), createMesh(positions, indices));
    return (renderer) => renderer.whenDetailed();
  },
});
