// The ground that the decal scenes share: 100 units across, and about 6 from its valleys to its peaks.
import { circling } from './common.js';
import { d3Stage } from './d3.js';

export const SIDE = 100;
export const overTerrain = circling(70, 90);

export const heightAt = (x, z) => 2 * Math.sin(x / 7) * Math.cos(z / 9) + Math.sin((x + z) / 4);

/** Rows of `columns` heights, from -z. */
export const heightsOf = (columns) =>
  Float32Array.from({ length: columns * columns }, (_, at) =>
    heightAt(((at % columns) / (columns - 1) - 0.5) * SIDE, (Math.floor(at / columns) / (columns - 1) - 0.5) * SIDE),
  );

/** A stage that already shows the terrain. */
export async function d3Terrain(race, columns) {
  const stage = await d3Stage(race);
  const terrain = Object.assign(document.createElement('d3-terrain'), {
    heights: heightsOf(columns),
    size: [SIDE, 1, SIDE],
    color: 'tan',
  });
  stage.scene.append(terrain);
  await stage.draw();
  return { ...stage, figures: () => ({ draws: stage.scene.stats.drawCalls }) };
}
