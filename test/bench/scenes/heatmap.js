// The density of scattered samples, seen from above, beside deck.gl's HeatmapLayer.
import { d3Stage } from '../contenders/d3.js';
import { DECK_PACKAGES, deckStage } from '../contenders/deck.js';

/** In pixels, of which one is a unit. */
const [SIDE, RADIUS] = [460, 15];

function data({ count, random }) {
  const bell = () => ((random() + random() + random() - 1.5) * SIDE) / 3;
  const samples = [0, 1].map(() => Float32Array.from({ length: count * 3 }, (_, at) => (at % 3 < 2 ? bell() : random())));
  return { samples, eye: () => [0, 580, 0.01] };
}

const ours = (mode) => async (race) => {
  const { root, draw } = await d3Stage(race);
  root.innerHTML = `<d3-plane size="${SIDE}" color="black" unlit></d3-plane>`;
  await draw();
  const heatmap = Object.assign(document.createElement('d3-heatmap'), { mode, size: SIDE, radius: RADIUS, colormap: 'YlOrRd' });
  const update = (frame) => (heatmap.samples = race.samples[frame % 2]);
  return { draw, update, mount: () => (update(0), root.append(heatmap)) };
};

async function deckHeatmap(race) {
  // At this zoom, 512 pixels span 360 degrees 1,024 times over.
  const { deck, draw, show } = await deckStage(race, () => ({ initialViewState: { longitude: 0, latitude: 0, zoom: 10 } }));
  const degrees = 360 / 512 / 1024;
  const update = (frame) => {
    const samples = race.samples[frame % 2];
    const getPosition = (_, { index }) => [samples[index * 3] * degrees, -samples[index * 3 + 1] * degrees];
    const getWeight = (_, { index }) => samples[index * 3 + 2];
    show(new deck.HeatmapLayer({ id: 'heat', data: { length: race.count }, getPosition, getWeight, radiusPixels: RADIUS }));
  };
  return { draw, update, mount: () => update(0) };
}

export default {
  count: 100_000,
  data,
  contenders: { d3: ours('density'), 'd3-interpolate': ours('interpolate'), deck: deckHeatmap },
  packages: { deck: DECK_PACKAGES },
  steps: { update: { wall: true } },
  goals: { 'mount wall': 2 },
};
