// The late part of <d3-axes>: finds its default domains as the data changes, and keeps its drawing up to date.
import { AxesDrawing } from '../../src/charts/axes-drawing.js';
import { DataBounds } from '../../src/charts/data-bounds.js';
import { roundDomain, type TickOptions, ticksOf, widened } from '../../src/charts/ticks.js';
import { AFFINE } from '../../src/math/affine.js';
import type { Vec2 } from '../../src/math/types.js';
import { TRANSFORM } from '../../src/scene/changes.js';
import type { SceneHost } from '../core/host.js';
import type { D3Axes } from '../d3-axes.js';
import type { D3Tube } from '../d3-tube.js';
import { checkedFormat } from './formats.js';
import { letteringOf } from '../labels/lettering.js';
import { addGuideFeatures } from './features.js';
import { SpokenText } from './spoken-text.js';

const NAMES = ['x', 'y', 'z'] as const;
/** About so many ticks go on the box's longest side. Times take more room. */
const TICK_COUNT = { linear: 5, time: 4 };

export class Axes {
  readonly #host: SceneHost;
  readonly #drawing: AxesDrawing;
  readonly #spoken: SpokenText;
  readonly #data: DataBounds;
  /** Its attributes, font or colour have changed. */
  #stale = true;

  constructor(readonly element: D3Axes) {
    const { store, afterUpdate } = (this.#host = element.sceneHost!);
    addGuideFeatures(this.#host);
    this.#drawing = new AxesDrawing(store, element.storeRow);
    this.#data = new DataBounds(store, element.storeRow, this.#drawing.rows.root);
    afterUpdate.add(this.#update);
    this.#spoken = new SpokenText(element);
  }

  invalidate(): void {
    this.#stale = true;
  }

  #optionsOf(axis: number): TickOptions {
    const values = this.element.parsed;
    const name = NAMES[axis];
    const type = values[`${name}Type`];
    const count = Math.max(Math.round(TICK_COUNT[type] * Math.sqrt(values.size[axis] / Math.max(...values.size))), 3);
    const format = type === 'time' ? values[`${name}Format`] : checkedFormat(this.element, `${name}Format`);
    return { type, format, ticks: values[`${name}Ticks`] ?? count };
  }

  readonly #update = (): void => {
    const { element } = this;
    const { store } = this.#host;
    if (!this.#data.takeChanges() && !this.#stale) return;
    const written = NAMES.map((name) => element.parsed[name]);
    const bounds = written.includes(null) ? this.#data.measure((row) => this.#tubeAt(row)?.dataBounds) : null;
    const options = NAMES.map((_, axis) => this.#optionsOf(axis));
    const domains = written.map((domain, axis) =>
      domain ? widened(domain, options[axis].type) : roundDomain(bounds && [bounds.min[axis], bounds.max[axis]], options[axis]),
    );
    if (!this.#stale && `${domains}` === `${element.mapped}`) return;
    this.#stale = false;
    element.mapped = domains;
    element.writeTransform(store.local, element.storeRow * AFFINE);
    store.touch(element.storeRow, TRANSFORM);
    this.#draw(domains, options);
    store.update();
    this.#data.takeChanges();
    if (store.subtrees([element.storeRow]).filter((row) => this.#tubeAt(row)?.followAxes()).length) this.#host.flush();
  };

  #tubeAt(row: number): D3Tube | undefined {
    const element = this.#host.elements[row];
    return element && 'followAxes' in element ? (element as D3Tube) : undefined;
  }

  #draw(domains: Vec2[], options: TickOptions[]): void {
    const { set, color, fontSize } = letteringOf(this.element);
    const titles = NAMES.map((name) => this.element.parsed[`${name}Label`]);
    const ticks = domains.map((domain, axis) => ticksOf(domain, options[axis]));
    const axes = domains.map(([from, to], axis) => ({
      ticks: ticks[axis].map(({ value, text, rank }) => ({ at: (value - from) / (to - from) - 0.5, rank, text: set(text) })),
      named: typeof options[axis].ticks !== 'number',
      title: titles[axis] ? set(titles[axis]) : undefined,
    }));
    this.#drawing.set(domains, { axes, color, fontSize });
    this.#spoken.text = ticks.map((own, axis) => SpokenText.listing(titles[axis] ?? NAMES[axis], own)).join(' ');
  }

  destroy(): void {
    this.#host.afterUpdate.delete(this.#update);
    this.#data.destroy();
    this.#drawing.destroy();
    this.#spoken.destroy();
  }
}
