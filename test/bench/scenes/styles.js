// Boxes that a style sheet reaches, beside the same boxes with no sheet, and empty elements that the browser restyles and a script reads.
import { cloud, nextFrame } from '../contenders/common.js';
import { d3Stage } from '../contenders/d3.js';

const PROPERTIES = {
  '--d3-color': ['<color>', 'white'],
  '--d3-emissive': ['<color>', 'black'],
  '--d3-roughness': ['<number>', '0'],
};
const RULES = `
  .box { --d3-color: var(--paint, teal); --d3-roughness: 0.5 }
  .box.selected { --d3-color: gold }
  .box:state(hover) { --d3-emissive: gray }
  .box.alarm { animation: pulse 10s infinite alternate paused }
  .dark { --paint: navy }
  @keyframes pulse { from { --d3-color: black } to { --d3-color: red } }`;
const [MANY, ANIMATED] = [1000, 100];

const addSheet = (text) => document.head.append(Object.assign(document.createElement('style'), { textContent: text }));

/** Steps that change classes. Each passes the elements that it restyled to `restyled`. */
function classSteps(root, items, restyled = () => {}) {
  const markup = items.map(({ position }) => `<d3-box class="box" position="${position.join(' ')}"></d3-box>`).join('');
  let elements, animations;
  const toggle = (count) => () => {
    const some = elements.slice(0, count);
    for (const element of some) element.classList.toggle('selected');
    restyled(some);
  };
  return {
    mount() {
      root.innerHTML = markup;
      restyled((elements = [...root.children]));
    },
    classOnOne: toggle(1),
    classOnMany: toggle(MANY),
    theme() {
      document.body.classList.toggle('dark');
      restyled(elements);
    },
    // The clock is moved by hand, since running animations would draw more frames while this one is awaited.
    animate(frame) {
      animations ??= elements.slice(0, ANIMATED).flatMap((element) => (element.classList.add('alarm'), element.getAnimations()));
      for (const animation of animations) animation.currentTime = 100 * frame;
    },
  };
}

async function styled(race, items = race.items) {
  addSheet(RULES);
  const { root, draw } = await d3Stage(race);
  return { draw, ...classSteps(root, items) };
}

/** Its one change is a colour that is written as a property. */
async function plain(race) {
  const { root, draw } = await d3Stage(race);
  const { mount } = classSteps(root, race.items);
  return { draw, mount, classOnOne: (frame) => void (root.firstChild.color = frame % 2 ? 'gold' : 'teal') };
}

function empty({ stage, items }) {
  const names = Object.keys(PROPERTIES);
  for (const [name, [syntax, initialValue]] of Object.entries(PROPERTIES))
    CSS.registerProperty({ name, syntax, initialValue, inherits: false });
  addSheet(`${RULES} d3-box { display: contents }`);
  const { mount, classOnMany, theme } = classSteps(stage, items, (elements) => {
    for (const element of elements) {
      const style = getComputedStyle(element);
      for (const name of names) style.getPropertyValue(name);
    }
  });
  return { draw: nextFrame, mount, classOnMany, theme };
}

export default {
  count: 10_000,
  data: cloud,
  contenders: { d3: styled, 'd3-plain': plain, 'd3-hundred': (race) => styled(race, race.items.slice(0, ANIMATED)), empty },
  references: ['empty'],
  steps: { classOnOne: {}, classOnMany: {}, theme: {}, animate: {} },
  goals: {
    mount: { 'd3-plain': 1 / 1.5 },
    classOnOne: { 'd3-plain': 0.8 },
    classOnMany: { empty: 0.5 },
    theme: { empty: 0.5 },
    animate: { 'd3-hundred': 0.8 },
  },
};
