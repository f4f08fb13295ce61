// Scenes whose cost is their data: a whole frame beside both three.js renderers, and beside our own with `detail="0"`.
import { d3Stage } from './d3.js';
import { bothRenderers } from './three.js';

/**
 * `data` gives the content, with the camera's `eye(frame)` and perhaps its `target(frame)`. It must run in Node too.
 * `d3` and `three` are given a stage and that data, and return `mount` and any other steps. `core` fills a store for `bench:gpu`.
 * `goal` is the ratio wanted for a whole frame.
 */
export function heavyScene({ d3, three, goal, goals, ...scene }) {
  const ours = (detail) => async (race) => {
    const stage = await d3Stage(race);
    if (detail) stage.scene.setAttribute('detail', detail);
    const figures = ({ drawCalls, triangles, gpuBytes } = stage.scene.stats) => ({
      draws: drawCalls,
      triangles,
      'GPU MB': gpuBytes / 1e6,
    });
    const steps = { ...stage, figures, ...(await d3(stage, race)), pick: undefined };
    return detail ? { ...steps, settle: undefined } : { ...steps, showAll: () => stage.scene.setAttribute('detail', '0') };
  };
  const peers = bothRenderers(async (...given) => ({ ...(await three(...given)), pick: undefined }));
  return {
    ...scene,
    contenders: { d3: ours(), 'd3-full': ours('0'), ...peers },
    steps: { mount: { once: true, wall: true, longestTask: true }, ...scene.steps },
    goals: { 'orbit wall': goal, ...goals },
  };
}
