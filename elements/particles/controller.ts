// Keeps an `Emitter` in step with its <d3-particles>. Bounds and properties work at once; the code that draws it loads late.
import { acquireGpu } from '../../gpu/device.js';
import { memoize } from '../../gpu/memoize.js';
import { lazyImport } from '../../src/lazy-import.js';
import { AFFINE } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import { checkCount, emissionOf, Emitter } from '../../src/particles/emitter.js';
import type { Command, Settings } from '../../src/particles/settings.js';
import { CONTENT } from '../../src/scene/changes.js';
import { WHITE } from '../../src/values/color.js';
import { nonNegative } from '../../src/values/kinds.js';
import { quote, reportError } from '../core/announce.js';
import { declarationsOf } from '../core/attributes.js';
import { colorsOf } from '../core/color-lists.js';
import { currentColorOf } from '../core/colors.js';
import { pictureOf } from '../core/images.js';
import { Observers } from '../core/observers.js';
import { nodeAround } from '../core/placement.js';
import { SIMULATED_DOM } from '../core/simulated-dom.js';
import type { D3Particles } from '../d3-particles.js';
import { PRESETS } from './presets.js';
import { pictureOfShape } from './textures.js';

const importGpuCode = lazyImport('particle system', () => import('./particles-gpu.js'));
let gpuCode: Awaited<ReturnType<typeof importGpuCode>> | undefined;
/** The elements that lack `gpuCode`, each with the way to end its scene's wait. After a failure they stay for another's success. */
const waiting = new Map<D3Particles, AbortController>();

function loadGpuCode(element: D3Particles): void {
  const { signal } = cached(waiting, element, () => new AbortController());
  const loaded = (code: typeof gpuCode): void => {
    gpuCode = code;
    for (const each of waiting.keys()) each.invalidate(CONTENT);
    waiting.clear();
  };
  element.sceneHost!.track(importGpuCode(signal).then(loaded, (error) => signal.aborted || reportError(element, error)));
}

/** Emitters with the same text compile it once. */
const checks = new Map<string, Promise<string | undefined>>();

function check(source: string): Promise<string | undefined> {
  const compile = async (): Promise<string | undefined> => gpuCode!.findMistake(await acquireGpu(), source);
  return cached(checks, source, () => compile().finally(() => checks.delete(source)));
}

/** Gives what a page has written the defaults of its preset, as its prototype. A subclass may have `defaults` of its own. */
const resolverOf = memoize((defaults: object) => {
  const presets = new Map(Object.entries(PRESETS).map(([name, { values }]) => [name, { ...defaults, ...values }]));
  return (written: { preset?: string }): Settings => Object.setPrototypeOf(written, presets.get(written.preset!) ?? defaults);
});

const ALL_WHITE = Uint32Array.of(WHITE);

const observers = new Observers({ childList: true, characterData: true, subtree: true }, (records) => {
  for (const { target } of records) {
    const controller = (nodeAround(target) as D3Particles | null)?.controller;
    if (controller instanceof EmitterController) controller.childrenChanged();
  }
});

export class EmitterController {
  /** A copy of the values that the page has set, which commands keep. The element clears it when one changes. */
  written?: object;
  readonly #emitter: Emitter;
  /** The page's WGSL as last read, which the emitter gets once it has compiled. */
  #source = '';
  #compiling = false;

  constructor(readonly element: D3Particles) {
    this.#emitter = new Emitter(resolverOf(declarationsOf(element).defaults));
    observers.observe(element);
  }

  childrenChanged(): void {
    if (this.#readSource() !== this.#source) this.element.invalidate(CONTENT);
  }

  commit(): void {
    const { element } = this;
    const emitter = this.#emitter;
    const { values } = element;
    const preset = values.preset ? PRESETS[values.preset] : undefined;
    // So the properties read what the preset gives.
    emitter.settingsOf(values);
    const source = this.#readSource();
    if (gpuCode) {
      element.sceneHost!.features.add(gpuCode.particleFeature);
      this.#compile(source);
    } else if (!waiting.has(element) && !SIMULATED_DOM) loadGpuCode(element);
    emitter.configure(emitter.settingsOf(this.#snapshot()));
    const colors = colorsOf(element, 'colors');
    const picture =
      pictureOf(element, 'src') ?? (preset?.shape && !values.src && !SIMULATED_DOM ? pictureOfShape(preset.shape) : null);
    const glow = values.blend === 'add' ? 1 : element.isSet('blend') ? 0 : (preset?.glow ?? 0);
    emitter.appearance = { colors: colors?.length ? colors : ALL_WHITE, picture, glow };
    emitter.defaultColor = colors?.length || picture || source ? WHITE : currentColorOf(element);
    emitter.waiting = this.#compiling;
    emitter.store = element.sceneHost!.store;
    emitter.row = element.storeRow;
    const loading = !picture && element.leases?.src?.resource.loading;
    const neverCompiled = source && !emitter.source;
    element.show(loading || neverCompiled ? undefined : emitter);
  }

  leave(): void {
    waiting.get(this.element)?.abort();
    waiting.delete(this.element);
  }

  #snapshot(): object {
    return (this.written ??= { ...this.element.values });
  }

  addCommand(method: 'burst' | 'advance', input: unknown): void {
    const { element } = this;
    const { commands, settingsOf } = this.#emitter;
    const amount = nonNegative.read(input);
    if (amount === undefined) return reportError(element, `${method}(${quote(input)}): expected ${nonNegative.expected}`);
    const [count, seconds] = method === 'burst' ? [Math.round(amount), 0] : [0, amount];
    const store = element.sceneHost?.flush();
    const world = element.sceneHost ? store!.world.slice(element.storeRow * AFFINE, (element.storeRow + 1) * AFFINE) : undefined;
    const [written, time, last] = [this.#snapshot(), performance.now(), commands.at(-1)];
    const settings = settingsOf(written);
    try {
      checkCount(settings, Math.min(count, settings.maxCount ?? count), 'burst');
    } catch (error) {
      return reportError(element, error);
    }
    // Commands must not pile up while the scene is out of sight, so steps of time are merged and finished bursts dropped.
    const merges =
      !count && last?.count === 0 && last.written === written && world?.every((part, at) => part === last.world?.[at]);
    commands.push({ count, seconds: seconds + (merges ? commands.pop()!.seconds : 0), written, world, time });
    const isOver = ({ count, written, time: start }: Command): boolean =>
      count > 0 && !settingsOf(written).paused && time - start > Math.max(emissionOf(settingsOf(written)).life, 1) * 1000;
    while (isOver(commands[0])) commands.shift();
    element.requestFrame();
  }

  #readSource(): string {
    const { element } = this;
    const script = element.firstElementChild && element.querySelector(':scope > script[type="text/wgsl" i]');
    const source = element.values.wgsl ?? script?.textContent ?? '';
    return source.trim() && source;
  }

  /** WGSL with an error in it leaves the last good version running. */
  #compile(source: string): void {
    if (source === this.#source) return;
    this.#source = source;
    this.#compiling = !!source;
    if (!source) return void (this.#emitter.source = '');
    const checked = (error: string | undefined): void => {
      if (source !== this.#source || !this.#compiling) return;
      if (error) reportError(this.element, error);
      else this.#emitter.source = source;
      this.#compiling = false;
      this.element.invalidate(CONTENT);
    };
    this.element.sceneHost!.track(check(source).then(checked));
  }
}
