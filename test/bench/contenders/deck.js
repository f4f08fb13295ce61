import { FOV, loadScript } from './common.js';

export const DECK_PACKAGES = ['deck.gl@10.0.0'];

/** An empty view, from `viewOf(deck)`, with `show(...layers)` and `draw`. */
export async function deckStage({ stage }, viewOf) {
  await loadScript('/peers/deck.gl/dist.min.js');
  const { deck } = globalThis;
  stage.style.background = 'black';
  const instance = await new Promise((resolve) => {
    const made = new deck.Deck({ parent: stage, ...viewOf(deck), onLoad: () => resolve(made) });
  });
  // Its loop draws only after a change; each step must cost exactly one frame.
  const draw = () =>
    new Promise((resolve) => {
      instance.setProps({ onAfterRender: resolve });
      instance.layerManager.setNeedsRedraw('step');
    });
  await draw();
  return { deck, draw, show: (...layers) => instance.setProps({ layers }) };
}

/** As our camera sees the origin from this distance along Z. */
export const orbitView = (distance) => (deck) => ({
  views: new deck.OrbitView({ orbitAxis: 'Y', fovy: FOV }),
  initialViewState: { target: [0, 0, 0], zoom: Math.log2(240 / (distance * Math.tan((FOV * Math.PI) / 360))) },
});
