import 'd3-scene-elements';
import { loadRows } from '../csv.js';

// Each row is a month, and then the two cities.
const rows = await loadRows(new URL('highs.csv', import.meta.url));
document.getElementById('seattle').heights = rows.map((row) => row[1]);
document.getElementById('new-york').heights = rows.map((row) => row[2]);
