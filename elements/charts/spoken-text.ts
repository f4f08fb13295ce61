// A chart's words for screen readers, in the scene's shadow tree.
import { HIDDEN } from '../../src/scene/store.js';
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';

export class SpokenText {
  static listing(title: string, items: readonly { text: string }[]): string {
    return `${title && `${title}: `}${items.map(({ text }) => text).join(', ')}.`;
  }

  /** It is read while its element shows. */
  text = '';
  readonly #host: SceneHost;
  readonly #paragraph = document.createElement('p');

  constructor(readonly element: D3Node) {
    this.#host = element.sceneHost!;
    Object.assign(this.#paragraph.style, { position: 'absolute', top: '0', margin: '0', clipPath: 'inset(50%)' });
    this.#host.probes.container.append(this.#paragraph);
    this.#host.afterUpdate.add(this.#update);
  }

  readonly #update = (): void => {
    const text = this.#host.store.flags[this.element.storeRow] & HIDDEN ? '' : this.text;
    if (text !== this.#paragraph.textContent) this.#paragraph.textContent = text;
  };

  destroy(): void {
    this.#host.afterUpdate.delete(this.#update);
    this.#paragraph.remove();
  }
}
