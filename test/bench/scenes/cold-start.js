// From a page that has fetched no library and compiled no shader to its first picture: one lit box.
import { FOV, HEIGHT, nextFrame, WIDTH } from '../contenders/common.js';

const EYE = [2, 2, 3];

const three =
  (entry) =>
  ({ stage }) => {
    let render;
    return {
      async mount() {
        const THREE = await import(entry);
        const renderer = new (THREE.WebGPURenderer ?? THREE.WebGLRenderer)({ antialias: true });
        await renderer.init?.();
        renderer.setSize(WIDTH, HEIGHT);
        stage.append(renderer.domElement);
        const camera = new THREE.PerspectiveCamera(FOV, WIDTH / HEIGHT);
        camera.position.fromArray(EYE);
        camera.lookAt(0, 0, 0);
        const light = new THREE.DirectionalLight('white', Math.PI);
        light.position.set(1, 2, 3);
        const box = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshStandardMaterial({ color: 'tomato' }));
        const scene = new THREE.Scene().add(light, box);
        render = () => renderer.render(scene, camera);
      },
      draw: () => nextFrame().then(render),
    };
  };

const threeFiles = (name) => ['core', name].map((part) => `/node_modules/three/build/three.${part}.js`);

export default {
  count: 1,
  // A new browser may stall its first frames for a second, whatever the page.
  async data() {
    for (let frame = 0; frame < 30; frame++) await nextFrame();
  },
  contenders: {
    d3: ({ stage }) => ({
      mount() {
        stage.innerHTML = `<d3-scene background="black" style="width: 100%; height: 100%">
          <d3-camera fov="${FOV}" position="${EYE}" target="0 0 0"></d3-camera>
          <d3-light direction="-1 -2 -3"></d3-light>
          <d3-box color="tomato"></d3-box>
        </d3-scene>`;
        return import('d3-scene-elements');
      },
      draw: () => stage.firstElementChild.whenRendered(),
    }),
    'three-webgl': three('three'),
    'three-webgpu': three('three/webgpu'),
  },
  minified: { 'three-webgl': threeFiles('module'), 'three-webgpu': threeFiles('webgpu') },
  goals: { 'mount wall': 1 },
};
