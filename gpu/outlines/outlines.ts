// Selection outlines and the hover box. An outline is the border of a mask, drawn over the picture.
import type { Highlight } from '../../src/picking/highlight.js';
import { type Changes, CONTENT, STYLE } from '../../src/scene/changes.js';
import { alphaOf } from '../../src/values/color.js';
import { BLEND_OVER, type Frame, ORDER } from '../frame.js';
import { type Pass, Subsystem } from '../painter.js';
import { program, type ProgramSpec } from '../program.js';
import { type Outline, OutlineMask } from './mask.js';
import { outlineWgsl } from './outlines.wgsl.js';
import { scissorsOf } from './scissors.js';

const OUTLINES: ProgramSpec = { label: 'selection outlines', wgsl: outlineWgsl, blend: BLEND_OVER, depthCompare: 'always' };

export class OutlinePass extends Subsystem implements Pass {
  readonly #outlined = new Set<number>();
  #stale = false;
  #highlight?: Highlight;
  readonly #mask = new OutlineMask(this.scene);

  sync({ rows, count, union }: Changes): void {
    if (!(union & (STYLE | CONTENT))) return;
    const { store } = this.scene;
    this.#stale = true;
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      if (alphaOf(store.style[row].outline ?? 0) && store.shown(row)) this.#outlined.add(row);
      else this.#outlined.delete(row);
    }
  }

  #outlines(): Outline[] {
    const { store } = this.scene;
    const { outlined = [], color = 0, index = null } = this.#highlight ?? {};
    // A shape's own outline shows while it is hovered, so that a click that selects it is seen at once.
    const highlighted = store.subtrees(outlined).filter((row) => !this.#outlined.has(row) && store.shown(row));
    return [
      ...highlighted.map((row) => ({ row, color, instance: index })),
      ...[...this.#outlined].map((row) => ({ row, color: store.style[row].outline!, instance: null })),
    ];
  }

  prepare(frame: Frame): void {
    const { highlight } = frame.request;
    if (this.#stale || highlight !== this.#highlight) {
      this.#highlight = highlight;
      this.#mask.set(frame, this.#outlines());
      this.#stale = false;
    }
    if (highlight?.box) frame.heavyDuty()?.drawHoverBox(frame, highlight.box, highlight.color);
    const scissors = scissorsOf(frame, this.#mask.update(frame));
    if (!scissors.length) return;
    const use = program(frame, { ...OUTLINES, bindings: { 'var mask: texture_2d<f32>': this.#mask.addSteps(frame) } });
    if (!use) return;
    frame.draw(ORDER.outlines, (pass) => {
      use(pass);
      for (const [left, top, right, bottom] of scissors) {
        pass.setScissorRect(left, top, right - left, bottom - top);
        pass.draw(3);
      }
      pass.setScissorRect(0, 0, frame.width, frame.height);
      frame.drawCalls += scissors.length;
    });
  }
}
