const mix = (a, b, share) => a.map((value, axis) => value + (b[axis] - value) * share);

/** Triangles over an anticlockwise outline. A `hip` has four corners, and a ridge along the first edge; a `spire` has any number. */
export function roof(style, corners) {
  const centre = corners.reduce((mean, corner, index) => mix(mean, corner, 1 / (index + 1)));
  const span = Math.hypot(corners[0][0] - centre[0], corners[0][2] - centre[2]);
  const tops = corners.map((corner, index) => {
    const [x, y, z] = style === 'spire' ? centre : mix(mix(corner, corners[3 - index], 0.5), centre, 0.2);
    return [x, y + (style === 'spire' ? 2.4 * span : 2.5 + span / 5), z];
  });
  return corners.flatMap((corner, index) => {
    const [before, topBefore] = [corners.at(index - 1), tops.at(index - 1)];
    return [before, corner, tops[index], before, tops[index], topBefore];
  });
}
