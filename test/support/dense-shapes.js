// Finely divided shapes, as lists for a <d3-mesh> or a `Geometry`. It runs in Node too.
const TURN = 2 * Math.PI;

/** A grid of about `count` triangles, `aspect` times as many across as down, whose vertices are at `place(u, v)`. */
export function gridMesh(count, place, aspect = 1) {
  const down = Math.round(Math.sqrt(count / 2 / aspect));
  const across = Math.round(down * aspect);
  const positions = new Float32Array((across + 1) * (down + 1) * 3);
  const uvs = new Float32Array((across + 1) * (down + 1) * 2);
  const indices = new Uint32Array(across * down * 6);
  for (let row = 0, at = 0; row <= down; row++) {
    for (let column = 0; column <= across; column++, at++) {
      positions.set(place(column / across, row / down), at * 3);
      uvs.set([column / across, row / down], at * 2);
      const below = at + across + 1;
      if (row < down && column < across) indices.set([at, below, at + 1, at + 1, below, below + 1], (row * across + column) * 6);
    }
  }
  return { positions, indices, uvs };
}

function latticeValue(x, y, z) {
  const mixed = Math.imul(Math.imul(Math.imul(x, 0x9e3779b1) ^ y, 0x85ebca6b) ^ z, 0xc2b2ae35);
  return Math.imul(mixed ^ (mixed >>> 15), 0x27d4eb2f) / 2 ** 31;
}

/** Smooth, from -1 to 1, with features about a unit wide. */
export function noise(x, y, z = 0) {
  const [i, j, k] = [Math.floor(x), Math.floor(y), Math.floor(z)];
  const ease = (share) => share * share * (3 - 2 * share);
  const [u, v, w] = [ease(x - i), ease(y - j), ease(z - k)];
  const along = (b, c) => latticeValue(i, b, c) * (1 - u) + latticeValue(i + 1, b, c) * u;
  const layer = (c) => along(j, c) * (1 - v) + along(j + 1, c) * v;
  return w ? layer(k) * (1 - w) + layer(k + 1) * w : layer(k);
}

/** Noise in `octaves` sizes, each half as wide as the last and `gain` times as high. */
export function fractal(x, y, z, octaves, gain) {
  let sum = 0;
  for (let octave = 0; octave < octaves; octave++)
    sum += gain ** octave * noise(x * 2 ** octave + 17 * octave, y * 2 ** octave, z * 2 ** octave);
  return sum;
}

/** The point of a lumpy ball, of radius about 1, at a longitude and a latitude from 0 to 1. */
export function onBoulder(u, v) {
  const [x, y, z] = [
    Math.sin(u * TURN) * Math.sin(v * Math.PI),
    Math.cos(v * Math.PI),
    Math.cos(u * TURN) * Math.sin(v * Math.PI),
  ];
  const radius = 1 + 0.18 * fractal(2 * x + 9, 2 * y + 9, 2 * z + 9, 6, 0.42);
  return [x * radius, y * radius, z * radius];
}

export const boulder = (count) => gridMesh(count, onBoulder, 2);

/** A tube round a trefoil, about 1.2 in radius. */
export function knot(count, thickness = 0.16) {
  const spine = (t) => [(Math.sin(t) + 2 * Math.sin(2 * t)) / 3, (Math.cos(t) - 2 * Math.cos(2 * t)) / 3, -Math.sin(3 * t) / 3];
  const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));
  const place = (u, v) => {
    const here = spine(u * TURN);
    const ahead = unit(spine(u * TURN + 1e-4).map((part, axis) => part - here[axis]));
    const side = unit(cross(ahead, [0, 0, 1]));
    const up = cross(ahead, side);
    return here.map((part, axis) => part + thickness * (side[axis] * Math.cos(v * TURN) + up[axis] * Math.sin(v * TURN)));
  };
  return gridMesh(count, place, 10);
}

/** Rows of `columns` heights of hills, about -1 to 1, with detail down to two heights wide at 1,414 columns. */
export const hills = (columns) =>
  Float32Array.from({ length: columns * columns }, (_, at) =>
    fractal((5 * (at % columns)) / (columns - 1), (5 * Math.floor(at / columns)) / (columns - 1), 0, 8, 0.45),
  );

/** The same triangles with corners of their own, which a mesh shades flat. */
export const soupOf = ({ positions, indices }) => ({
  positions: Float32Array.from({ length: indices.length * 3 }, (_, at) => positions[indices[Math.floor(at / 3)] * 3 + (at % 3)]),
});

export function merged(meshes) {
  const [positions, indices] = [[], []];
  for (const mesh of meshes) {
    for (const index of mesh.indices) indices.push(index + positions.length / 3);
    for (const part of mesh.positions) positions.push(part);
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/** A disc with square teeth and flat faces. */
export const gear = (count) =>
  gridMesh(
    count,
    (u, v) => {
      const tooth = Math.min(Math.max(3 * Math.sin(u * TURN * 24), -1), 1);
      const radius = Math.min(v * 2.5, 1, (1 - v) * 2.5) * (1 + 0.08 * tooth);
      return [radius * Math.sin(u * TURN), Math.min(Math.max((0.5 - v) * 2, -0.2), 0.2), radius * Math.cos(u * TURN)];
    },
    8,
  );

/** Bent wires, side by side in a square 2 wide. */
export const wires = (count, number, radius) =>
  merged(
    Array.from({ length: number }, (_, at) =>
      gridMesh(
        count / number,
        (u, v) => [
          (2 * at) / number - 1 + 0.05 * Math.sin(7 * u + at / 5) + radius * Math.cos(v * TURN),
          2 * u - 1,
          radius * Math.sin(v * TURN),
        ],
        count / number / 72,
      ),
    ),
  );

/** Small balls of 64 triangles, scattered over a square 2 wide. */
export const pebbles = (count, radius) =>
  merged(
    Array.from({ length: count / 64 }, (_, at) =>
      gridMesh(
        64,
        (u, v) => onBoulder(u, v).map((part, axis) => part * radius + latticeValue(at, axis, 1) * (axis < 2 ? 1 : 0.1)),
        2,
      ),
    ),
  );
