// Invents the island and its town as GeoJSON. The seed is fixed, so it is always the same town.
import { bend, box, circle, coast, inland, lngLat, steps } from './ground.js';

let seed = 12;
const random = (from = 0, to = 1) => from + ((to - from) * (seed = (seed * 16807) % 2147483647)) / 2147483647;
const choose = (list) => list[Math.floor(random(0, list.length))];

export const features = [];
const add = (kind, type, coordinates, properties) =>
  features.push({ type: 'Feature', geometry: { type, coordinates }, properties: { kind, ...properties } });
const point = (kind, at, properties) => add(kind, 'Point', lngLat(at), properties);
const line = (kind, points, properties) => add(kind, 'LineString', bend(points).map(lngLat), properties);
const area = (kind, ring, properties) => add(kind, 'Polygon', [bend(ring).map(lngLat)], properties);
const building = (properties, ...rings) =>
  add(
    'building',
    'Polygon',
    rings.map((ring) => ring.map(lngLat)),
    properties,
  );
const tree = (at) => point('tree', at, { height: random(6, 12) });
const place = (name, at, rank, height = 0) => point('place', at, { name, rank, height });

/** The side of a block. Block 0 0 is centred on the origin, and the river runs along row 0. */
const BLOCK = 76;
const edge = (index) => (index - 0.5) * BLOCK;

/** Each is a name, a centre and a radius. */
const SETTLEMENTS = [
  ['Doggerwick', 90, 0, 470],
  ['Upper Silt', -1710, 1140, 150],
  ['Eelby', -1710, -1100, 130],
];

/** 0 in the middle of a settlement, and 1 at its edge. */
const remoteness = (u, v) =>
  Math.min(...SETTLEMENTS.map(([, east, north, radius]) => Math.hypot(u - east, (v - north) * 1.2) / radius));

/** Houses round a block, each with its ridge along its street. */
function houses(u, v, { storeys, gap, uses }) {
  for (const [cos, sin] of [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ]) {
    const lots = gap ? [-30, -6, 18] : [-30, random(-20, -16), random(-8, -4), random(5, 9), 19];
    lots.slice(1).forEach((end, lot) => {
      if (gap && random() < 0.3) return;
      const front = gap ? random(-28, -25) : -30;
      const plan = box([lots[lot] + gap, front, end - gap, front + random(9, 11)]);
      const floors = Math.round(random(...storeys));
      building(
        { name: choose(uses), height: floors * 3 + random(0.5, 1.5), roof: 'hip' },
        plan.map(([x, y]) => [u + x * cos - y * sin, v + x * sin + y * cos]),
      );
    });
  }
  tree([u + random(-9, 9), v + random(-9, 9)]);
}

/** Blocks with a plan of their own, by column and row. */
const LANDMARKS = {
  '0 2'(u, v) {
    building({ name: 'St Brendan’s', height: 19, roof: 'hip' }, box([u - 14, v - 10, u + 28, v + 10]));
    building({ name: 'St Brendan’s tower', height: 42, roof: 'spire' }, box([u - 27, v - 6.5, u - 14, v + 6.5]));
    place('St Brendan’s', [u - 20, v], 1, 66);
  },
  '0 1'(u, v) {
    building({ name: 'Market Hall', height: 9, roof: 'hip' }, box([u - 20, v + 6, u + 20, v + 24]));
    area('water', circle([u, v - 14], 5));
    place('Market Hall', [u, v + 15], 0, 18);
  },
  '-1 -2'(u, v) {
    building({ name: 'Pilots’ College', height: 14 }, box([u, v, u, v], -28), box([u, v, u, v], -16).reverse());
    tree([u, v]);
    place('Pilots’ College', [u, v], 0, 18);
  },
};
const PARKS = ['-2 1', '-2 2', '1 -2', '2 -2', '2 3'];

function block(column, row) {
  const [u, v] = [column * BLOCK, row * BLOCK];
  const plot = (inset) => box([u, v, u, v], inset - BLOCK / 2);
  const key = `${column} ${row}`;
  const central = Math.hypot(u - 90, v * 1.2) < 290;
  line('street', plot(0));
  if (LANDMARKS[key]) {
    area('block', plot(0));
    LANDMARKS[key](u, v);
  } else if (PARKS.includes(key)) {
    area('park', plot(0));
    line('path', circle([u, v], 17));
    area('water', circle([u, v], 10));
    for (const at of circle([u, v], 26)) if (random() < 0.55) tree(at);
  } else if (column > 3 && Math.abs(row) === 1) {
    area('block', plot(0));
    for (const y of [-28, -8, 12])
      building({ name: 'Warehouse', height: random(7, 12), roof: 'hip' }, box([u - 28, v + y, u + random(10, 28), v + y + 16]));
  } else if (central) {
    area('block', plot(0));
    area('park', plot(22));
    houses(u, v, { storeys: [2.5, 5.4], gap: 0, uses: ['Town house', 'Town house', 'Flats', 'Shop', 'Inn', 'Workshop'] });
  } else {
    area('garden', plot(0));
    houses(u, v, { storeys: [1, 2.4], gap: 5, uses: ['Cottage', 'Villa'] });
  }
}

