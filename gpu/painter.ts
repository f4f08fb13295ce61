// A way of drawing. Its element registers it, so that unused kinds stay out of a bundle.
import type { Changes } from '../src/scene/changes.js';
import type { Content } from '../src/scene/content.js';
import type { Frame } from './frame.js';
import type { Flat } from './outlines/stencil.js';
import type { Renderer } from './renderer.js';

/** Whatever it makes through `renderer.resources` is freed with the renderer. */
export interface Painter<Shown extends Content = Content> {
  /** A row shows content of this kind, and `bits` of it changed. A row that is new to the painter has them all. */
  set?(row: number, content: Shown, bits: number): void;
  /** The row was hidden or freed, or shows another kind. */
  remove?(row: number): void;
  /** Every change to every row, after `set` and `remove`, for painters that add to other kinds. */
  sync?(changes: Changes): void;
  /** Writes its buffers and adds its steps. */
  prepare?(frame: Frame): void;
  /** The same, once every painter has prepared. */
  finish?(frame: Frame): void;
  /** What to draw for the outline of a row that is no surface, or of one instance of it. Asked once every painter has prepared. */
  flat?(row: number, index: number | null): Flat | undefined;
  /** Draws a row, or one instance of it, for its outline. `use` sets the pipeline for a source as `opaqueWgsl` takes, with its group 2. */
  silhouette?(
    pass: GPURenderPassEncoder,
    row: number,
    index: number | null,
    use: (source: string, layout: GPUBindGroupLayout) => void,
  ): void;
}

export type PainterClass<P extends Painter = Painter> = new (renderer: Renderer) => P;

export const paintersByKind = new Map<string, PainterClass>();
export const standingPainters = new Set<PainterClass>();

/** Each renderer makes one when it first meets content of that kind. */
export const paintKind = (kind: string, painter: PainterClass): void => void paintersByKind.set(kind, painter);

/** Each renderer makes one before its next frame, whatever it shows. */
export const paintAlways = (painter: PainterClass): void => void standingPainters.add(painter);

const loaders = new Map<string, () => Promise<unknown>>();
const loading = new Map<string, Promise<unknown>>();

/**
 * Keeps a painter out of the main bundle. `load` imports the module that registers it, the first time that any store holds
 * content of the kind `name`, or a style with a field of that name. That scene's frames wait for it.
 */
export const loadWhenUsed = (name: string, load: () => Promise<unknown>): void => void loaders.set(name, load);

/** Starts the loads that these names call for, and returns those that have not ended. */
export function loadPainters(used: Iterable<string>): Promise<unknown>[] {
  const loads: Promise<unknown>[] = [];
  for (const name of used) {
    const start = loaders.get(name);
    if (loaders.delete(name))
      loading.set(
        name,
        start!().finally(() => loading.delete(name)),
      );
    if (loading.has(name)) loads.push(loading.get(name)!);
  }
  return loads;
}
