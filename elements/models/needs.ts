// What any model needs of the page and its GPU, whether it is a file of its own or a tile.
import { acquireGpu } from '../../gpu/device.js';
import { lineFeature } from '../../gpu/lines/lines.js';
import { layersFeature } from '../../gpu/material-layers/layers.js';
import { skinFeature } from '../../gpu/skins/skins.js';
import type { Model, ModelImage } from '../../src/models/types.js';
import type { Picture } from '../../src/scene/picture.js';
import { decodePicture } from '../core/bitmap-picture.js';

export const MODEL_FEATURES = [skinFeature, lineFeature, layersFeature];

/** Without WebGPU the scene says so itself, and the model can still be measured. */
export const gpuFeatures = (): Promise<string[]> =>
  acquireGpu().then(
    ({ device }) => [...device.features],
    () => [],
  );

/** Null for each image that cannot be read. */
export function picturesOf({ images }: Model, report: (problem: string) => void): Promise<(Picture | null)[]> {
  const pictureOf = async ({ name, data }: ModelImage): Promise<Picture | null> => {
    const leaveOut = () => report(`the texture "${name}" is left out: it is damaged, or is not an image that the browser reads`);
    return (data && (await decodePicture(data).catch(leaveOut))) ?? null;
  };
  return Promise.all(images.map(pictureOf));
}
