// A geometry with a number at each vertex, for a colormap and for contours.
import type { Contours } from '../data/contours.js';
import { eitherForm, showsUnknown } from '../data/forms.js';
import type { ValueList } from '../data/values.js';
import type { Geometry } from './geometry.js';

export interface VertexValues {
  /** They give its colour. */
  readonly values?: ValueList;
  /** Its `values` are the geometry's own, if that has any. */
  readonly contours?: { readonly at: Contours; readonly values: ValueList };
}

type Data = Pick<Geometry, 'values' | 'contours' | 'under'>;

/** The same triangles, and so the same hierarchy, with other data. */
export const withData = <G extends Geometry>(plain: G, data: Data): G =>
  Object.assign(Object.create(Object.getPrototypeOf(plain)), plain, { plain: plain.plain ?? plain }, data);

/** Coloured by `values`. Where those have gaps, it is what `holed` makes, unless its colormap has a colour for them. */
export function colorMapped<G extends Geometry>(whole: G, values: ValueList, at: Contours | null, holed: () => G): G {
  const data = {
    values,
    colors: undefined,
    translucent: false,
    contours: at === null ? undefined : { at, values },
    under: undefined,
  };
  if (!values.hasGaps) return withData(whole, data);
  return eitherForm(showsUnknown, (shown, under) => withData(shown ? whole : holed(), { ...data, under }));
}
