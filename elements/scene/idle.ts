import type { SceneHost } from '../core/host.js';
import type { FrameLoop } from './frame-loop.js';

/** How long a scene must be unchanged to count as idle. */
const IDLE_MS = 50;

/** Builds the picker's hierarchies ahead of need, once the scene has stopped changing. */
export function prepareWhenIdle(host: SceneHost, frameLoop: FrameLoop): void {
  let version = -1;
  let timer = 0;
  const afterPause = (action: () => unknown): void => {
    clearTimeout(timer);
    timer = window.setTimeout(action, IDLE_MS);
  };
  host.whileConnected((signal) => signal.addEventListener('abort', () => clearTimeout(timer)));
  host.afterFrame.add(() => {
    if (version === host.store.version) return;
    const drawn = (version = host.store.version);
    // A slow frame, or one that waits for its shaders, is not idleness, and without a GPU it needs the processor.
    const afterGpu = async (): Promise<void> => {
      const gpu = frameLoop.renderer?.gpu;
      await gpu?.device.queue.onSubmittedWorkDone().catch(() => undefined);
      if (drawn !== host.store.version || !host.scene.isConnected) return;
      afterPause(gpu?.pipelines.compiling ? afterGpu : () => host.picker.prepare());
    };
    afterPause(afterGpu);
  });
}
