// What the showcase draws, as a store: bins, racks, a sun with shadows, zones and routes. Node has no canvas, so it has no labels.
import { AISLES, aisleX, createBins, LEVELS, MOST } from '../../../demo/warehouse/stock.js';

const range = (count) => [...Array(count).keys()];
/** The middle of each along x, and its width. */
const ZONES = { '-60': 42, '-27': 18, '-5': 20, 44: 72 };

function core({ AFFINE, createDecal, createLight, createLine, packColor, primitives, ROOT }, store, { bins }) {
  function add(content, position, color = null, parent = ROOT) {
    const row = store.add(parent);
    store.local.set(position, row * AFFINE + 9);
    store.setLook(row, color, 1, 0);
    store.setContent(row, content);
    return row;
  }
  function addBox(position, size, color, parent) {
    const row = add(primitives.box(), position, color, parent);
    store.setSize(row, size, true);
    return row;
  }
  add(createLight({ direction: [1.1, -2, -0.9], diffuse: [0.6, 0.6, 0.6], shadow: true }), [0, 0, 0]);
  add(createLight({ type: 'ambient', diffuse: [0.6, 0.6, 0.6] }), [0, 0, 0]);
  addBox([0, -1.2, 13], [174, 1.2, 134], packColor(0.96, 0.96, 0.98, 1));

  const stock = store.add(ROOT);
  store.setStyle(stock, { noDecals: true });
  for (const { position, fill, picks } of bins) {
    const heat = picks / MOST.picks;
    const row = addBox(
      position,
      [1, 0.2 + fill * 0.007, 0.92],
      packColor(0.4 + 0.6 * heat, 0.7 - 0.4 * heat, 1 - heat, 1),
      stock,
    );
    if (fill < 8) store.setStyle(row, { outline: packColor(0.6, 0, 0.8, 1) });
  }

  const racks = AISLES.flatMap((_, aisle) => [-2.7, 2.7].flatMap((x) => [-26, 26].map((z) => [aisleX(aisle) + x, z])));
  function repeat(count, placeOf, size) {
    const row = store.add(stock);
    const positions = Float64Array.from(racks.flatMap(([x, z]) => range(count).flatMap((at) => placeOf(x, z, at))));
    store.instancing.set(row, { positions });
    addBox([0, 0, 0], size, packColor(0.7, 0.76, 0.85, 1), row);
  }
  repeat(LEVELS, (x, z, level) => [x, 0.15 + level * 1.1, z], [1.16, 0.1, 44]);
  repeat(9, (x, z, post) => [x, 0, z - 22 + post * 5.5], [1.18, 4.7, 0.08]);

  const paint = { fill: packColor(0.4, 0.4, 0.9, 0.2), stroke: packColor(0.4, 0.4, 0.9, 1) };
  Object.entries(ZONES).forEach(([middle, width], zone) => {
    const [x, half, aisle] = [Number(middle), width / 2, aisleX(3 + zone * 6)];
    add(createDecal([-half, -8, half, -8, half, 8, -half, 8], paint), [x, 0, 69]);
    const route = createLine([x, 0, 61, x, 0, 55, aisle, 0, 55, aisle, 0, 0], { width: '3.5px', arrow: 'end' });
    add(route, [0, 0, 0], packColor(0.5, 0.2, 0.9, 1));
  });
}

export default {
  count: 20_000,
  data: ({ count }) => ({
    bins: createBins().slice(0, count),
    eye: (frame) => [-68 + frame, 88, 192],
    target: () => [-1, -10, 30],
    fov: 30,
    ownLights: true,
  }),
  core,
};
