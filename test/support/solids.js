// Solids as lists of faces, and the flaws that exporters leave in them. A face is a list of triangles, each of three points.

const quad = (a, b, c, d) => [
  [a, b, c],
  [a, c, d],
];

export const flipped = (face) => face.map((triangle) => triangle.toReversed());

export function boxFaces(size = [2, 2, 2]) {
  return [0, 1, 2].flatMap((axis) =>
    [1, -1].map((side) => {
      const corner = (u, v) => size.map((length, at) => ([side, u, v * side][(at + 3 - axis) % 3] * length) / 2);
      return quad(corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1));
    }),
  );
}

/** Its sides, then its ends. It is 2 high and 2 across. */
export function prismFaces(count) {
  const corner = (at, y) => [Math.sin(((at % count) * 2 * Math.PI) / count), y, Math.cos(((at % count) * 2 * Math.PI) / count)];
  const steps = [...Array(count).keys()];
  const end = (y) => steps.map((at) => [[0, y, 0], corner(at, y), corner(at + 1, y)]);
  return [
    ...steps.map((at) => quad(corner(at, -1), corner(at + 1, -1), corner(at + 1, 1), corner(at, 1))),
    end(1),
    flipped(end(-1)),
  ];
}

const between = (a, b, share) => a.map((part, axis) => part + (b[axis] - part) * share);

/** Each triangle in two, which leaves T-junctions. */
export const split = (face) =>
  face.flatMap(([a, b, c]) => [
    [a, b, between(b, c, 0.3)],
    [a, between(b, c, 0.3), c],
  ]);

/** Drawn in by a share of its size, which leaves gaps. */
export function shrunk(face, share) {
  const points = face.flat();
  const centre = [0, 1, 2].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  return face.map((triangle) => triangle.map((point) => between(point, centre, share)));
}
