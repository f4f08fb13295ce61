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

/** None of its methods is called while its element is hidden. Pointers go first to the tool that was added last, and keys to the first. */
export interface Tool {
  readonly element: D3Node;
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
