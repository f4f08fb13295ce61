// Labels that all differ, of one size on screen: elements, against sprites that each have a canvas of their own.
import { cloud, FOV, HEIGHT, radians } from '../contenders/common.js';
import { d3Items } from '../contenders/d3.js';
import { bothRenderers, placed } from '../contenders/three.js';

const FONT = '12px sans-serif';
const NAMES = ['Pump', 'Valve', 'Tank', 'Gauge', 'Boiler', 'Mixer', 'Filter'];

const d3Labels = (attributes) => async (race) => {
  const element = ({ position, color, text }) =>
    `<d3-text position="${position.join(' ')}" color="${color}" font="${FONT}" ${attributes}>${text}</d3-text>`;
  const steps = await d3Items(element)(race);
  const { createTexture } = GPUDevice.prototype;
  const atlases = [];
  GPUDevice.prototype.createTexture = function (descriptor) {
    const bytes = descriptor.format === 'r8unorm' ? 1 : 4;
    if (descriptor.label === 'atlas') atlases[bytes] = descriptor.size[0] * descriptor.size[1] * bytes;
    return createTexture.call(this, descriptor);
  };
  return {
    ...steps,
    retextOne: (frame) => {
      steps.elements[0].textContent = `Reading ${frame}`;
    },
    figures: () => ({ 'texture MB': atlases.reduce((sum, bytes) => sum + bytes, 0) / 2 ** 20 }),
  };
};

function threeLabels({ THREE, root }, { items }) {
  let bytes = 0;
  const textureOf = (text) => {
    const canvas = document.createElement('canvas');
    // Thousands of accelerated canvases would lose three.js its context.
    const context = canvas.getContext('2d', { willReadFrequently: true });
    context.font = FONT;
    const { width, fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText(text);
    Object.assign(canvas, { width: Math.ceil(width), height: ascent + descent });
    Object.assign(context, { font: FONT, fillStyle: 'white' }).fillText(text, 0, ascent);
    // Four bytes a texel, and a third more for the mipmaps that three.js makes by default.
    bytes += (canvas.width * canvas.height * 16) / 3;
    return Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace });
  };
  const perPixel = (2 * Math.tan(radians(FOV / 2))) / HEIGHT;
  const fit = (sprite) => {
    const { width, height } = sprite.material.map.image;
    sprite.scale.set(width * perPixel, height * perPixel, 1);
    return sprite;
  };
  return {
    mount: () =>
      items.forEach(({ position, color, text }) => {
        const material = new THREE.SpriteMaterial({ map: textureOf(text), color, sizeAttenuation: false, depthWrite: false });
        root.add(fit(placed(new THREE.Sprite(material), position)));
      }),
    retextOne(frame) {
      const [sprite] = root.children;
      sprite.material.map.dispose();
      sprite.material.map = textureOf(`Reading ${frame}`);
      fit(sprite);
    },
    figures: () => ({ 'texture MB': bytes / 2 ** 20 }),
  };
}

export default {
  count: 5000,
  data(race) {
    const { items, eye } = cloud(race);
    return { items: items.map((item, index) => ({ ...item, text: `${NAMES[index % NAMES.length]} ${index}` })), eye };
  },
  contenders: {
    d3: d3Labels(''),
    'd3-declutter': d3Labels('declutter'),
    'd3-world': d3Labels('size="1"'),
    ...bothRenderers(threeLabels),
  },
  goals: { mount: 2, orbit: 5, 'texture MB': 4 },
};
