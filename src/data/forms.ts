import type { Content } from '../scene/content.js';
import type { Colormap } from './colormap.js';

/** The first of two forms of a content. Each is made once, when a row's colormap first calls for it, and must have `under`. */
export function eitherForm<Form extends Content>(
  wantsSecond: (colormap: Colormap | null) => boolean,
  make: (second: boolean, under: Content['under']) => Form,
): Form {
  const forms: Form[] = [];
  const form = (second: boolean): Form => (forms[+second] ??= make(second, (colormap) => form(wantsSecond(colormap))));
  return form(false);
}

/** Where this is false, NaN in a list of values is a gap. */
export const showsUnknown = (colormap: Colormap | null): boolean => !!colormap?.showsUnknown;
