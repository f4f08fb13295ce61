// A cube of points, coloured by one of two lists of values. Each contender is given the same typed arrays.
import { circling } from './common.js';
import { d3Stage } from './d3.js';

export const [SIDE, DISTANCE, PIXELS] = [100, 190, 3];

export function pointData({ count, random }) {
  const positions = Float32Array.from({ length: count * 3 }, () => (random() - 0.5) * SIDE);
  const values = [0, 1].map((axis) => Float32Array.from({ length: count }, (_, at) => positions[at * 3 + axis] + SIDE / 2));
  return { positions, values, eye: circling(DISTANCE) };
}

/** With a `count`, it shows only that many of the points. */
export const d3Points = (count) => async (race) => {
  const stage = await d3Stage(race);
  const positions = race.positions.subarray(0, count && count * 3);
  const values = race.values.map((list) => list.subarray(0, count));
  stage.root.innerHTML = `<d3-colormap id="map" domain="0 ${SIDE}"></d3-colormap>`;
  const colormap = stage.root.firstChild;
  const points = Object.assign(document.createElement('d3-points'), { colormap, size: `${PIXELS}px` });
  let idle;
  return {
    ...stage,
    mount: () => stage.root.append(Object.assign(points, { positions, values: values[0] })),
    recolor: (frame) => (points.values = values[frame % 2]),
    domain: (frame) => (colormap.domain = [0, SIDE + frame]),
    append: () => points.appendPoints(positions.subarray(0, 300), { values: values[0].subarray(0, 100) }),
    // The hierarchy for picks is built while the page is idle.
    idle: () => (idle ??= new Promise((resolve) => setTimeout(resolve, count ? 0 : 3000))),
  };
};
