// A heat map's field, which follows its decal's header: a few numbers, the controls of its lattice, and its contours.
import type { Decal } from '../../src/decals/decal.js';
import type { Paint } from '../../src/decals/paint.js';
import { contourWords } from '../colormaps/contours.js';
import type { Page } from '../memory/heap.js';

export const HEAD_WORDS = 8;

const levelsOf = ({ field, contours }: Paint): number[] => (contours ? contourWords(contours, field!.values.origin) : []);

export const fieldWords = (paint: Paint): number =>
  paint.field ? HEAD_WORDS + Math.ceil((paint.field.lattice.controls.length + levelsOf(paint).length) / 4) * 4 : 0;

export function writeField({ f32 }: Page, at: number, { paint, pivot }: Decal): void {
  const { lattice, fadeBelow } = paint.field!;
  const { area, cell, columns, rows, controls } = lattice;
  f32.set([area.left - pivot[0], area.top - pivot[2], columns, rows, 1 / cell, fadeBelow, +!!paint.contours], at);
  f32.set(controls, at + HEAD_WORDS);
  f32.set(levelsOf(paint), at + HEAD_WORDS + controls.length);
}
