// Blocks of a town on a floor, with ambient occlusion and without. What it adds to a frame is the difference in `orbit wall`.
import { circling, nextFrame } from '../contenders/common.js';
import { d3Stage } from '../contenders/d3.js';
import { placed, threeStage } from '../contenders/three.js';

const d3 = (ambientOcclusion) => async (race) => {
  const { scene, root, draw, orbit } = await d3Stage(race);
  scene.ambientOcclusion = ambientOcclusion;
  scene.querySelector('d3-light').intensity = 0.3;
  const markup = race.boxes.map(({ position, size }) => `<d3-box position="${position}" size="${size}"></d3-box>`).join('');
  return { draw, orbit, mount: () => (root.innerHTML = `<d3-light type="ambient" intensity="0.6"></d3-light>${markup}`) };
};

/** The recipe of `GTAONode`'s documentation, at its defaults but for the radius, and with no denoising. */
const three = (withGtao) => async (race) => {
  const { THREE, renderer, scene, camera, light, root, draw, orbit } = await threeStage('webgpu', race);
  light.intensity *= 0.3;
  scene.add(new THREE.AmbientLight('white', 0.6 * Math.PI));
  const [geometry, material] = [new THREE.BoxGeometry(), new THREE.MeshStandardMaterial()];
  const mount = () => {
    for (const { position, size } of race.boxes) {
      root.add(placed(new THREE.Mesh(geometry, material), position));
      root.children.at(-1).scale.fromArray(size);
    }
  };
  if (!withGtao) return { draw, orbit, mount };
  const { builtinAOContext, mrt, normalView, pass, screenUV } = await import('three/tsl');
  const { ao } = await import('three/addons/tsl/display/GTAONode.js');
  const prePass = pass(scene, camera, { samples: 0 }).setMRT(mrt({ output: normalView }));
  const gtao = ao(prePass.getTextureNode('depth'), prePass.getTextureNode(), camera);
  gtao.radius.value = gtao.thickness.value = race.side / 10;
  const pipeline = new THREE.RenderPipeline(renderer, pass(scene, camera));
  pipeline.outputNode.contextNode = builtinAOContext(gtao.getTextureNode().sample(screenUV).r);
  return { orbit, mount, draw: () => nextFrame().then(() => pipeline.render()) };
};

export default {
  count: 200,
  data({ count, random }) {
    const side = 2.5 * Math.sqrt(count);
    const boxes = Array.from({ length: count }, () => {
      const size = [0.5 + random() * 2, 0.3 + random() ** 3 * 5, 0.5 + random() * 2];
      return { size, position: [(random() - 0.5) * side, size[1] / 2, (random() - 0.5) * side] };
    });
    const around = circling(side * 0.65, side * 0.45);
    return {
      side,
      boxes: [{ size: [side * 3, 1, side * 3], position: [0, -0.5, 0] }, ...boxes],
      eye: (frame) => around(frame + 10),
    };
  },
  contenders: { d3: d3(true), 'three-gtao': three(true), 'd3-plain': d3(false), 'three-plain': three(false) },
  references: ['d3-plain', 'three-plain'],
  goals: { 'orbit wall': 2 },
};
