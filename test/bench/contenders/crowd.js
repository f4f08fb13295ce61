// Heavy scenes of many small shapes in different colours, in a cube of constant density. The peer draws one InstancedMesh.
import { circling } from './common.js';
import { heavyScene } from './heavy.js';

const THREE_GEOMETRY = { box: (THREE) => new THREE.BoxGeometry(), sphere: (THREE) => new THREE.SphereGeometry(0.5) };

function data({ count, random }) {
  const side = 3 * Math.cbrt(count);
  return {
    positions: Float32Array.from({ length: count * 3 }, () => (random() - 0.5) * side),
    colors: Uint8Array.from({ length: count * 4 }, (_, at) => (at % 4 === 3 ? 255 : random() * 256)),
    eye: circling(1.9 * side),
  };
}

const AS_ELEMENTS = {
  d3: (shape, root, { count, positions, colors }) => {
    const markup = Array.from(
      { length: count },
      (_, at) =>
        `<d3-${shape} position="${positions.subarray(at * 3, at * 3 + 3)}" color="rgb(${colors.subarray(at * 4, at * 4 + 3)})"></d3-${shape}>`,
    ).join('');
    return () => void (root.innerHTML = markup);
  },
  core(shape, { AFFINE, primitives, ROOT }, store, { positions, colors }) {
    new Uint32Array(colors.buffer).forEach((color, at) => {
      const row = store.add(ROOT);
      store.local.set(positions.subarray(at * 3, at * 3 + 3), row * AFFINE + 9);
      store.setLook(row, color, 1, 0);
      store.setContent(row, primitives[shape]());
    });
  },
};

const AS_INSTANCES = {
  d3:
    (shape, root, { positions, colors }) =>
    () =>
      root
        .appendChild(Object.assign(document.createElement('d3-instances'), { positions, colors }))
        .append(document.createElement(`d3-${shape}`)),
  core(shape, { primitives, ROOT }, store, { positions, colors }) {
    const row = store.add(ROOT);
    store.instancing.set(row, { positions: Float64Array.from(positions), colors: new Uint32Array(colors.buffer) });
    store.setContent(store.add(row), primitives[shape]());
  },
};

export function crowdScene({ shape, elements, ...scene }) {
  const ours = elements ? AS_ELEMENTS : AS_INSTANCES;
  return heavyScene({
    ...scene,
    data,
    d3: ({ root }, race) => ({ mount: ours.d3(shape, root, race) }),
    core: (...given) => ours.core(shape, ...given),
    three: ({ THREE, root }, { count, positions, colors }) => ({
      mount() {
        const mesh = new THREE.InstancedMesh(THREE_GEOMETRY[shape](THREE), new THREE.MeshStandardMaterial(), count);
        const [matrix, color] = [new THREE.Matrix4(), new THREE.Color()];
        for (let at = 0; at < count; at++) {
          const [red, green, blue] = colors.subarray(at * 4, at * 4 + 3);
          mesh.setMatrixAt(at, matrix.makeTranslation(...positions.subarray(at * 3, at * 3 + 3)));
          mesh.setColorAt(at, color.setHex((red << 16) | (green << 8) | blue));
        }
        root.add(mesh);
      },
    }),
  });
}
