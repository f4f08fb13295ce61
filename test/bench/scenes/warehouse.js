// The showcase as a whole, from its own markup and modules: bins, shadows, zones, vehicles, routes and labels.
// The peers draw only its bins, with the same sun and shadows.
import { bothRenderers, placed } from '../contenders/three.js';

const DEMO = '/demo/warehouse/';
const eye = (frame) => [-68 + frame, 88, 192];
const TARGET = [-1, -10, 30];

async function d3({ stage, bins, changes }) {
  const [{ build, paint }, { createFleet }, page, style] = await Promise.all([
    import(`${DEMO}building.js`),
    import(`${DEMO}fleet.js`),
    ...['index.html', 'warehouse.css'].map(async (file) => (await fetch(DEMO + file)).text()),
    import('d3-scene-elements'),
  ]);
  stage.innerHTML = `<style>:root { --page: white; --text: black } d3-scene { height: 100% } ${style}</style>`;
  stage.append(...new DOMParser().parseFromString(page, 'text/html').querySelectorAll('d3-scene, template'));
  const scene = stage.querySelector('d3-scene');
  await scene.whenRendered();
  const repaint = (some, measure) => some.forEach((bin) => paint(bin, measure));
  let drive;
  return {
    mount() {
      build(scene, bins);
      repaint(bins, 'picks');
      drive = createFleet(scene.querySelector('#fleet'));
      drive(0);
    },
    draw: () => scene.whenRendered(),
    orbit: (frame) => (scene.camera.position = eye(frame)),
    pick: (x, y) => scene.pick(x, y),
    drive: (frame) => drive(frame / 60),
    news: (frame) => repaint(changes(bins, frame), 'picks'),
    recolour: (frame) => repaint(bins, frame % 2 ? 'fill' : 'age'),
    region: () => scene.pickRegion({ x: 200, y: 150, width: 200, height: 100 }),
  };
}

const three = bothRenderers(({ THREE, renderer, camera, light, root }, { bins, changes, MOST }) => {
  const geometry = new THREE.BoxGeometry().translate(0, 0.5, 0);
  renderer.shadowMap.enabled = light.castShadow = true;
  light.position.set(-55, 100, 45);
  light.shadow.mapSize.set(2048, 2048);
  Object.assign(light.shadow.camera, { left: -110, right: 110, top: 110, bottom: -110 });
  // Drawn again only when the bins change, as ours is.
  light.shadow.autoUpdate = false;
  camera.fov = 30;
  camera.updateProjectionMatrix();
  function repaint(some, measure) {
    for (const bin of some) {
      bin.box.material.color.setHSL(0.6 * (1 - bin[measure] / MOST[measure]), 0.8, 0.55);
      bin.box.scale.set(1, 0.2 + bin.fill * 0.007, 0.92);
    }
    light.shadow.needsUpdate = true;
  }
  function orbit(frame) {
    placed(camera, eye(frame)).lookAt(...TARGET);
  }
  return {
    mount() {
      for (const bin of bins) {
        bin.box = placed(new THREE.Mesh(geometry, new THREE.MeshStandardMaterial()), bin.position);
        root.add(Object.assign(bin.box, { castShadow: true, receiveShadow: true }));
      }
      repaint(bins, 'picks');
      orbit(0);
    },
    orbit,
    news: (frame) => repaint(changes(bins, frame), 'picks'),
    recolour: (frame) => repaint(bins, frame % 2 ? 'fill' : 'age'),
  };
});

export default {
  count: 20_000,
  async data({ count }) {
    const { createBins, changes, MOST } = await import(`${DEMO}stock.js`);
    return { bins: createBins().slice(0, count), changes, MOST, eye };
  },
  contenders: { d3, ...three },
  goals: { orbit: 10, news: 10, pick: { three: 20 } },
};
