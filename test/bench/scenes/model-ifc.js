// A steel building of 2,636 parts, from the bytes of its IFC file to the whole picture. `--count 1,10` also runs ten of it in one file.
import { circling, FOV, HEIGHT, nextFrame, WIDTH } from '../contenders/common.js';
import { d3Stage } from '../contenders/d3.js';
import { threeStage } from '../contenders/three.js';

const WEB_IFC = '/node_modules/web-ifc/';
/** Millimetres between copies, which stand in rows of four. */
const SPACING = [45_000, 45_000];

/** Each copy has lines of its own, as if it had been modelled, and shares only the project. */
function repeated(text, copies) {
  const [head, data, tail] = /^([^]*?DATA;)([^]*)(ENDSEC;[^]*)$/.exec(text).slice(1);
  const [projectLine, project] = /#(\d+)= ?IFCPROJECT\(.*/.exec(data);
  const others = Array.from({ length: copies - 1 }, (_, index) => {
    const copy = index + 1;
    const first = copy * 100_000;
    const moved = data
      .replace(projectLine, '')
      .replace(/#(\d+)/g, (same, line) => (line === project ? same : `#${first + 3 + Number(line)}`))
      .replace(/\('[\w$]([\w$]{19})[\w$]{2}',#/g, (id) => `('3${copy.toString(36)}${id.slice(4)}`)
      .replaceAll('IFCLOCALPLACEMENT($', `IFCLOCALPLACEMENT(#${first + 2}`);
    return `#${first}=IFCCARTESIANPOINT((${(copy % 4) * SPACING[0]}.,${Math.floor(copy / 4) * SPACING[1]}.,0.));
      #${first + 1}=IFCAXIS2PLACEMENT3D(#${first},$,$);#${first + 2}=IFCLOCALPLACEMENT($,#${first + 1});${moved}`;
  });
  return [head, data, ...others, tail].join('');
}

/** Each library puts the model where it likes, so the camera circles its box. */
function viewOf(min, max, frame) {
  const target = min.map((low, axis) => (low + max[axis]) / 2);
  const size = Math.hypot(...max.map((high, axis) => high - min[axis]));
  return { target, eye: circling(size * 0.8, size * 0.45)(frame).map((offset, axis) => target[axis] + offset) };
}

async function startWebIfc() {
  const WebIFC = await import('web-ifc');
  const api = new WebIFC.IfcAPI();
  await api.Init((name) => WEB_IFC + name);
  return { WebIFC, api };
}

/** Its `mount` ends with the picture in which faces in one plane are in order, which no peer draws. */
async function d3Ordered(race) {
  const stage = await d3Stage(race);
  const model = stage.root.appendChild(document.createElement('d3-model'));
  const file = new File([race.bytes], 'building.ifc');
  let bounds;
  const orbit = (frame) => {
    const { eye, target } = viewOf(bounds.min, bounds.max, frame);
    Object.assign(stage.scene.camera, { position: eye, target });
  };
  const mount = async () => {
    model.src = file;
    await new Promise((resolve) => model.addEventListener('d3-load', resolve));
    bounds = model.getBounds();
    orbit(0);
  };
  return { mount, orbit, draw: stage.draw, model, figures: () => ({ draws: stage.scene.stats.drawCalls }) };
}

/** Its `mount` ends with the first picture of the whole building. */
async function d3(race) {
  const steps = await d3Ordered(race);
  let isFirst = true;
  function draw() {
    if (!isFirst) return steps.draw();
    isFirst = false;
    return new Promise((resolve) => steps.model.scene.addEventListener('d3-render', resolve, { once: true }));
  }
  return { ...steps, draw };
}

/** web-ifc with nothing made of its meshes, and then our first frame of a model that was read beforehand. */
async function webIfcAlone(race) {
  const { mount, draw, model, orbit } = await d3(race);
  // It is shown only for long enough to be measured, within one task.
  model.hidden = true;
  model.addEventListener('d3-load', () => (model.hidden = false));
  await mount();
  model.hidden = true;
  await model.propertiesOf(model.parts[0]);
  return {
    draw,
    async mount() {
      const { api } = await startWebIfc();
      const id = api.OpenModel(race.bytes);
      api.StreamAllMeshes(id, ({ geometries }) => {
        for (let at = 0; at < geometries.size(); at++) {
          const geometry = api.GetGeometry(id, geometries.get(at).geometryExpressID);
          api.GetVertexArray(geometry.GetVertexData(), geometry.GetVertexDataSize());
          api.GetIndexArray(geometry.GetIndexData(), geometry.GetIndexDataSize());
          geometry.delete();
        }
      });
      model.hidden = false;
      orbit(0);
    },
  };
}

async function thatOpen(race) {
  const { THREE, root, camera, draw } = await threeStage('webgl', race);
  const { FragmentsModels, IfcImporter } = await import('/peers/@thatopen/fragments/dist/index.mjs');
  const fragments = new FragmentsModels('/peers/@thatopen/fragments/dist/Worker/worker.mjs');
  let box;
  const look = (frame) => {
    const { eye, target } = viewOf(box.min.toArray(), box.max.toArray(), frame);
    camera.position.fromArray(eye);
    camera.lookAt(new THREE.Vector3(...target));
    camera.updateMatrixWorld();
  };
  return {
    draw,
    async mount() {
      const importer = Object.assign(new IfcImporter(), { wasm: { absolute: true, path: WEB_IFC } });
      const converted = await importer.process({ bytes: race.bytes, raw: true });
      const model = await fragments.load(converted, { modelId: 'building', camera, raw: true });
      root.add(model.object);
      box = model.box;
      look(0);
      await fragments.update(true);
    },
    orbit(frame) {
      look(frame);
      fragments.update();
    },
  };
}

async function xeokit({ stage, bytes }) {
  const { Viewer, WebIFCLoaderPlugin } = await import('/peers/@xeokit/xeokit-sdk/dist/xeokit-sdk.min.es.js');
  stage.innerHTML = `<canvas style="width: ${WIDTH}px; height: ${HEIGHT}px"></canvas>`;
  const viewer = new Viewer({ canvasElement: stage.firstChild, transparent: false, backgroundColor: [0, 0, 0] });
  viewer.camera.perspective.fov = FOV;
  let box;
  const orbit = (frame) => {
    const { eye, target } = viewOf(box.slice(0, 3), box.slice(3), frame);
    Object.assign(viewer.camera, { eye, look: target, up: [0, 1, 0] });
  };
  return {
    orbit,
    // It draws in animation frames of its own.
    draw: () => nextFrame().then(() => viewer.scene.render()),
    async mount() {
      const { WebIFC, api } = await startWebIfc();
      const model = new WebIFCLoaderPlugin(viewer, { WebIFC, IfcAPI: api }).load({
        ifc: bytes.buffer,
        excludeTypes: ['IfcSpace'],
      });
      await new Promise((resolve) => model.on('loaded', resolve));
      box = [...model.aabb];
      orbit(0);
    },
  };
}

/** Adds the longest wait of a timer during `mount`: the browser reports no long task for the peers, though they block for seconds. */
const withStall = (contender) => async (race) => {
  const steps = await contender(race);
  let stall = 0;
  async function mount() {
    let last = performance.now();
    const tick = () => {
      stall = Math.max(stall, performance.now() - last);
      last = performance.now();
    };
    const timer = setInterval(tick, 10);
    await steps.mount();
    tick();
    clearInterval(timer);
  }
  return { ...steps, mount, figures: () => ({ ...steps.figures?.(), stall }) };
};

export default {
  count: 1,
  files: { 'building.ifc': '../shared/files/ifc/mini-project.ifc' },
  async data({ count }) {
    const text = await (await fetch('/files/building.ifc')).text();
    return { bytes: new TextEncoder().encode(repeated(text, count)), eye: circling(100, 60) };
  },
  contenders: { d3, 'd3-ordered': d3Ordered, 'web-ifc': webIfcAlone, thatopen: withStall(thatOpen), xeokit: withStall(xeokit) },
  references: ['web-ifc'],
  packages: { thatopen: ['@thatopen/fragments@3.4.7'], xeokit: ['@xeokit/xeokit-sdk@2.6.115'] },
  imports: { 'web-ifc': `${WEB_IFC}web-ifc-api.js`, 'three/examples/jsm/': '/node_modules/three/examples/jsm/' },
  steps: { mount: { longestTask: true, once: true, wall: true } },
  goals: { 'mount wall': { '': 1, 'web-ifc': 1 / 1.3 }, orbit: 5 },
};
