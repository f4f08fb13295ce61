// Tinted copies of one round image, each its own element or sprite.
import { cloud } from '../contenders/common.js';
import { d3Items } from '../contenders/d3.js';
import { emptyItems } from '../contenders/empty.js';
import { placed, threeItems } from '../contenders/three.js';

function dotUrl() {
  const canvas = Object.assign(document.createElement('canvas'), { width: 32, height: 32 });
  const context = canvas.getContext('2d');
  context.fillStyle = 'white';
  context.arc(16, 16, 15, 0, 2 * Math.PI);
  context.fill();
  return new Promise((resolve) => canvas.toBlob((blob) => resolve(URL.createObjectURL(blob))));
}

const element = ({ position, color, src }) =>
  `<d3-billboard src="${src}" position="${position.join(' ')}" color="${color}"></d3-billboard>`;

export default {
  count: 10_000,
  async data(race) {
    const { items, eye } = cloud(race);
    const src = await dotUrl();
    return { items: items.map((item) => ({ ...item, src })), eye, src };
  },
  contenders: {
    d3: d3Items(element),
    ...threeItems(async (THREE, { src }) => {
      const map = Object.assign(await new THREE.TextureLoader().loadAsync(src), { colorSpace: THREE.SRGBColorSpace });
      return ({ position, color }) => placed(new THREE.Sprite(new THREE.SpriteMaterial({ map, color })), position);
    }),
    empty: emptyItems(element),
  },
  references: ['empty'],
  goals: { mount: 1.5, orbit: 10, pick: 20, 'orbit wall': 2 },
};
