// The simulated data. A real twin would read it from the warehouse's own systems.
export const AISLES = [...'ABCDEFGHIJKLMNOPQRSTUVWXY'];
export const LEVELS = 5;
export const MOST = { picks: 60, fill: 100, age: 180 };
const SLOTS = 160;

let seed = 7;
const random = () => (seed = (seed * 16807) % 2147483647) / 2147483647;
const near = (x, z, [spotX, spotZ, radius]) => Math.exp(-((x - spotX) ** 2 + (z - spotZ) ** 2) / radius ** 2);

export const aisleX = (aisle) => (aisle - 12) * 6.6;

/** Demand gathers in a few places, which drift. */
function demand(x, z, time) {
  const spots = [
    [-34 + 14 * Math.sin(time / 9), 30, 21],
    [30, 22 + 16 * Math.sin(time / 7), 19],
    [-8, -28, 17],
    [66, -24, 15],
  ];
  return Math.min(1, 0.08 + (z + 50) / 800 + 0.85 * Math.max(...spots.map((spot) => near(x, z, spot))));
}

function restock(bin, time) {
  const busy = demand(bin.position[0], bin.position[2], time);
  bin.picks = Math.round(MOST.picks * Math.min(1, busy * (0.72 + 0.4 * random()) + 0.3 * random() ** 14));
  bin.fill = Math.round(MOST.fill * (1 - random() ** 2 * (0.3 + 0.7 * busy)));
  bin.age = Math.round(MOST.age * (1 - busy) ** 2 * (0.4 + 0.6 * random()));
  return bin;
}

/** Slots are numbered from the front like houses, odd on the left of the aisle. A cross aisle runs along z = 0. */
export const createBins = () =>
  AISLES.flatMap((letter, aisle) =>
    Array.from({ length: SLOTS * LEVELS }, (_, index) => {
      const [slot, level] = [Math.floor(index / LEVELS), index % LEVELS];
      const [side, bay] = [slot % 2 ? 1 : -1, slot >> 1];
      const position = [aisleX(aisle) + side * 2.7, 0.25 + level * 1.1, 47.45 - bay * 1.1 - (bay < 40 ? 0 : 8)];
      return restock({ name: `${letter}-${slot + 1}-${level + 1}`, side, position }, 0);
    }),
  );

/** A second's worth of news: some of the bins, with new figures. */
export const changes = (bins, time) =>
  Array.from({ length: bins.length / 20 }, () => {
    return restock(bins[Math.floor(random() * bins.length)], time);
  });
