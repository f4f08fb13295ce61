// A terrain of two million heights, 2 km square, seen across from 5 m above a summit near its edge.
import { hills } from '../../support/dense-shapes.js';
import { whenDetailed } from '../../support/detail.js';
import { heavyScene } from '../contenders/heavy.js';

const [SIDE, RELIEF, EYE_HEIGHT] = [2000, 80, 5];

function data({ count }) {
  const columns = Math.round(Math.sqrt(count));
  const heights = hills(columns);
  let summit = heights.length - 1;
  for (let at = Math.round(heights.length * 0.8); at < heights.length; at++) if (heights[at] > heights[summit]) summit = at;
  const [x, z] = [summit % columns, Math.floor(summit / columns)].map((step) => (step / (columns - 1) - 0.5) * SIDE);
  const eye = (frame) => [x + frame / 4, heights[summit] * RELIEF + EYE_HEIGHT, z];
  return { heights, columns, eye, target: (frame) => [frame * 20, 0, 0] };
}

export default heavyScene({
  count: 2_000_000,
  goal: 10,
  data,
  d3: ({ scene, root }, { heights }) => ({
    mount: () =>
      root.append(Object.assign(document.createElement('d3-terrain'), { heights, size: [SIDE, RELIEF, SIDE], color: 'tan' })),
    settle: () => whenDetailed(scene),
  }),
  three: ({ THREE, root }, { heights, columns }) => ({
    mount() {
      const geometry = new THREE.PlaneGeometry(SIDE, SIDE, columns - 1, columns - 1).rotateX(-Math.PI / 2);
      heights.forEach((height, at) => geometry.attributes.position.setY(at, height * RELIEF));
      geometry.computeVertexNormals();
      root.add(new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color: 'tan' })));
    },
  }),
  core({ HeightField, ROOT }, store, { heights, columns }) {
    const [row, field] = [store.add(ROOT), new HeightField(heights, columns)];
    store.setContent(row, field);
    store.setSize(row, [SIDE, RELIEF * field.relief, SIDE], false);
    return (renderer) => renderer.whenDetailed();
  },
});
