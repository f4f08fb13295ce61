export function pixelOf(camera, point) {
  const { x, y } = camera.project(point);
  return [x, y];
}

/** Waits until the scene has stopped drawing. */
export async function settled(scene) {
  for (let frames; frames !== scene.stats.frames; await scene.whenRendered()) frames = scene.stats.frames;
}
