import 'd3-scene-elements';
import { geoEquirectangular, geoPath } from 'd3-geo';
import { feature } from 'topojson-client';
import atlas from 'world-atlas/countries-110m.json';
import { cities } from './cities.js';

const add = (parent, tag, properties) => parent.appendChild(Object.assign(document.createElement(tag), properties));

function paint(width, height, draw) {
  const canvas = new OffscreenCanvas(width, height);
  draw(canvas.getContext('2d'));
  return canvas;
}

document.querySelector('#globe').map = paint(2048, 1024, (context) => {
  context.fillStyle = '#1b3a5c';
  context.fillRect(0, 0, 2048, 1024);
  geoPath(geoEquirectangular().fitSize([2048, 1024], { type: 'Sphere' }), context)(feature(atlas, atlas.objects.land));
  context.fillStyle = '#3f6f78';
  context.fill();
});

const dot = paint(64, 64, (context) => {
  Object.assign(context, { fillStyle: '#ffc857', strokeStyle: '#10233a', lineWidth: 12 });
  context.arc(32, 32, 26, 0, 2 * Math.PI);
  context.fill();
  context.stroke();
});

const card = document.querySelector('#card');
card.querySelector('button').addEventListener('click', () => (card.hidden = true));

for (const [name, lang, english, latitude, longitude] of cities) {
  const [north, east] = [latitude, longitude].map((degrees) => (degrees * Math.PI) / 180);
  const position = [Math.cos(north) * Math.sin(east), Math.sin(north), Math.cos(north) * Math.cos(east)];
  const city = add(document.querySelector('#cities'), 'd3-billboard', {
    position,
    src: dot,
    size: '9px',
    declutter: true,
    label: english,
    cursor: 'pointer',
  });
  const look = {
    font: '600 14px system-ui',
    color: 'white',
    halo: '#10233a',
    anchor: 'bottom',
    offset: '0 -3',
    pickMode: 'parent',
  };
  add(city, 'd3-text', { textContent: name, lang, declutter: true, ...look });

  const select = () => {
    Object.assign(card, { position, hidden: false });
    Object.assign(card.querySelector('h2'), { textContent: name, lang });
    card.querySelector('p').textContent = `${english}, ${latitude}°, ${longitude}°`;
  };
  city.addEventListener('click', select);
  if (english === 'Malé') select();
}

document.forms[0].addEventListener('input', ({ target }) => {
  for (const label of document.querySelectorAll('#cities *')) label.declutter = target.checked;
});
