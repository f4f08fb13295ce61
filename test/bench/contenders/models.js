// Contenders that load a model from bytes in memory, and draw it.
import { d3Stage } from './d3.js';
import { bothRenderers } from './three.js';

/** `format` is `glb` or `stl`. Each library has fetched its code and compiled its shaders for `sample`, a small file. */
export const modelContenders = (format) => ({
  async d3(race) {
    const stage = await d3Stage(race);
    const model = stage.root.appendChild(document.createElement('d3-model'));
    model.src = new File([race.sample], `sample.${format}`);
    await stage.draw();
    const file = new File([race.bytes], `model.${format}`);
    return {
      ...stage,
      mount: () => {
        model.src = file;
      },
      figures: () => ({ draws: stage.scene.stats.drawCalls }),
    };
  },
  ...bothRenderers(async ({ THREE, root, draw }, race) => {
    const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
    const { STLLoader } = await import('three/addons/loaders/STLLoader.js');
    const load = async (file) => {
      const buffer = await file.arrayBuffer();
      root
        .clear()
        .add(
          format === 'glb'
            ? (await new GLTFLoader().parseAsync(buffer, '')).scene
            : new THREE.Mesh(new STLLoader().parse(buffer), new THREE.MeshStandardMaterial({ side: THREE.DoubleSide })),
        );
    };
    await load(new Blob([race.sample]));
    await draw();
    const file = new Blob([race.bytes]);
    return { mount: () => load(file) };
  }),
});