function field([west, south, east, north]) {
  const crop = choose(['wheat', 'wheat', 'barley', 'pasture', 'pasture', 'clover', 'wood']);
  area(crop, box([west, south, east, north], 2));
  if (crop === 'wheat' || crop === 'barley')
    for (const v of steps(south + 10, north - 10, Math.round((north - south) / 11)))
      line('furrow', [
        [west + 8, v],
        [east - 8, v],
      ]);
  if (crop === 'wood')
    for (let count = ((east - west) * (north - south)) / 500; count > 0; count--)
      tree([random(west + 8, east - 8), random(south + 8, north - 8)]);
}

/** Cuts land in two until each piece is a field, or a block of a settlement. */
function divide(west, south, east, north) {
  const [columns, rows] = [east - west, north - south];
  const bounds = [west, south, east, north].map(edge);
  const corners = box(bounds).map(inland);
  const dry = Math.min(...corners) > 30;
  if (Math.max(...corners) < 0 && columns * rows < 30) return;
  if (columns * rows === 1) {
    if (dry && remoteness(west * BLOCK, south * BLOCK) < 1) block(west, south);
    else if (dry) field(bounds);
  } else if (dry && columns + rows < random(5, 9) && bend(box(bounds, BLOCK / 2)).every((at) => remoteness(...at) > 1)) {
    field(bounds);
  } else if (columns > rows) {
    const cut = west + Math.round(columns * random(0.3, 0.7));
    divide(west, south, cut, north);
    divide(cut, south, east, north);
  } else {
    const cut = south + Math.round(rows * random(0.3, 0.7));
    divide(west, south, east, cut);
    divide(west, cut, east, north);
  }
}

area('island', coast);

// The first cuts are the river's banks and the roads, so that no field lies across either.
const COLUMNS = [-60, -22, 0, 20];
const ROWS = [-40, -14, 0, 1, 15, 40];
for (let column = 1; column < COLUMNS.length; column++)
  for (let row = 1; row < ROWS.length; row++)
    if (ROWS[row] !== 1) divide(COLUMNS[column - 1], ROWS[row - 1], COLUMNS[column], ROWS[row]);
line('road', box([-22, -14, 0, 15].map(edge)));
line('road', [
  [edge(-22), edge(1)],
  [edge(6), edge(1)],
]);
for (const column of [-3, 2])
  line('street', [
    [edge(column), edge(0)],
    [edge(column), edge(1)],
  ]);

const bank = (side) =>
  steps(-3300, 575, 300).map((u) => [
    u,
    side * 27 * ((u + 3300) / 3920) ** 1.5 + 20 * Math.sin(u / 60) * Math.min(1, Math.max(0, -u / 600 - 0.5)),
  ]);
area('water', [...bank(-1), ...bank(1).reverse()]);
for (const u of steps(-330, 270, 30)) tree([u, -30]);
for (const u of steps(300, 640, 8)) point('boat', [u, random(-12, 16)], { heading: random(-30, 50) });

line('pier', [
  [edge(6), edge(1)],
  [590, edge(1)],
  [630, edge(1)],
]);
building({ name: 'Harbour light', height: 26, roof: 'spire' }, circle([630, edge(1)], 4.5));
place('Harbour light', [630, edge(1)], 0, 42);

for (const [name, about, color, ...bounds] of [
  ['Old Town', 'conservation area', '#e0559a', -1, 1, 2, 4],
  ['North Quay', 'port and industry', '#3b82f6', 4, 1, 6, 3],
  ['Saltings', 'flood risk', '#8b5cf6', 3, -3, 6, 0],
]) {
  area('zone', box(bounds.map(edge), 2), { name, about, color });
  place(name, [edge(bounds[2] - 0.6), edge(bounds[3] - 0.6 * (bounds[3] - bounds[1]))], 1, 20);
}
for (const [name, u, v, radius] of SETTLEMENTS) place(name, [u, v], radius > 200 ? 3 : 2, 0.36 * radius);
