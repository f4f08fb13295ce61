// Stands in for a tile server: it paints each tile from the GeoJSON when it is asked for.
import { geoMercator, geoPath, geoTransform } from 'd3-geo';
import { ORIGIN } from './ground.js';
import { features } from './invent.js';

const SIZE = 512;
const SEA = ['#8fc3d6', '#27486e'];

/** From the bottom up: a kind of feature, its light and dark colours, and for a stroke its width in metres. */
const LAYERS = [
  ['island', '#97cad9', '#2a4f75', 520],
  ['island', '#a2d2dc', '#2e577c', 260],
  ['island', '#b2dce0', '#346183', 130],
  ['island', '#f1e6c6', '#7f8a90', 44],
  ['island', '#b3cc96', '#3f6260'],
  ['wheat', '#ebdca6', '#68806c'],
  ['barley', '#dcdba4', '#5a7a68'],
  ['pasture', '#c9dca6', '#497068'],
  ['clover', '#d5e3b4', '#52796e'],
  ['wood', '#a3c28c', '#385850'],
  ['furrow', '#8a7a3024', '#00000022', 1.6],
  ['garden', '#d6e2b8', '#50685f'],
  ['block', '#e8e0d2', '#636474'],
  ['park', '#b7d596', '#46705a'],
  ['path', '#f3ecd8', '#8a8580', 2.5],
  ['water', '#b2dce0', '#346183'],
  ['street', '#cfc5b4', '#4a4c5e', 10],
  ['road', '#cdb78c', '#4a4c5e', 12],
  ['pier', '#d9d0c0', '#85848e', 14],
  ['street', '#fffdf8', '#a5a7ac', 8],
  ['road', '#fbe6ae', '#e8c890', 10],
  ['building', '#b9a898', '#3c3c4c', 0.8],
  ['building', '#b9a898', '#3c3c4c'],
];

// Web Mercator in about metres from the town, since a canvas has too few digits to measure from the edge of the world.
const RADIUS = 6_378_137 * Math.cos((ORIGIN[1] * Math.PI) / 180);
const mercator = geoMercator().center(ORIGIN).translate([0, 0]).scale(RADIUS);
const [WEST, NORTH] = mercator([0, 0]).map((middle) => middle - Math.PI * RADIUS);

// Point by point, because on its sphere D3 would take GeoJSON's anticlockwise rings to be inside out.
const path = geoPath(
  geoTransform({
    point(lng, lat) {
      this.stream.point(...mercator([lng, lat]));
    },
  }),
);
const layers = LAYERS.map(([kind, light, dark, width]) => ({
  colors: { light, dark },
  width,
  shapes: features
    .filter(({ properties }) => properties.kind === kind)
    .map((feature) => ({ outline: new Path2D(path(feature)), bounds: path.bounds(feature) })),
}));

/** Answers a URL that ends in `light/z/x/y.png` or `dark/z/x/y.png`. */
export async function drawTile(url) {
  const [, scheme, z, x, y] = url.match(/(light|dark)\/(\d+)\/(\d+)\/(\d+)\.png$/);
  const side = (2 * Math.PI * RADIUS) / 2 ** z;
  const [left, top] = [WEST + x * side, NORTH + y * side];

  const context = new OffscreenCanvas(SIZE, SIZE).getContext('2d', { willReadFrequently: true });
  context.fillStyle = SEA[scheme === 'dark' ? 1 : 0];
  context.fillRect(0, 0, SIZE, SIZE);
  context.scale(SIZE / side, SIZE / side);
  context.translate(-left, -top);

  for (const { colors, width = 0, shapes } of layers) {
    if (width && width < side / SIZE / 8) continue;
    Object.assign(context, {
      fillStyle: colors[scheme],
      strokeStyle: colors[scheme],
      lineWidth: width,
      lineJoin: 'round',
      lineCap: 'round',
    });
    for (const {
      outline,
      bounds: [min, max],
    } of shapes) {
      if (max[0] + width < left || min[0] - width > left + side || max[1] + width < top || min[1] - width > top + side) continue;
      if (width) context.stroke(outline);
      else context.fill(outline);
    }
  }
  return new Response(await context.canvas.convertToBlob());
}
