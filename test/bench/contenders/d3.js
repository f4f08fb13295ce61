import { FOV, markupSteps } from './common.js';

/** An empty, lit scene: its `scene` and a `root` group to fill, with the steps `draw`, `orbit` and `pick`. */
export async function d3Stage({ stage, eye, target, renderer }) {
  await import('d3-scene-elements');
  stage.innerHTML = `<d3-scene background="black" ${renderer ? `renderer="${renderer}"` : ''} style="width: 100%; height: 100%">
    <d3-camera fov="${FOV}" position="${eye(0)}" target="${target?.(0) ?? '0 0 0'}"></d3-camera>
    <d3-light direction="-1 -2 -3"></d3-light>
    <d3-group></d3-group>
  </d3-scene>`;
  const scene = stage.firstElementChild;
  await scene.whenRendered();
  return {
    scene,
    root: scene.querySelector('d3-group'),
    draw: () => scene.whenRendered(),
    orbit(frame) {
      scene.camera.setAttribute('position', eye(frame).join(' '));
      if (target) scene.camera.setAttribute('target', target(frame).join(' '));
    },
    pick: (x, y) => scene.pick(x, y),
  };
}

/** A contender with one element for each item, written by `markupOf(item)`. */
export const d3Items = (markupOf) => async (race) => {
  const stage = await d3Stage(race);
  const steps = markupSteps(stage.root, race.items.map(markupOf).join(''));
  const setAll = (frame) =>
    steps.elements.forEach((element) => {
      element.rotation = [0, 3 * frame, 0];
    });
  return { ...stage, ...steps, setAll, pickMoved: stage.pick };
};
