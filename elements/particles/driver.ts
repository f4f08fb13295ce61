// All of <d3-particles> but its attributes. It loads with the first emitter.
import { acquireGpu } from '../../gpu/device.js';
import { findMistake } from '../../gpu/particles/kinds.js';
import '../../gpu/particles/particles.js';
import { cached } from '../../src/math/arrays.js';
import { checkCount, Emitter, flowOf } from '../../src/particles/emitter.js';
import type { Settings } from '../../src/particles/settings.js';
import { CONTENT } from '../../src/scene/changes.js';
import { WHITE } from '../../src/values/color.js';
import { reportError } from '../core/announce.js';
import { declarationsOf } from '../core/attributes.js';
import type { ImageLoad } from '../core/images.js';
import { colorsOf, pictureOf, resolveColor } from '../core/resolving.js';
import type { D3Particles } from '../d3-particles.js';
import { pictureOfShape } from './pictures.js';
import { PRESETS } from './presets.js';

/** Emitters with the same text compile it once. */
const checks = new Map<string, Promise<string | undefined>>();

const check = (source: string): Promise<string | undefined> =>
  cached(checks, source, () => acquireGpu().then((gpu) => findMistake(gpu, source)).finally(() => checks.delete(source)));

const presetDefaults = new Map<string | null, object>();

export class Driver {
  private readonly emitter: Emitter;
  private readonly observer = new MutationObserver(() => this.readSource() !== this.source && this.element.invalidate(CONTENT));
  /** The page's WGSL as last read, which the emitter gets once it has compiled. */
  private source = '';
  private compiling = false;
  /** It has WGSL, none of which has ever compiled. */
  private broken = false;
  private checkedOrders = new WeakSet<object>();

  constructor(private readonly element: D3Particles) {
    const resolved = new WeakMap<object, Settings>();
    this.emitter = new Emitter(element.orders, (written: { preset?: string }) =>
      cached(resolved, written, () => ({ ...this.defaultsOf(written.preset ?? null), ...written }) as Settings),
    );
  }

  private defaultsOf(preset: string | null): object {
    return cached(presetDefaults, preset, () => ({ ...declarationsOf(this.element).defaults, ...PRESETS[preset!]?.values }));
  }

  commit(): void {
    const { element, emitter } = this;
    const { values } = element;
    const preset = PRESETS[values.preset!];
    // So the properties read what the preset gives.
    Object.setPrototypeOf(values, this.defaultsOf(values.preset));
    this.observer.observe(element, { childList: true, characterData: true, subtree: true });
    this.follow(this.readSource());
    emitter.configure(emitter.settingsOf(element.written));
    this.checkOrders();
    const colors = colorsOf(element, 'colors');
    const picture = pictureOf(element, 'src') ?? (preset?.shape && !values.src ? pictureOfShape(preset.shape) : null);
    const glow = values.blend === 'add' ? 1 : element.isSet('blend') ? 0 : (preset?.glow ?? 0);
    emitter.look = { colors: colors?.length ? colors : Uint32Array.of(WHITE), picture, glow };
    emitter.defaultColor = colors?.length || picture || this.source ? WHITE : resolveColor(element, 'currentColor', 'colors/currentColor');
    emitter.waiting = this.compiling;
    emitter.placed = { store: element.sceneHost!.store, row: element.storeRow };
    const loading = !picture && (element.leases?.find('src')?.resource as ImageLoad | undefined)?.loading;
    element.show(loading || this.broken ? undefined : emitter);
  }

  /** Refuses bursts that are past a limit, and forgets those that would have died while nothing was drawn. */
  checkOrders(): void {
    const { orders, settingsOf } = this.emitter;
    const now = orders.at(-1)?.time ?? 0;
    for (let index = orders.length - 1; index >= 0 && !this.checkedOrders.has(orders[index]); index--) {
      const { count, written } = orders[index];
      this.checkedOrders.add(orders[index]);
      try {
        checkCount(settingsOf(written), Math.min(count, settingsOf(written).maxCount ?? count), 'burst');
      } catch (error) {
        orders.splice(index, 1);
        reportError(this.element, error);
      }
    }
    const missed = orders.findIndex(({ count, written, time }) => {
      const settings = settingsOf(written);
      return !count || settings.paused || now - time < Math.max(flowOf(settings).life, 1) * 1000;
    });
    orders.splice(0, missed);
  }

  private readSource(): string {
    const { element } = this;
    const source = element.values.wgsl ?? element.querySelector(':scope > script[type="text/wgsl" i]')?.textContent ?? '';
    return source.trim() && source;
  }

  /** A kind with a mistake in it leaves the last good one running. */
  private follow(source: string): void {
    const { element, emitter } = this;
    if (source === this.source) return;
    this.source = source;
    this.compiling = !!source;
    this.broken = !!source && !emitter.source;
    if (!source) return void (emitter.source = '');
    const checked = (mistake: string | undefined): void => {
      if (source !== this.source || !this.compiling) return;
      if (mistake) reportError(element, mistake);
      else emitter.source = source;
      this.compiling = false;
      this.broken = !emitter.source;
      element.invalidate(CONTENT);
    };
    element.sceneHost!.track(check(source).then(checked));
  }

  leave(): void {
    this.observer.disconnect();
  }
}
