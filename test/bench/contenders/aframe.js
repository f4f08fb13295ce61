import { FOV, loadScript, markupSteps, nextFrame } from './common.js';
import { raycasting } from './three.js';

export const AFRAME_PACKAGES = ['aframe@1.8.0'];

/** A contender with one entity for each item, written by `markupOf(item)`. */
export const aframeItems =
  (markupOf) =>
  async ({ stage, items, eye }) => {
    await loadScript('/peers/aframe/dist/aframe-master.min.js');
    stage.innerHTML = `<a-scene embedded background="color: black" renderer="antialias: true"
      xr-mode-ui="enabled: false" loading-screen="enabled: false">
    <a-entity camera="fov: ${FOV}" position="${eye(0).join(' ')}"></a-entity>
    <a-entity light="type: directional; intensity: ${Math.PI}" position="1 2 3"></a-entity>
    <a-entity id="root"></a-entity>
  </a-scene>`;
    const scene = stage.firstElementChild;
    await new Promise((resolve) => scene.addEventListener('renderstart', resolve));
    // Its own loop draws all the time; each step must cost exactly one frame.
    scene.renderer.setAnimationLoop(null);
    const root = scene.querySelector('#root');
    const steps = markupSteps(root, items.map(markupOf).join(''));
    const loaded = (entity) =>
      entity.hasLoaded || new Promise((resolve) => entity.addEventListener('loaded', resolve, { once: true }));
    return {
      ...steps,
      async mount() {
        steps.mount();
        for (const entity of steps.elements) await loaded(entity);
      },
      draw: () => nextFrame().then(() => scene.render()),
      orbit(frame) {
        const [x, y, z] = eye(frame);
        scene.camera.el.setAttribute('position', `${x} ${y} ${z}`);
        scene.camera.el.object3D.rotation.y = Math.atan2(x, z);
      },
      pick: raycasting(window.THREE, scene.camera, root.object3D),
    };
  };
