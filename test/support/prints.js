// 3MF files made in code.
import { zipSync } from 'fflate';
import { bytesOf } from './models.js';

const SCHEMAS = 'http://schemas.microsoft.com/3dmanufacturing';
const CUBE_TRIANGLES = '021 123 456 576 015 054 267 273 046 062 137 175'.split(' ').map((corners) => [...corners].map(Number));

/** The vertices and triangles of cubes, each `[side, x, y, z]` from its least corner. `more(triangle)` gives its other attributes. */
export function cubes(list = [[1]], more = () => '') {
  const vertices = list.flatMap(([side, x = 0, y = 0, z = 0]) =>
    [0, 1, 2, 3, 4, 5, 6, 7].map(
      (at) => `<vertex x="${x + (at & 1) * side}" y="${y + ((at >> 1) & 1) * side}" z="${z + (at >> 2) * side}"/>`,
    ),
  );
  const triangles = list.flatMap((_, cube) =>
    CUBE_TRIANGLES.map(
      (corners, at) =>
        `<triangle ${corners.map((corner, v) => `v${v + 1}="${cube * 8 + corner}"`).join(' ')} ${more(cube * 12 + at)}/>`,
    ),
  );
  return `<mesh><vertices>${vertices.join('\n')}</vertices><triangles>${triangles.join('\n')}</triangles></mesh>`;
}

export const modelXml = (resources, build = '<item objectid="1"/>', attributes = 'unit="meter"') =>
  `<?xml version="1.0" encoding="UTF-8"?>
<model xmlns="${SCHEMAS}/core/2015/02" xmlns:m="${SCHEMAS}/material/2015/02" xmlns:p="${SCHEMAS}/production/2015/06" ${attributes}>
<metadata name="Title">A &amp; B</metadata><resources>${resources}</resources><build>${build}</build></model>`;

/** `files` are its others, by path, as text or bytes. */
export function threeMf(model, files = {}, path = '3D/3dmodel.model') {
  const relationships = `<Relationships><Relationship Target="/${encodeURI(path)}" Type="${SCHEMAS}/2013/01/3dmodel"/></Relationships>`;
  const all = Object.entries({ '_rels/.rels': relationships, [path]: model, ...files });
  return zipSync(Object.fromEntries(all.map(([name, file]) => [name, typeof file === 'string' ? bytesOf(file) : file])), {
    level: 1,
  });
}
