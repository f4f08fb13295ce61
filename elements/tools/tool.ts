// What a gizmo, a measure, a dimension and a view cube have in common.
import type { View } from '../../src/camera/view.js';
import type { Vec2 } from '../../src/math/types.js';
import type { Sketch } from '../../src/tools/sketch.js';
import type { D3Node } from '../core/node.js';
import type { Input } from '../events/input.js';

/** A pointer in one view of the scene. */
export interface ToolPointer {
  readonly event: PointerEvent;
  readonly input: Input;
  /** What that view sees now. */
  readonly view: View;
  readonly pixel: Vec2;
}

/** A press that a tool has taken. It ends in one call of `end` or of `cancel`. */
export interface Drag {
  /** While it lasts. Default: the cursor at the press. */
  readonly cursor?: string;
  move(pointer: ToolPointer): void;
  /** `dragged` is false for a click. */
  end(pointer: ToolPointer, dragged: boolean): void;
  /** By Escape, by the browser, or because the tool was hidden or removed. */
  cancel(): void;
}

/**
 * It is not drawn and takes no input while its element is hidden. Pointers go first to the tools that take presses,
 * and among those to the one that was added last. Keys go in the opposite order.
 */
export interface Tool {
  readonly element: D3Node;
  /** Called at each commit of its element. */
  update(): void;
  destroy(): void;
  /** Called before each picture of each view, with the store up to date. */
  draw(sketch: Sketch): void;
  /** A pointer moves with no button down. A CSS cursor takes it from the shapes. Null: it has gone, or another tool has it. */
  hover?(pointer: ToolPointer | null): string | undefined;
  /** The main button, or a first finger, goes down. A drag takes it from the shapes and the camera. */
  press?(pointer: ToolPointer): Drag | undefined;
  /** A press that no tool took has ended where it began. True takes the click from the shapes. */
  click?(pointer: ToolPointer): boolean;
  /** A key goes down while a view has the focus. True takes it from the shapes and the camera. */
  key?(event: KeyboardEvent, input: Input): boolean;
}
