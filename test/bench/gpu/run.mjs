// Draws scenes through the core alone, with the default `detail` and with none. See docs/contributing.md.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { encode } from 'fast-png';
import * as core from '../../../gpu/index.js';
import { normalized } from '../../../src/math/affine.js';
import { cross, subtract } from '../../../src/math/vectors.js';
import { FOV, radians, seededRandom } from '../contenders/common.js';
import { percentDiffering } from '../difference.js';
import { DIFFERING, format, median, MOST_DIFFERING, printColumns } from '../report.mjs';
import { passTimer, provideWebGpu, readPixels } from './device.mjs';

/** As a page would draw them: 4K is the same layout at twice the pixel ratio, and too large to be multisampled. */
const SIZES = {
  '480p': { width: 640, height: 480, ratio: 1, samples: 4 },
  '1080p': { width: 1920, height: 1080, ratio: 1, samples: 4 },
  '4k': { width: 3840, height: 2160, ratio: 2, samples: 1 },
};
const WARM_UP_FRAMES = 2;
const BLACK = 0xff000000;
/** A picture is taken for blank if a smaller percentage of it is drawn on. */
const LEAST_DRAWN = 1;

function readOptions(scenes) {
  const text = (initial) => ({ type: 'string', default: initial });
  const names = Object.keys(scenes);
  const options = { scene: text(`${names}`), size: text('1080p,4k'), frames: text('15'), scale: text('1') };
  const { values } = parseArgs({ options: { ...options, shots: text(''), json: text(''), passes: { type: 'boolean' } } });
  const choose = (option, known) =>
    values[option].split(',').map((name) => {
      if (!known.includes(name)) throw new Error(`--${option} takes ${known.join(', ')}; not "${name}".`);
      return name;
    });
  const positive = (option) => {
    if (!(values[option] > 0 && values[option] < Infinity)) throw new Error(`--${option} takes a positive number.`);
    return Number(values[option]);
  };
  const numbers = { frames: Math.ceil(positive('frames')), scale: positive('scale') };
  return { ...values, ...numbers, scenes: choose('scene', names), sizes: choose('size', Object.keys(SIZES)) };
}

function viewAt(frame, { eye, target = () => [0, 0, 0], fov = FOV }, { width, height, ratio }) {
  const forward = normalized(subtract(target(frame), eye(frame)));
  const right = normalized(cross(forward, [0, 1, 0]));
  const top = Math.tan(radians(fov / 2));
  const window = { left: (-top * width) / height, right: (top * width) / height, bottom: -top, top };
  const lens = { orthographic: false, window, near: 0.1, far: Infinity };
  return { eye: eye(frame), right, up: cross(right, forward), forward, ...lens, width: width / ratio, height: height / ratio };
}

async function load(gpu, scene, count) {
  const data = { count, ...(await scene.data({ count, random: seededRandom() })) };
  const store = new core.Store();
  if (!data.ownLights) store.setContent(store.add(core.ROOT), core.createLight({ direction: [-1, -2, -3] }));
  await scene.core(core, store, data);
  return { data, renderer: new core.Renderer(gpu, store) };
}

/** The median times of the camera's first frames, and the last picture. */
async function measure({ data, renderer }, size, detail, frames, time) {
  const { device, format } = renderer.gpu;
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const target = device.createTexture({ size: [size.width, size.height], format, usage });
  const viewport = new core.Viewport(renderer.scene);
  const request = (frame) => ({ target, view: viewAt(frame, data, size), samples: size.samples, background: BLACK, detail });
  await renderer.render(viewport, request(0));
  await renderer.whenDetailed();
  const runs = [];
  for (let frame = 1; runs.length < WARM_UP_FRAMES + frames;) {
    let drawn, cpu;
    const times = await time(() => {
      const start = performance.now();
      drawn = renderer.draw(viewport, request(frame));
      cpu = performance.now() - start;
    });
    // A frame that lacked a pipeline drew nothing.
    if (drawn.compiling.length) await Promise.all(drawn.compiling);
    else frame = runs.push({ ...times, cpu }) + 1;
  }
  const pixels = await readPixels(device, target);
  viewport.destroy();
  target.destroy();
  const middle = (of) => median(runs.slice(WARM_UP_FRAMES).map(of));
  const passes = Object.keys(runs.at(-1).passes).map((label) => [label, middle((run) => run.passes[label] ?? 0)]);
  return { gpu: middle((run) => run.gpu), cpu: middle((run) => run.cpu), passes: Object.fromEntries(passes), pixels };
}

function percentDrawn(pixels) {
  return percentDiffering(pixels, new Uint8Array(new Uint32Array(pixels.length / 4).fill(BLACK).buffer));
}

async function runAll(scenes) {
  const options = readOptions(scenes);
  const adapter = await provideWebGpu();
  const gpu = await core.acquireGpu();
  const time = passTimer(gpu.device);
  const [results, faults] = [[], new Set()];
  console.log(`${adapter}. Median ms a frame; "full" is with a detail of 0.`);
  if (options.shots) mkdirSync(options.shots, { recursive: true });
  for (const name of options.scenes) {
    const count = Math.ceil(scenes[name].count * options.scale);
    gpu.device.pushErrorScope('validation');
    const loaded = await load(gpu, scenes[name], count);
    loaded.renderer.onError = (_, error) => faults.add(`${name}: ${error}`);
    for (const size of options.sizes) {
      const { pixels, ...less } = await measure(loaded, SIZES[size], undefined, options.frames, time);
      const full = await measure(loaded, SIZES[size], 0, options.frames, time);
      const differing = percentDiffering(pixels, full.pixels);
      if (percentDrawn(pixels) < LEAST_DRAWN) faults.add(`${name}, ${size}: the picture is blank`);
      if (differing >= MOST_DIFFERING) faults.add(`${name}, ${size}: ${format(differing)}% of pixels differ visibly`);
      results.push({ scene: name, count, size, ...less, fullGpu: full.gpu, differing });
      for (const [suffix, data] of options.shots ? Object.entries({ '': pixels, '-full': full.pixels }) : [])
        writeFileSync(join(options.shots, `${name}-${size}${suffix}.png`), encode({ ...SIZES[size], data }));
    }
    loaded.renderer.destroy();
    const error = await gpu.device.popErrorScope();
    if (error) faults.add(`${name}: ${error.message}`);
  }
  printColumns([
    ['', 'GPU', 'GPU, full', 'CPU', DIFFERING],
    ...results.flatMap(({ scene, count, size, gpu, fullGpu, cpu, differing, passes }) => [
      [`${count.toLocaleString('en')} ${scene}, ${size}`, ...[gpu, fullGpu, cpu, differing].map(format)],
      ...Object.entries(options.passes ? passes : {}).map(([label, ms]) => [`  ${label}`, format(ms), '', '', '']),
    ]),
  ]);
  if (options.json) writeFileSync(options.json, JSON.stringify({ adapter, results }, null, 2));
  if (faults.size) throw new Error([...faults].join('\n'));
}

/** `scenes` are by name. It ends the process, which Dawn would keep alive. */
export async function run(scenes) {
  try {
    await runAll(scenes);
  } catch (error) {
    console.error(error.constructor === Error || error.code ? error.message : error);
    process.exit(1);
  }
  process.exit(0);
}
