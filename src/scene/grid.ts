import type { Content } from './content.js';

/** Endless lines in its row's XZ plane. It takes no room, so it is neither picked nor fitted. */
export interface Grid extends Content {
  /** Null for powers of ten that follow the zoom. */
  readonly step: number | null;
}

/** A translucent grey, which shows on light and dark alike. */
const GREY = 0x99808080;

/** Its row gives its colour. */
export const createGrid = (step: number | null = null): Grid => ({
  kind: 'grid',
  bounds: null,
  defaultColor: GREY,
  ownColorOnly: true,
  step,
});
