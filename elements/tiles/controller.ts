// Joins one <d3-tiles> to a stream, and that to the scene's views.
import type { View } from '../../src/camera/view.js';
import type { Site } from '../../src/geo/site.js';
import { messageOf } from '../../src/message.js';
import type { RowHit } from '../../src/picking/cast.js';
import { HIDDEN } from '../../src/scene/store.js';
import { templateOf } from '../../src/tiles/map.js';
import { nameOf, Requests } from '../../src/tiles/requests.js';
import { TileStream } from '../../src/tiles/stream.js';
import { announce, quote, reportError } from '../core/announce.js';
import type { SceneHost, Stream } from '../core/host.js';
import type { D3Geo } from '../d3-geo.js';
import type { D3Tiles } from '../d3-tiles.js';
import { Extent } from './extent.js';
import type { Layer } from './layer.js';
import { MapLayer } from './map-layer.js';
import { ModelLayer } from './model-layer.js';

/** The GPU's pages and texture arrays grow in steps, so tiles may fill only this share of a budget. */
const FILL = 0.5;

/** What is being shown, and from what. A change to any of those starts afresh. */
interface Session {
  readonly src: string | null;
  readonly site?: Site;
  readonly maxZoom: number;
  /** Missing if the source is unusable. */
  running?: { readonly extent: Extent; readonly layer: Layer; readonly stream: TileStream };
  /** Its first view has been complete. */
  hasLoaded?: boolean;
}

export class TileController implements Stream {
  attribution = '';
  readonly #host: SceneHost;
  /** By id: each of the scene's views, as it was last drawn. */
  readonly #views = new Map<number | undefined, View>();
  /** The views of snapshots, with their ratios. */
  readonly #included = new Map<View, number>();
  #session?: Session;
  #hook: unknown;

  constructor(readonly element: D3Tiles) {
    this.#host = element.sceneHost!;
    this.#host.streams.add(this);
    this.#host.store.layouts.add(this.#layOut);
  }

  get busy(): boolean {
    return !!this.#session?.running?.stream.busy;
  }

  get #site(): Site | undefined {
    const { store, elements } = this.#host;
    let row = this.element.storeRow;
    while (row > 0 && elements[row]?.localName !== 'd3-geo') row = store.parent[row];
    return (elements[row] as D3Geo | undefined)?.site;
  }

  /** Follows the element's attributes, and the place that it is in. */
  sync(): void {
    const { src, maxZoom, transformRequest } = this.element.parsed;
    const site = this.#site;
    const old = this.#session;
    if (this.#hook !== transformRequest) old?.running?.stream.retryRefused();
    this.#hook = transformRequest;
    if (old?.src === src && old.site === site && old.maxZoom === maxZoom) return;
    this.#stop();
    this.#session = { src, site, maxZoom };
    if (src) this.#start(this.#session, src);
  }

  #start(session: Session, src: string): void {
    const { element } = this;
    const { site, maxZoom } = session;
    const report = (problem: unknown): void => reportError(element, `src=${quote(nameOf(src))}: ${messageOf(problem)}`);
    const requests = new Requests(() => element.parsed.transformRequest);
    const extent = new Extent(this.#host, element.storeRow, () => {
      this.#views.clear();
      this.#host.requestFrame();
    });
    let layer: Layer;
    try {
      const [template, base] = [templateOf(src), element.baseURI];
      if (!URL.canParse((template ?? src).replace(/\{.*?\}/g, 'a'), base)) throw new Error('it is not a URL');
      if (template && !site) throw new Error('a map must be in a <d3-geo>, whose origin says where');
      if (template) extent.set();
      layer = template
        ? new MapLayer(element, { template, base, site: site!, maxZoom, requests })
        : new ModelLayer(element, new URL(src, base).href, extent, {
            requests,
            site,
            report: (...given) => stream.report(...given),
          });
    } catch (error) {
      extent.destroy();
      return report(error);
    }
    const stream: TileStream = new TileStream(layer.root, {
      isPyramid: layer.isPyramid,
      prepare: (payload, signal) => layer.prepare(payload, signal),
      onChange: this.#refresh,
      report,
    });
    session.running = { extent, layer, stream };
    this.#views.clear();
    this.#update();
  }

  #stop(): void {
    const { stream, layer, extent } = this.#session?.running ?? {};
    for (const part of [stream, layer, extent]) part?.destroy();
    this.#host.setLoading(this, false);
    this.#session = undefined;
  }

  /** Runs just before each picture, which then shows what it changes. */
  readonly #layOut = (view: View): void => {
    if (this.#included.has(view)) return;
    this.sync();
    this.#views.set(view.id, view);
    // An orthographic view's depth was fitted to what was shown before.
    if (this.#update() && (view.orthographic || this.#host.views.size > 1)) this.#host.requestFrame();
  };

  /** For a change between pictures. */
  readonly #refresh = (): void => {
    // This may find that the element has left its scene.
    this.#host.flush();
    // Whoever waits for the tiles hears at the next frame.
    if (this.#update() || !this.busy) this.#host.requestFrame();
  };

  /** Returns whether the picture has changed. */
  #update(): boolean {
    const { element } = this;
    const host = this.#host;
    const session = this.#session;
    const isShown = !!session?.running && !(host.store.flags[element.storeRow] & HIDDEN);
    this.#credit(isShown ? (element.parsed.attribution?.trim() ?? '') : '');
    if (!session?.running) return false;
    const { layer, stream } = session.running;
    const drawn = [...host.views].flatMap(({ id }) => this.#views.get(id) ?? []).map((view) => [view, 1] as const);
    const views = isShown ? [...drawn, ...this.#included].flatMap(([view, ratio]) => layer.tileViewOf(view, ratio) ?? []) : [];
    let changed = false;
    layer.follow();
    stream.update(views, element.parsed.budget * 1e6 * FILL, (root) => (changed = layer.show(root)));
    if (!session.hasLoaded && views.length && !stream.busy && stream.hasLoaded) {
      session.hasLoaded = true;
      announce(element, 'd3-load');
    }
    host.setLoading(this, stream.busy && !session.hasLoaded);
    return changed;
  }

  #credit(attribution: string): void {
    if (this.attribution === attribution) return;
    this.attribution = attribution;
    for (const { element } of this.#host.views) element.requestUpdate();
  }

  include(view: View, ratio: number): () => void {
    this.#included.set(view, ratio);
    this.#refresh();
    return () => this.#included.delete(view) && this.#refresh();
  }

  propertiesAt(hit: RowHit): Record<string, unknown> | undefined {
    return this.#session?.running?.layer.propertiesAt?.(hit);
  }

  destroy(): void {
    this.#stop();
    this.#credit('');
    this.#host.streams.delete(this);
    this.#host.store.layouts.delete(this.#layOut);
    this.#host.requestFrame();
  }
}
