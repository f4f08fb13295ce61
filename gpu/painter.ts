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

/** What a renderer can draw. Tags bring their own, so that a bundle holds only those that it uses. */
export interface Feature {
  /** By the kind of content that each draws. One is made when the store first shows that kind. */
  readonly painters?: Readonly<Record<string, PainterClass>>;
  /** Each is made before the next frame, whatever the store shows. */
  readonly passes?: readonly PainterClass[];
}
