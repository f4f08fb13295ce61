// A million points coloured by value, beside deck.gl's PointCloudLayer, and beside a thousand of our own.
import { DECK_PACKAGES, deckStage, orbitView } from '../contenders/deck.js';
import { d3Points, DISTANCE, PIXELS, pointData, SIDE } from '../contenders/points.js';

/** deck.gl has no colormaps, so it gets the quickest that a page could write: a table of 256 packed colours. */
const TABLE = Uint32Array.from({ length: 256 }, (_, at) => 0xff000000 | ((160 - (at >> 1)) << 16) | (at << 8) | (at >> 1));
const colorOf = (value) => TABLE[((value * 255) / SIDE) | 0];

/** `propsOf(values)` gives the layer its data. */
const deckPoints = (propsOf) => async (race) => {
  const { deck, draw, show } = await deckStage(race, orbitView(DISTANCE));
  const props = propsOf(race);
  const look = { id: 'points', pointSize: PIXELS / 2, material: false };
  const recolor = (frame) => show(new deck.PointCloudLayer({ ...look, ...props(race.values[frame % 2]) }));
  return { draw, mount: () => recolor(0), recolor };
};

/** Its usual form: functions of each point. */
function accessors({ count, positions }) {
  const data = { length: count };
  const getPosition = (_, { index, target }) => {
    for (let axis = 0; axis < 3; axis++) target[axis] = positions[index * 3 + axis];
    return target;
  };
  return (values) => {
    const getColor = (_, { index, target }) => {
      for (let part = 0; part < 4; part++) target[part] = (colorOf(values[index]) >>> (part * 8)) & 255;
      return target;
    };
    return { data, getPosition, getColor, updateTriggers: { getColor: [values] } };
  };
}

/** Its quickest: arrays that are ready for the GPU. */
function binary({ count, positions }) {
  const getPosition = { value: positions, size: 3 };
  return (values) => {
    const colors = new Uint32Array(count);
    for (let at = 0; at < count; at++) colors[at] = colorOf(values[at]);
    return { data: { length: count, attributes: { getPosition, getColor: { value: new Uint8Array(colors.buffer), size: 4 } } } };
  };
}

export default {
  count: 1_000_000,
  data: pointData,
  contenders: { d3: d3Points(), 'd3-1000': d3Points(1000), deck: deckPoints(accessors), 'deck-binary': deckPoints(binary) },
  packages: { deck: DECK_PACKAGES, 'deck-binary': DECK_PACKAGES },
  // In software, one frame of deck.gl's takes too long to repeat.
  steps: { pick: { calls: 1000, after: 'idle' }, idle: { once: true }, recolor: { once: true } },
  goals: { mount: 2, recolor: 2, domain: { 'd3-1000': 1 }, append: { 'd3-1000': 1 } },
};
