import { markupSteps, nextFrame } from './common.js';

/** Our own markup as elements that hear their attributes and draw nothing: what the DOM alone costs. */
export const emptyItems = (markupOf) => ({ stage, items }) => {
  const sample = markupOf(items[0]);
  const names = (pattern) => [...new Set(sample.match(pattern))];
  for (const tag of names(/d3-[a-z]+/g)) {
    customElements.define(tag, class extends HTMLElement {
      static observedAttributes = ['rotation', ...names(/[a-z-]+(?==")/g)];
      connectedCallback() { this.holder = this.parentNode; }
      attributeChangedCallback(name, old, value) { this.heard = value; }
    });
  }
  // With no slot, the children get no layout boxes, as in a scene.
  stage.attachShadow({ mode: 'open' });
  return { ...markupSteps(stage, items.map(markupOf).join('')), draw: nextFrame };
};
