// Writes parametric surfaces as a glTF.

const minus = (a, b) => a.map((part, axis) => part - b[axis]);
const cross = (a, b) => [0, 1, 2].map((axis) => a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3]);
const unit = (a) => a.map((part) => part / Math.hypot(...a));

/** A grid over `point(u, v)`, for u and v from 0 to 1. Seen from the front, u runs right and v up. */
function tessellate(point, columns, rows) {
  const [positions, normals, tangents, indices] = [[], [], [], []];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      // Just short of the ends, since a pole has no tangent.
      const [u, v] = [column / columns, 1e-4 + (row / rows) * (1 - 2e-4)];
      const along = minus(point(u + 1e-5, v), point(u - 1e-5, v));
      positions.push(...point(u, v));
      normals.push(...unit(cross(along, minus(point(u, v + 1e-5), point(u, v - 1e-5)))));
      tangents.push(...unit(along), 1);
      const corner = row * (columns + 1) + column;
      const above = corner + columns + 1;
      if (row < rows && column < columns) indices.push(corner, corner + 1, above, above, corner + 1, above + 1);
    }
  }
  return { positions, normals, tangents, indices };
}

/** Turns a B-spline of `[radius, height]` points about the Y axis. `ripple(angle, v)` multiplies the radius. */
export function lathe(outline, ripple = () => 1) {
  const at = (index) => outline[Math.min(Math.max(index, 0), outline.length - 1)];
  return (u, v) => {
    const place = v * (outline.length + 0.8) - 0.9;
    const [span, t] = [Math.floor(place), place - Math.floor(place)];
    const weights = [(1 - t) ** 3, 3 * t ** 3 - 6 * t * t + 4, -3 * t ** 3 + 3 * t * t + 3 * t + 1, t ** 3];
    const [radius, height] = [0, 1].map((axis) =>
      weights.reduce((sum, weight, index) => sum + (weight / 6) * at(span + index - 1)[axis], 0),
    );
    const angle = u * 2 * Math.PI;
    return [radius * ripple(angle, v) * Math.sin(angle), height, radius * ripple(angle, v) * Math.cos(angle)];
  };
}

/** Files for a model's `src`. Each thing is a glTF node, with a `point` function, a `grid` and a glTF `material`. */
export function gltfOf(things) {
  const arrays = [];
  const json = { asset: { version: '2.0' }, accessors: [], bufferViews: [], meshes: [], materials: [] };
  let byteOffset = 0;
  const accessor = (array, type, size, componentType = 5126) => {
    const bufferView = json.bufferViews.push({ buffer: 0, byteOffset, byteLength: array.byteLength }) - 1;
    byteOffset += arrays[arrays.push(array) - 1].byteLength;
    return json.accessors.push({ bufferView, componentType, type, count: array.length / size }) - 1;
  };
  json.nodes = things.map(({ point, grid = [64, 64], material, ...node }, index) => {
    const { positions, normals, tangents, indices } = tessellate(point, ...grid);
    const attributes = {
      POSITION: accessor(new Float32Array(positions), 'VEC3', 3),
      NORMAL: accessor(new Float32Array(normals), 'VEC3', 3),
      TANGENT: accessor(new Float32Array(tangents), 'VEC4', 4),
    };
    json.materials.push(material);
    json.meshes.push({
      primitives: [{ attributes, material: index, indices: accessor(new Uint32Array(indices), 'SCALAR', 1, 5125) }],
    });
    return { ...node, mesh: index };
  });
  json.scenes = [{ nodes: [...things.keys()] }];
  json.buffers = [{ uri: 'surfaces.bin', byteLength: byteOffset }];
  json.extensionsUsed = [...new Set(json.materials.flatMap(({ extensions }) => Object.keys(extensions)))];
  return [new File([JSON.stringify(json)], 'surfaces.gltf'), new File(arrays, 'surfaces.bin')];
}
