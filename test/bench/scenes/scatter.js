// A scatter plot, beside Plotly's scatter3d.
import { loadScript, nextFrame } from '../contenders/common.js';
import { d3Points, PIXELS, pointData, SIDE } from '../contenders/points.js';

async function plotly({ stage, count, positions, values }) {
  await loadScript('/peers/plotly.js-dist-min/plotly.min.js');
  const { Plotly } = globalThis;
  const [x, y, z] = [0, 1, 2].map((axis) => Float32Array.from({ length: count }, (_, at) => positions[at * 3 + axis]));
  const marker = { size: PIXELS / 2, color: values[0], colorscale: 'Viridis', cmin: 0, cmax: SIDE };
  const hidden = { visible: false };
  const layout = {
    paper_bgcolor: 'black',
    margin: { l: 0, r: 0, t: 0, b: 0 },
    scene: { xaxis: hidden, yaxis: hidden, zaxis: hidden },
  };
  return {
    draw: nextFrame,
    mount: () => Plotly.newPlot(stage, [{ type: 'scatter3d', mode: 'markers', x, y, z, marker }], layout),
    recolor: (frame) => Plotly.restyle(stage, { 'marker.color': [values[frame % 2]] }),
  };
}

export default {
  count: 200_000,
  data: pointData,
  contenders: {
    async d3(race) {
      const { mount, draw, recolor } = await d3Points()(race);
      return { mount, draw, recolor };
    },
    plotly,
  },
  packages: { plotly: ['plotly.js-dist-min@4.3.1'] },
  goals: { mount: 20, recolor: 50 },
};
