// Wandering lines of 20 points, 3 pixels wide, each its own element or object.
import { cloud } from '../contenders/common.js';
import { d3Items } from '../contenders/d3.js';
import { emptyItems } from '../contenders/empty.js';
import { threeItems } from '../contenders/three.js';

const markup = ({ points, color }) => `<d3-line points="${points.join(' ')}" width="3px" color="${color}"></d3-line>`;

function data(race) {
  const { items, eye } = cloud(race);
  const step = (value) => Math.round((value + (race.random() - 0.5) * 1.5) * 100) / 100;
  const wander = (point) => Array.from({ length: 20 }, () => (point = point.map(step))).flat();
  return { eye, items: items.map(({ position, color }) => ({ points: wander(position), color })) };
}

export default {
  count: 2000,
  data,
  contenders: {
    d3: d3Items(markup),
    ...threeItems(async (THREE, race, backend) => {
      const { LineGeometry } = await import('three/addons/lines/LineGeometry.js');
      const { Line2 } = await import(`three/addons/lines/${backend === 'webgl' ? '' : 'webgpu/'}Line2.js`);
      const Material = THREE.Line2NodeMaterial ?? (await import('three/addons/lines/LineMaterial.js')).LineMaterial;
      return ({ points, color }) => new Line2(new LineGeometry().setPositions(points), new Material({ color, linewidth: 3 }));
    }),
    empty: emptyItems(markup),
  },
  references: ['empty'],
  goals: { mount: 1.5, orbit: 4, pick: 5, 'orbit wall': 2 },
};
