import { select } from 'd3-selection';
import 'd3-transition';
import 'd3-scene-elements';
import { loadRows } from '../csv.js';

const sum = (days, column) => days.reduce((total, day) => total + +day[column], 0);
const MEASURES = {
  temperature: { title: 'Mean daily high', unit: '°C', scheme: 'YlOrRd', of: (days) => sum(days, 2) / days.length },
  rain: { title: 'Rain', unit: 'mm', scheme: 'GnBu', of: (days) => sum(days, 1) },
  wind: { title: 'Mean wind', unit: 'm/s', scheme: 'YlGn', of: (days) => sum(days, 4) / days.length },
};

const rows = await loadRows(new URL('seattle-weather.csv', import.meta.url));
const months = [...Map.groupBy(rows, ([date]) => date.slice(0, 7))];
const controls = document.forms[0].elements;

function draw(duration) {
  const { title, unit, scheme, of } = MEASURES[controls.measure.value];
  const data = months.map(([month, days]) => ({ month, value: of(days) }));
  const describe = ({ month, value }) => `${month}: ${value.toFixed(1)} ${unit}`;
  select('d3-axes').attr('y-label', `${title} (${unit})`);
  select('#scale').attr('scheme', scheme).attr('label', unit);

  const bars = select('#bars')
    .selectAll('d3-box')
    .data(data)
    .join('d3-box')
    .attr('origin', 'bottom')
    .attr('position', ({ month }) => `${month.slice(5)} 0 ${month.slice(0, 4)}`)
    .attr('title', describe);

  (duration ? bars.transition().duration(duration) : bars.interrupt())
    .attr('size', ({ value }) => `0.6 ${value} 0.35`)
    .attr('value', ({ value }) => value);

  controls.peak.value = `Peak in ${describe(data.reduce((a, b) => (b.value > a.value ? b : a)))}`;
}

draw(0);
select('form').on('change', () => draw(matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : 700));
