import 'd3-scene-elements';
import { geoEqualEarth, geoGraticule10, geoPath } from 'd3-geo';
import { select } from 'd3-selection';
import { feature } from 'topojson-client';
import atlas from 'world-atlas/countries-110m.json';

const controls = document.forms[0].elements;
const terrain = document.querySelector('d3-terrain');
terrain.heights = Array.from({ length: 53 }, (_, row) =>
  Array.from({ length: 101 }, (_, column) => Math.sin(column / 5 + Math.sin(row / 9))),
);
controls.waves.addEventListener('input', () => (terrain.size = [1000, controls.waves.valueAsNumber, 520]));

const path = geoPath(
  geoEqualEarth().fitExtent(
    [
      [-480, -240],
      [480, 240],
    ],
    { type: 'Sphere' },
  ),
);
select('#ocean').attr('path', path({ type: 'Sphere' }));
select('#graticule').attr('path', path(geoGraticule10()));

const { features } = feature(atlas, atlas.objects.countries);
const rest = (countries) =>
  countries
    .attr('fill', (country) => `oklch(0.84 0.1 ${(features.indexOf(country) * 47) % 170} / 0.85)`)
    .attr('stroke', '#4a4238')
    .attr('stroke-width', '0.75px')
    .attr('order', null);

select('#countries')
  .selectAll('d3-decal')
  .data(features)
  .join('d3-decal')
  .attr('path', path)
  .attr('label', (country) => country.properties.name)
  .call(rest)
  .on('pointerenter', ({ currentTarget }, country) => {
    select(currentTarget).attr('fill', '#e11d48').attr('stroke', 'white').attr('stroke-width', '2.5px').attr('order', 1);
    controls.country.value = country.properties.name;
  })
  .on('pointerleave', ({ currentTarget }) => {
    rest(select(currentTarget));
    controls.country.value = controls.country.defaultValue;
  });
