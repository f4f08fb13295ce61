// The three ways to extend a renderer. Whatever they make through `scene.resources` is freed with it.
import type { Changes } from '../src/scene/changes.js';
import type { Content } from '../src/scene/content.js';
import type { Frame } from './frame.js';
import { StagedBuffer } from './memory/staged-buffer.js';
import type { Silhouette } from './outlines/silhouette.js';
import type { GpuScene } from './scene.js';

/** A base for painters, passes and their helpers, whose fields can then be initialised from the scene. */
export class Subsystem {
  constructor(readonly scene: GpuScene) {}

  createBuffer(label: string, words?: number, usage?: GPUBufferUsageFlags): StagedBuffer {
    return new StagedBuffer(this.scene.resources, label, words, usage);
  }
}

/** Draws one kind of content. */
export interface Painter<Shown extends Content = Content> {
  /** A row shows content of this kind, and `bits` of it changed. A row that is new to the painter has them all. */
  set(row: number, content: Shown, bits: number): void;
  /** The row was hidden or freed, or shows another kind. */
  remove(row: number): void;
  /** Hears every change to every row, after `set` and `remove`. */
  sync?(changes: Changes): void;
  /** Writes its buffers, and adds its draws to the frame or its inputs for the passes. */
  prepare?(frame: Frame): void;
  /** Whether it draws all of a row among the opaque surfaces. @internal */
  isOpaque?(row: number): boolean;
  /** The shape that the selection outline of a row, or of one instance of it, goes round. */
  silhouette?(frame: Frame, row: number, instance: number | null): Silhouette | Silhouette[] | undefined;
}

/** Work that belongs to no one kind of content, such as shadows, outlines or an effect on the finished picture. */
export interface Pass {
  /** It is listed before the passes that draw surfaces and translucent things, however late its feature comes. */
  readonly first?: boolean;
  /** Hears every change to every row, after the painters. */
  sync?(changes: Changes): void;
  /** Leaves inputs on the frame that painters, or passes listed before it, need. */
  begin?(frame: Frame): void;
  /** Adds its steps to the frame, after the painters and the passes listed before it. */
  prepare?(frame: Frame): void;
}

/** What a renderer can draw. Tags bring their own, so that a bundle holds only those that it uses. */
export interface Feature {
  /** By the kind of content that each draws. */
  readonly painters?: Readonly<Record<string, new (scene: GpuScene) => Painter>>;
  readonly passes?: readonly (new (scene: GpuScene) => Pass)[];
  /** What other painters and passes call on. Each gives itself to the scene as it is made. */
  readonly services?: readonly (new (scene: GpuScene) => object)[];
}
