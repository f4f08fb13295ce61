/**
 * A level plate about the origin, of `cells` by `cells` unit squares that each have a faceted hole through the middle.
 * `facets` is a multiple of 8. Each cell has six triangles for each facet.
 */
export function drilledPlate({ cells = 1, facets = 24, radius = 0.3, thickness = 0.4 } = {}) {
  const [positions, indices] = [[], []];
  for (let cell = 0; cell < cells * cells; cell++) {
    const [x, z] = [cell % cells, Math.floor(cell / cells)].map((place) => place - (cells - 1) / 2);
    const first = positions.length / 3;
    for (let facet = 0; facet < facets; facet++) {
      const along = (step) => [Math.cos((step / facets) * 2 * Math.PI), Math.sin((step / facets) * 2 * Math.PI)];
      const [cos, sin] = along(facet);
      const toSide = 0.5 / Math.max(Math.abs(cos), Math.abs(sin));
      // Round its profile: the top from the side to the hole, and the bottom back.
      for (const [reach, y] of [
        [toSide, 1],
        [radius, 1],
        [radius, -1],
        [toSide, -1],
      ])
        positions.push(x + cos * reach, (y * thickness) / 2, z + sin * reach);
      const [u, v] = along(facet + 0.5);
      const isOutside = Math.abs(Math.abs(u) > Math.abs(v) ? x + Math.sign(u) : z + Math.sign(v)) > cells / 2;
      const [here, next] = [first + facet * 4, first + ((facet + 1) % facets) * 4];
      for (let side = 0; side < (isOutside ? 4 : 3); side++) {
        const end = (side + 1) % 4;
        indices.push(here + side, here + end, next + end, here + side, next + end, next + side);
      }
    }
  }
  return { positions: Float64Array.from(positions), indices: Uint32Array.from(indices) };
}
