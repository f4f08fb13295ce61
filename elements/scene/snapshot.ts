import { eyeDomeReach, occlusionReach } from '../../gpu/effects/reach.js';
import type { FrameRequest } from '../../gpu/frame.js';
import type { Renderer } from '../../gpu/renderer.js';
import { type View, windowOf } from '../../src/camera/view.js';
import type { Size } from '../../src/math/types.js';
import { formatCount } from '../../src/values/kinds.js';
import { quote } from '../core/announce.js';
import type { FrameLoop } from './frame-loop.js';
import type { ViewElement } from './view-element.js';

export interface SnapshotOptions extends ImageEncodeOptions {
  /** In pixels. Default: the canvas's own size, or its shape if only one is given. */
  readonly width?: number;
  readonly height?: number;
}

const LARGEST_SNAPSHOT = 16_384;
/** Larger pictures are drawn in tiles, which bounds the memory that antialiasing takes. */
const TILE = 2048;

/** Data's terms hold for a picture of it too. It looks as the view's own attribution does by default. */
function credit(picture: OffscreenCanvas, text: string, ratio: number): void {
  const context = picture.getContext('2d')!;
  context.setTransform(ratio, 0, 0, ratio, picture.width, picture.height);
  context.font = '11px system-ui';
  const width = Math.min(context.measureText(text).width + 12, picture.width / ratio);
  context.fillStyle = '#fffc';
  context.fillRect(-width, -17, width, 17);
  context.fillStyle = '#222';
  context.fillText(text, 6 - width, -5, width - 12);
}

/** Draws the tiles of one picture. */
export interface Easel {
  /** `use` is given the tile, which lasts only for that call. */
  draw(request: Omit<FrameRequest, 'target'> & { target: Size }, use: (tile: OffscreenCanvas) => void): Promise<void>;
  destroy(): void;
}

function easelOf(renderer: Renderer, frameLoop: FrameLoop): Easel {
  const { device, format } = renderer.gpu;
  // It shares the canvas's label visibility, so that the same labels win their places.
  const viewport = frameLoop.createViewport();
  return {
    async draw(request, use) {
      const tile = new OffscreenCanvas(request.target.width, request.target.height);
      const context = tile.getContext('webgpu')!;
      context.configure({ device, format, alphaMode: 'premultiplied' });
      const target = { ...request.target, createView: () => context.getCurrentTexture().createView() };
      await renderer.render(viewport, { ...request, target });
      use(tile);
      context.unconfigure();
    },
    destroy: () => viewport.destroy(),
  };
}

export async function snapshot(element: ViewElement, options: SnapshotOptions): Promise<Blob> {
  if (typeof options !== 'object') throw new TypeError(`toBlob: ${quote(options)}: expected { type, width, height }`);
  await element.whenRendered();
  const { sceneView } = element;
  if (!sceneView) throw new Error('toBlob: the view has no scene or no camera');
  const { host, canvas } = sceneView;
  const shown = sceneView.view();
  const aspect = shown.width / shown.height;
  const width = Math.round(options.width ?? (options.height ? options.height * aspect : canvas.width));
  const height = Math.round(options.height ?? (options.width ? options.width / aspect : canvas.height));
  if (!(Math.min(width, height) >= 1 && Math.max(width, height) <= LARGEST_SNAPSHOT)) {
    throw new RangeError(`toBlob: ${width} by ${height}: expected from 1 to ${formatCount(LARGEST_SNAPSHOT)} pixels a side`);
  }
  // Pixel widths keep their share of the picture's height.
  const ratio = height / shown.height;
  const wholeView = (): View => ({ ...sceneView.view({ width: width / ratio, height: shown.height }), isExported: true });
  const streamFor = (view: View): (() => void)[] => [...host.streams].map((stream) => stream.include(view, ratio));
  const releases = streamFor(wholeView());
  try {
    if (releases.length) await element.whenRendered();
    // Its depth is fitted to the tiles that have come.
    const whole = wholeView();
    releases.push(...streamFor(whole));
    return await draw(element, options, whole, { width, height, shown });
  } finally {
    for (const release of releases) release();
  }
}

/** `shown` is the canvas's own view. */
async function draw(
  element: ViewElement,
  options: SnapshotOptions,
  whole: View,
  { width, height, shown }: Size & { shown: View },
): Promise<Blob> {
  const { host, frameLoop, canvas } = element.sceneView!;
  const ratio = height / shown.height;
  const captionWidths = [shown.width, whole.width] as const;
  const rendererNow = () => frameLoop.renderer ?? host.rendering?.fallback;
  const renderer = rendererNow();
  if (!renderer) throw new Error('toBlob: the scene is not in a document');
  const easel = 'gpu' in renderer ? easelOf(renderer, frameLoop) : renderer.easelOf(element.sceneView!);
  // Where the pointer or the keyboard happens to be is no part of a picture.
  const request = { ...frameLoop.request(performance.now()), wholeView: whole, highlight: undefined };
  const picture = new OffscreenCanvas(width, height);
  // Tiles overlap by as much as a pixel looks round it, so that they leave no seams.
  const margin = Math.max(occlusionReach(request.ambientOcclusion, height), eyeDomeReach(ratio));
  try {
    for (let y = 0; y < height; y += TILE) {
      for (let x = 0; x < width; x += TILE) {
        const [left, top] = [Math.max(x - margin, 0), Math.max(y - margin, 0)];
        const target = { width: Math.min(x + TILE + margin, width) - left, height: Math.min(y + TILE + margin, height) - top };
        const size = { width: target.width / ratio, height: target.height / ratio };
        const corner = [left / ratio, top / ratio] as const;
        const window = windowOf(whole, { x: corner[0], y: corner[1], ...size });
        const view = { ...whole, ...size, window, corner, captionWidths };
        await easel.draw({ ...request, view, target }, (tile) =>
          picture.getContext('2d')!.drawImage(tile, x - left, y - top, TILE, TILE, x, y, TILE, TILE),
        );
      }
    }
  } catch (error) {
    if (rendererNow() === renderer) throw error;
    // The device was lost while a pipeline compiled.
    return snapshot(element, options);
  } finally {
    easel.destroy();
  }
  if (host.attribution) credit(picture, host.attribution, ratio);
  // The next frame gives back the memory of text that was drawn larger than on the canvas.
  if (width * height > canvas.width * canvas.height) frameLoop.requestFrame();
  const blob = await picture.convertToBlob(options);
  // A lost device draws nothing, without an error. It says that it is lost before it answers this.
  if ('gpu' in renderer) await Promise.allSettled([renderer.gpu.device.queue.onSubmittedWorkDone()]);
  if (rendererNow() !== renderer && host.scene.isConnected) return snapshot(element, options);
  // A canvas falls back to PNG without a word.
  if (options.type && blob.type !== options.type.toLowerCase())
    throw new TypeError(`toBlob: this browser cannot write "${options.type}"`);
  return blob;
}
