// Draws a store through three.js and WebGL 2, where there is no WebGPU. It holds nothing that it cannot rebuild from the store.
import { isMirrored, type View, worldPerPixel } from '../../src/camera/view.js';
import type { Colormap } from '../../src/data/colormap.js';
import { put } from '../../src/math/arrays.js';
import { distance, scale } from '../../src/math/vectors.js';
import type { Highlight } from '../../src/picking/highlight.js';
import { type Changes, EVERYTHING, LOOK, STYLE, TRANSFORM } from '../../src/scene/changes.js';
import type { Store } from '../../src/scene/store.js';
import { premultiplied } from '../../src/values/color.js';
import { ORDER } from '../frame.js';
import { Caps } from './caps.js';
import type { Gl } from './context.js';
import { Decals } from './decals.js';
import { DRAPE_ORDER, Drapes } from './drapes.js';
import { Labels } from './labels.js';
import { Lights } from './lights.js';
import { Lines } from './lines.js';
import { Materials } from './materials.js';
import { Points } from './points.js';
import { type Drawn, type GlFrame, type GlPainter, type GlRequest, MASK, setUniforms, Stage } from './stage.js';
import { Surfaces } from './surfaces.js';
import { Grids, Sky } from './surroundings.js';
import { createPresenter, HoverBox, Targets } from './targets.js';
import { Textures } from './textures.js';
import * as three from './three.js';

/** The stage's origin moves to the eye once that is so many times its range away. */
const STRAY = 100;
/** Stands for a far plane at infinity, as a multiple of the near one. */
const ENDLESS = 1e9;

const stateOf = ({ version, palette }: Colormap): number => version + palette.length;

/** The sky is drawn last, under the picture. */
const clearColorOf = ({ skybox, environment, background = 0 }: GlRequest): number[] =>
  premultiplied(skybox && environment ? 0 : background);

/** three.js knows no mirrored camera, so that picture is drawn from the other hand, and turned over. */
function unmirrored(view: View): View {
  const { right, window } = view;
  return isMirrored(view)
    ? { ...view, right: scale(right, -1), window: { ...window, left: -window.right, right: -window.left } }
    : view;
}

export class GlRenderer {
  readonly stage: Stage;
  readonly #changes: Changes;
  readonly #painters: Record<string, GlPainter | undefined>;
  readonly #painterOfRow: (GlPainter | undefined)[] = [];
  readonly #parts: { prepare?(frame: GlFrame): void; sync?(changes: Changes): void; forget?(id: number): void }[];
  /** Each colormap in use, as it was when its rows were last painted. */
  readonly #colormaps = new Map<Colormap, number>();
  /** By the id of a view. */
  readonly #targets = new Map<number, Targets>();
  readonly #camera = Object.assign(new three.Camera(), { matrixWorldAutoUpdate: false });
  /** Each draws nothing, and has the depth copied for the projectors of its kind. */
  readonly #depthCopies: Record<'drape' | 'decal', Drawn>;
  readonly #presenter: Drawn;
  #highlight?: Highlight;
  #isDestroyed = false;

