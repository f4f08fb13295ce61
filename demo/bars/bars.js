import { scaleLinear } from 'd3-scale';
import { select } from 'd3-selection';
import 'd3-transition';
import 'd3-scene-elements';

const MEASURES = {
  temp_max: { unit: '°C', domain: [-2, 12, 23, 36], colors: ['#2c6fbb', '#8fcfd1', '#f9d36b', '#e0452f'] },
  precipitation: { unit: 'mm', domain: [0, 12, 56], colors: ['#d5e6ee', '#4aa3df', '#27348b'] },
  wind: { unit: 'm/s', domain: [0, 4, 10], colors: ['#e9f2c9', '#4fb99f', '#1d4e6b'] },
};
const DAY = 24 * 60 * 60 * 1000;

const csv = await (await fetch(new URL('seattle-weather.csv', import.meta.url))).text();
const [columns, ...rows] = csv
  .trim()
  .split(/\r?\n/)
  .map((line) => line.split(','));
const days = rows.map((row) => Object.fromEntries(row.map((value, index) => [columns[index], value])));
const controls = document.forms[0].elements;

/** As on a calendar: weeks run along x, and the days of a week along z. */
function place({ date }) {
  const newYear = new Date(date.slice(0, 4));
  const cell = (new Date(date) - newYear) / DAY + newYear.getUTCDay();
  return `${Math.floor(cell / 7) - 26} 0 ${(cell % 7) - 3}`;
}

function draw(duration) {
  const measure = controls.measure.value;
  const { unit, domain, colors } = MEASURES[measure];
  const height = scaleLinear([domain[0], domain.at(-1)], [0.1, 12]);
  const color = scaleLinear(domain, colors);
  const year = days.filter((day) => day.date.startsWith(controls.year.value));
  const describe = (day) => `${day.date}: ${day[measure]} ${unit}`;

  const bars = select('#bars')
    .selectAll('d3-box')
    .data(year, place)
    .join((enter) => enter.append('d3-box').attr('origin', 'bottom').attr('position', place).attr('size', '0.85 0 0.85'))
    .attr('title', describe);

  (duration
    ? bars
        .transition()
        .duration(duration)
        .delay((day, index) => index * 2)
    : bars.interrupt()
  )
    .attr('size', (day) => `0.85 ${height(day[measure])} 0.85`)
    .attr('color', (day) => color(day[measure]));

  controls.peak.value = `Peak on ${describe(year.reduce((a, b) => (+b[measure] > +a[measure] ? b : a)))}`;
}

select('#months')
  .selectAll('d3-text')
  .data('Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' '))
  .join('d3-text')
  .attr('position', (month, index) => `${((index - 5.5) * 52) / 12} 0 0`)
  .attr('anchor', 'top')
  .attr('font', '12px system-ui')
  .attr('declutter', '')
  .text((month) => month);

draw(0);
select('form').on('change', () => draw(matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 700));
