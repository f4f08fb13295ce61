// Sends the pictures that are new or were redrawn. A scene with no pictures never loads it.
import { makeMipmaps } from './copy.js';
import { Sheets } from './sheets.js';

Sheets.upload = (sheets, resources) => {
  let encoder: GPUCommandEncoder | undefined;
  sheets.forEach((placed, picture) => {
    const { source, width, height, version } = picture;
    if (placed.version === version) return;
    placed.version = version;
    const texture = placed.sheet.fit().texture!;
    const destination = { texture, origin: [0, 0, placed.layer], premultipliedAlpha: picture.straight !== picture };
    resources.device.queue.copyExternalImageToTexture({ source }, destination, [width, height]);
    resources.uploaded += width * height * 4;
    makeMipmaps(resources.gpu, (encoder ??= resources.device.createCommandEncoder()), texture, placed.layer);
  });
  if (encoder) resources.device.queue.submit([encoder.finish()]);
};