  /** `onError` hears why a row is not drawn. */
  constructor(
    readonly gl: Gl,
    readonly store: Store,
    readonly onError: (row: number, error: unknown) => void,
  ) {
    const stage = (this.stage = new Stage(store, gl.three));
    const textures = new Textures(stage);
    const materials = new Materials(stage, textures);
    const [surfaces, labels] = [new Surfaces(stage, materials), new Labels(stage)];
    this.#changes = store.watch();
    this.#painters = {
      ...{ surface: surfaces, 'repeated surface': surfaces, text: labels, billboard: labels, 'repeated billboard': labels },
      ...{ line: new Lines(stage, textures), points: new Points(stage), light: new Lights(stage), grid: new Grids(stage) },
      ...{ decal: new Decals(stage), drape: new Drapes(stage, textures) },
    };
    const passes = [new Caps(stage, surfaces, onError), new Sky(stage), new HoverBox(stage), materials, textures];
    this.#parts = [...new Set(Object.values(this.#painters) as GlPainter[]), ...passes];
    this.#presenter = createPresenter(stage);
    const marker = (order: number): Drawn => stage.add(new three.Mesh(stage.vertices(0), this.#presenter.material), order - 0.5);
    this.#depthCopies = { drape: marker(DRAPE_ORDER), decal: marker(ORDER.decals) };
  }

  /** Brings three.js's objects up to date with the store, which also frees what removed rows held. */
  sync(): void {
    const { store } = this;
    const changes = this.#changes;
    store.update();
    for (const [colormap, state] of this.#colormaps) {
      if (state === stateOf(colormap) || !this.#colormaps.delete(colormap)) continue;
      for (const [row, mapped] of store.mapping.rows) if (mapped.colormap === colormap) changes.add(row, LOOK);
    }
    for (let index = 0; index < changes.count; index++) this.#syncRow(changes.rows[index], changes.bits[changes.rows[index]]);
    for (const part of this.#parts) part.sync?.(changes);
    changes.clear();
  }

  #syncRow(row: number, bits: number): void {
    const { store } = this;
    const content = store.shown(row);
    const painter = content && this.#painters[content.kind];
    if (painter !== this.#painterOfRow[row]) {
      this.#painterOfRow[row]?.remove(row);
      put(this.#painterOfRow, row, painter);
      bits = EVERYTHING;
    }
    const colormap = store.mapping.active && store.mapping.rows.get(row)?.colormap;
    if (colormap) this.#colormaps.set(colormap, stateOf(colormap));
    try {
      painter?.set(row, content!, bits);
    } catch (error) {
      this.onError(row, error);
    }
  }

  #follow({ view, range, highlight }: GlRequest): void {
    const { stage, store } = this;
    if (distance(view.eye, stage.origin) > STRAY * (view.orthographic ? view.window.top - view.window.bottom + range : range)) {
      stage.origin = view.eye;
      for (let row = 0; row < store.size; row++) this.#changes.add(row, TRANSFORM);
    }
    if (highlight === this.#highlight) return;
    this.#highlight = highlight;
    const rows = store.subtrees(highlight?.outlined ?? []);
    for (const row of [...stage.highlighted.keys(), ...rows]) this.#changes.add(row, STYLE);
    stage.highlighted = new Map(rows.map((row) => [row, highlight!.color]));
    stage.highlightedCopy = highlight?.index ?? null;
  }

  #look(frame: GlFrame): void {
    const { seen: view, near, target, ratio, fog, exposure = 1, toneMapping } = frame;
    const camera = this.#camera;
    const { right, up, forward, eye, orthographic, window } = view;
    const far = Math.min(view.far, orthographic ? Infinity : near * ENDLESS);
    const sides = [window.left, window.right, window.top, window.bottom].map((side) => side * (orthographic ? 1 : near));
    camera.projectionMatrix[orthographic ? 'makeOrthographic' : 'makePerspective'](
      sides[0],
      sides[1],
      sides[2],
      sides[3],
      near,
      far,
    );
    camera.projectionMatrixInverse.copy(camera.projectionMatrix).invert();
    this.stage.place(camera, Float64Array.of(...right, ...up, ...scale(forward, -1), ...eye));
    camera.matrixWorldInverse.copy(camera.matrixWorld).invert();
    Object.assign(camera, { isOrthographicCamera: orthographic });
    this.stage.setShared({
      ...{
        cssSize: [view.width, view.height],
        targetSize: [target.width, target.height],
        ratio,
        pixelSize: worldPerPixel(view, 1),
      },
      ...{ nearest: view.near, unproject: camera.projectionMatrixInverse, exposure, isNeutral: toneMapping !== 'none' },
      ...{
        fogRange: fog ? [fog[0], Math.max(fog[1] - fog[0], 1e-30)] : [1e37, 1],
        background: clearColorOf(frame),
        isMask: false,
      },
    });
  }

  #targetsFor({ view: { id = 0 }, target: { width, height }, samples = 4 }: GlRequest): Targets {
    const old = this.#targets.get(id);
    if (old?.width === width && old.height === height && old.samples === samples) return old;
    old?.destroy();
    return this.#targets.set(id, new Targets(this.stage, width, height, samples)).get(id)!;
  }

  #render(target: three.WebGLRenderTarget, layer: number, clear: readonly number[]): void {
    const { three: renderer } = this.gl;
    this.#camera.layers.set(layer);
    this.stage.setShared({ isMask: layer === MASK });
    renderer.setRenderTarget(target);
    renderer.setClearColor(0, 0);
    renderer.state.buffers.color.setClear(clear[0], clear[1], clear[2], clear[3], false);
    renderer.state.buffers.depth.setMask(true);
    renderer.clear();
    renderer.render(this.stage.scene, this.#camera);
  }

  /** Leaves the picture on the context's canvas. */
  draw(request: GlRequest): GlFrame & { readonly drawCalls: number } {
    const { stage, store } = this;
    const { three: renderer, canvas } = this.gl;
    if (this.#isDestroyed) throw new Error('the renderer has been destroyed');
    const { view, target, range } = request;
    const seen = unmirrored(view);
    const frame = { ...request, seen, time: request.time ?? 0, ratio: target.height / view.height, work: [], animating: false };
    store.layOut(request.wholeView ?? view);
    this.#follow(request);
    this.#look(frame);
    this.sync();
    for (const part of this.#parts) part.prepare?.(frame);
    stage.cut(view, range);

    const targets = this.#targetsFor(request);
    const shown = stage.scene.children.filter(({ visible }) => visible);
    for (const marker of Object.values(this.#depthCopies)) {
      marker.visible = shown.some(({ renderOrder }) => Math.floor(renderOrder) === marker.renderOrder + 0.5);
      marker.onBeforeRender = () => targets.copyDepths();
    }
    const hasOutlines = shown.some((object) => object.layers.isEnabled(MASK) && !('isLight' in object));
    if (canvas.width !== target.width || canvas.height !== target.height) renderer.setSize(target.width, target.height, false);
    renderer.setTransparentSort(
      (a, b) =>
        a.renderOrder - b.renderOrder || b.z - a.z || store.order.compare(a.object.userData.row, b.object.userData.row) || 0,
    );
    renderer.info.reset();
    this.#render(targets.picture, 0, clearColorOf(request));
    if (hasOutlines) this.#render(targets.mask, MASK, [0, 0, 0, 0]);
    const mask = hasOutlines ? targets.mask.texture : null;
    setUniforms(this.#presenter.material, { picture: targets.picture.texture, mask, hasOutlines, isMirrored: seen !== view });
    this.#camera.layers.set(0);
    renderer.setRenderTarget(null);
    renderer.render(this.#presenter, this.#camera);
    renderer.setTransparentSort(null);
    setUniforms(this.#presenter.material, { picture: null, mask: null });
    stage.sweep();
    return Object.assign(frame, { drawCalls: renderer.info.render.calls });
  }

  /** Frees what it holds for one view. */
  forget(id: number): void {
    this.#targets.get(id)?.destroy();
    this.#targets.delete(id);
    for (const part of this.#parts) part.forget?.(id);
    this.stage.sweep();
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.store.unwatch(this.#changes);
    this.stage.destroy();
  }
}
