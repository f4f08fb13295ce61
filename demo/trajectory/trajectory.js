import { geoDistance } from 'd3-geo';
import 'd3-scene-elements';
import { loadRows } from '../csv.js';

const EARTH_KM = 6371;
const DAY_MS = 30;

const rows = await loadRows(new URL('sandpiper.csv', import.meta.url));
const [track, ground, bird] = ['track', 'ground', 'bird'].map((id) => document.getElementById(id));
const controls = document.forms[0].elements;
let timer;

function addDay(day) {
  const [date, longitude, latitude] = rows[day];
  const position = [Date.parse(date), latitude, longitude];
  const values = [geoDistance(rows[day].slice(1), rows[Math.max(day - 1, 0)].slice(1)) * EARTH_KM];
  track.appendPoints(position, { values });
  bird.appendPoints(position, { values });
  ground.appendPoints(position.with(1, -60));
  controls.day.value = new Date(date).toLocaleDateString('en', { day: 'numeric', month: 'long', timeZone: 'UTC' });
}

function play(day) {
  addDay(day);
  if (day + 1 < rows.length) timer = setTimeout(play, DAY_MS, day + 1);
}

controls.replay.addEventListener('click', () => {
  clearTimeout(timer);
  track.points = track.values = ground.points = null;
  play(0);
});

if (matchMedia('(prefers-reduced-motion: reduce)').matches) rows.forEach((row, day) => addDay(day));
else play(0);
