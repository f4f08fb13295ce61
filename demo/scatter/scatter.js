import 'd3-scene-elements';
import { loadRows } from '../csv.js';

// Each row is a year, four taxes and the total, in millions of dollars.
const rows = await loadRows(new URL('receipts.csv', import.meta.url));
const dots = rows.flatMap(([year, ...sums]) =>
  sums.slice(0, 4).map((sum, tax) => ({ tax, position: [+year, sum / 1000, sum / sums[4]] })),
);
const values = dots.map(({ tax }) => tax);

const receipts = document.getElementById('receipts');
Object.assign(receipts, { values, positions: dots.map(({ position }) => position) });
// A shadow on the floor tells how deep each dot is.
Object.assign(document.getElementById('floor'), { values, positions: dots.map(({ position: [x, , z] }) => [x, 0, z]) });

receipts.addEventListener('pointermove', ({ hit }) => {
  const [year, billions, share] = dots[hit.index].position;
  document.forms[0].point.value = `${year}: $${billions.toFixed(0)} billion, ${(share * 100).toFixed(1)}% of all receipts`;
});
