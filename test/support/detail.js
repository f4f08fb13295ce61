/** Resolves once a scene has drawn with all the levels of detail that it is going to have. */
export async function whenDetailed(scene) {
  await scene.whenRendered();
  const { frameLoop } = scene;
  await (await frameLoop.detailLoaded)?.whenDetailed(frameLoop.renderer.scene);
  frameLoop.requestFrame();
  await scene.whenRendered();
}
