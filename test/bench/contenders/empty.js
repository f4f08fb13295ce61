import { markupSteps, nextFrame } from './common.js';

/** Defines the tags in some markup as elements that hear their attributes and draw nothing: what the DOM alone costs. */
export function defineEmpty(stage, sample) {
  const names = (pattern) => [...new Set(sample.match(pattern))];
  for (const tag of names(/d3-[a-z-]+/g)) {
    customElements.define(
      tag,
      class extends HTMLElement {
        static observedAttributes = ['rotation', ...names(/[a-z-]+(?==")/g)];
        connectedCallback() {
          this.holder = this.parentNode;
        }
        disconnectedCallback() {
          this.holder = null;
        }
        attributeChangedCallback(name, old, value) {
          this.heard = value;
        }
      },
    );
  }
  // With no slot, the children get no layout boxes, as in a scene.
  stage.attachShadow({ mode: 'open' });
}

export const emptyItems =
  (markupOf) =>
  ({ stage, items }) => {
    defineEmpty(stage, markupOf(items[0]));
    return { ...markupSteps(stage, items.map(markupOf).join('')), draw: nextFrame };
  };
