// A scene of boxes with a minimap, against the same scene alone, with a view cube, and mounted twice.
import { cloud } from '../contenders/common.js';
import { d3Items } from '../contenders/d3.js';

const box = ({ position, color }) => `<d3-box position="${position.join(' ')}" color="${color}"></d3-box>`;
const PLAN = '<d3-camera id="plan" projection="orthographic" rotation="-90 0 0"></d3-camera>';
const INSET = 'slot="overlay" style="position: absolute; width: 160px; aspect-ratio: 1"';

/** `markupOf(boxes)` is added to the scene as it mounts. */
const withExtra = (markupOf) => async (race) => {
  const steps = await d3Items(box)(race);
  const { scene } = steps;
  const blocks = () => [scene, ...scene.querySelectorAll('d3-view, d3-scene')];
  return {
    mount() {
      steps.mount();
      scene.insertAdjacentHTML('beforeend', markupOf(race.items.map(box).join('')));
    },
    draw: () => Promise.all(blocks().map((block) => block.whenRendered())),
    orbit: steps.orbit,
    changeOne: steps.changeOne,
    figures: () => ({
      'GPU kB': [scene, ...scene.querySelectorAll('d3-scene')].reduce((sum, each) => sum + each.stats.gpuBytes, 0) / 1000,
    }),
  };
};

export default {
  count: 10_000,
  data: cloud,
  contenders: {
    d3: withExtra(() => `${PLAN}<d3-view camera="plan" ${INSET}></d3-view>`),
    twice: withExtra((boxes) => `<d3-scene ${INSET}>${PLAN}${boxes}</d3-scene>`),
    alone: withExtra(() => ''),
    cube: withExtra(() => '<d3-view-cube></d3-view-cube>'),
  },
  references: ['twice', 'alone', 'cube'],
};
