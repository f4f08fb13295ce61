import 'd3-scene-elements';
import { loadRows } from '../csv.js';

// A row of twelve months for each year. What stays NaN is a hole.
const heights = new Array(15 * 12).fill(NaN);
for (const [date, ppm] of await loadRows(new URL('co2.csv', import.meta.url))) {
  const [year, month] = date.split('-');
  heights[(year - 1958) * 12 + (month - 1)] = +ppm;
}
document.querySelector('d3-terrain').heights = heights;
