// What three.js's loader makes of a 3MF, and laz-perf alone of a LAS or LAZ file: upright, in metres, and counted.
import { strFromU8, unzipSync } from 'fflate';
import * as THREE from 'three';
import { ThreeMFLoader } from 'three/addons/loaders/3MFLoader.js';
import startLazPerf from 'virtual:decoder/laz';

const METRES = { micron: 1e-6, millimeter: 0.001, centimeter: 0.01, inch: 0.0254, foot: 0.3048, meter: 1 };

export const bytesAt = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());

export function upright(object, metres) {
  const group = new THREE.Group().add(object).rotateX(-Math.PI / 2);
  group.scale.setScalar(metres);
  return group;
}

export async function load3mf(url) {
  const bytes = await bytesAt(url);
  const [model] = Object.values(unzipSync(bytes, { filter: ({ name }) => name.endsWith('.model') }));
  const unit = /unit="(\w+)"/.exec(strFromU8(model))?.[1] ?? 'millimeter';
  const object = new ThreeMFLoader().parse(bytes.buffer);
  let count = 0;
  object.traverse(({ geometry }) => (count += geometry ? (geometry.index ?? geometry.attributes.position).count / 3 : 0));
  return { scene: upright(object, METRES[unit]), count };
}

/** Its unit is the last that any WKT near its start names. */
export async function loadLas(url) {
  const [bytes, laz] = await Promise.all([bytesAt(url), startLazPerf()]);
  const [file, point, reader] = [laz._malloc(bytes.length), laz._malloc(65_536), new laz.LASZip()];
  laz.HEAPU8.set(bytes, file);
  reader.open(file, bytes.length);
  const header = new DataView(bytes.buffer);
  const [scale, offset] = [131, 155].map((at) => [0, 1, 2].map((axis) => header.getFloat64(at + axis * 8, true)));
  const count = reader.getCount();
  const positions = new Float32Array(count * 3);
  let first;
  for (let at = 0; at < count; at++) {
    reader.getPoint(point);
    const place = [...new Int32Array(laz.HEAPU8.buffer, point, 3)].map((part, axis) => part * scale[axis] + offset[axis]);
    first ??= place;
    place.forEach((part, axis) => (positions[at * 3 + axis] = part - first[axis]));
  }
  const points = new THREE.Points(new THREE.BufferGeometry().setAttribute('position', new THREE.BufferAttribute(positions, 3)));
  points.position.fromArray(first);
  const units = [...strFromU8(bytes.subarray(0, header.getUint32(96, true)), true).matchAll(/UNIT\["[^"]*",([\d.]+)/g)];
  return { scene: upright(points, Number(units.at(-1)?.[1] ?? 1)), count };
}
