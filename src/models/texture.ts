import type { ModelTexture } from './types.js';

/** A texture's sampler and transform where the file gives none. */
export const PLAIN_TEXTURE: Omit<ModelTexture, 'image'> = {
  uvSet: 0,
  wrap: ['repeat', 'repeat'],
  nearest: false,
  offset: [0, 0],
  rotation: 0,
  scale: [1, 1],
};

/** For an image whose edges must not blend with the opposite ones. */
export const CLAMPED_TEXTURE: typeof PLAIN_TEXTURE = { ...PLAIN_TEXTURE, wrap: ['clamp-to-edge', 'clamp-to-edge'] };
