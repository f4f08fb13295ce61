// Turns the data into elements.
import { AISLES, aisleX, LEVELS, MOST } from './stock.js';

const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));
const range = (count) => [...Array(count).keys()];

export const stamp = (template) => document.importNode(document.querySelector(template).content.firstElementChild, true);

const HEAT = range(33).map((step) => {
  const stop = Math.min(step >> 3, 3);
  return `color-mix(in oklab, var(--heat-${stop}), var(--heat-${stop + 1}) ${(step - stop * 8) * 12.5}%)`;
});

export function paint(bin, measure) {
  bin.box.color = HEAT[Math.round((bin[measure] / MOST[measure]) * 32)];
  bin.box.size = [1, 0.2 + bin.fill * 0.007, 0.92];
  bin.box.classList.toggle('alarm', bin.fill < 8);
}

function repeat(parent, positions, size) {
  add(add(parent, 'd3-instances', { positions }), 'd3-box', { size, origin: 'bottom' });
}

export function build(scene, bins) {
  const [boxes, shelves, signs, pallets] = ['#bins', '#shelves', '#signs', '#pallets'].map((id) => scene.querySelector(id));
  for (const bin of bins) bin.box = add(boxes, 'd3-box', { id: bin.name, position: bin.position, origin: 'bottom' });

  const racks = AISLES.flatMap((_, aisle) => [-2.7, 2.7].flatMap((x) => [-26, 26].map((z) => [aisleX(aisle) + x, z])));
  repeat(
    shelves,
    racks.flatMap(([x, z]) => range(LEVELS).map((level) => [x, 0.15 + level * 1.1, z])),
    [1.16, 0.1, 44],
  );
  repeat(
    shelves,
    racks.flatMap(([x, z]) => range(9).map((post) => [x, 0, z - 22 + post * 5.5])),
    [1.18, 4.7, 0.08],
  );

  AISLES.forEach((textContent, aisle) => {
    add(signs, 'd3-text', { declutter: true, textContent, position: [aisleX(aisle), 0, 50], font: '600 12px system-ui' });
  });
  for (const zone of scene.querySelectorAll('#zones d3-decal')) {
    add(zone, 'd3-text', {
      declutter: true,
      textContent: zone.label,
      position: '0 0 5.6',
      font: '600 14px system-ui',
      priority: 3,
    });
  }

  const stacks = [
    [-78, 13],
    [-33, 2],
    [12, 23],
  ].flatMap(([left, columns]) =>
    range(columns * 3).flatMap((spot) => {
      const height = ((spot * spot + columns) % 7) % 4;
      return range(height).map((tier) => [left + Math.floor(spot / 3) * 2.9, tier * 1.05, 63.4 + (spot % 3) * 2.9]);
    }),
  );
  repeat(pallets, stacks, [1.9, 1, 1.9]);

  for (const x of [-72, -54, 16, 25, 43, 52, 70]) {
    scene.querySelector('#trucks').appendChild(stamp('#truck')).position = [x, 0, 0];
  }
}
