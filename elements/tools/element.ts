import { D3Node } from '../core/node.js';
import { toolCode } from './code.js';
import type { Tool } from './tool.js';

export type Tools = NonNullable<typeof toolCode.module>;

/** A node whose work is done by a `Tool`, from when the tools' code has loaded until it leaves its scene. */
export class D3Tool extends D3Node {
  #tool?: Tool;

  /** @internal */
  createTool?(tools: Tools): Tool;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    const tools = toolCode.use(this);
    if (tools) (this.#tool ??= this.createTool!(tools)).update();
  }

  /** @internal */
  override leave(): void {
    this.#tool?.destroy();
    this.#tool = undefined;
    super.leave();
  }
}
