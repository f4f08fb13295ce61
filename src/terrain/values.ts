// What a terrain's colormap and contours show: its own values, or else its heights.
import type { Contours } from '../data/contours.js';
import { eitherForm } from '../data/forms.js';
import { type ValueList, valueListOf } from '../data/values.js';
import { colorMapped, withData } from '../geometry/vertex-values.js';
import { cached } from '../math/arrays.js';
import { HeightField } from './height-field.js';

const heightLists = new WeakMap<HeightField, ValueList>();
const heightsOf = (field: HeightField): ValueList => cached(heightLists, field, () => valueListOf(field.heights));

/** A hole does not change the field's `relief`, which its row's size is worked out from. */
export function withOwnValues(field: HeightField, values: Float64Array, contours: Contours | null): HeightField {
  return colorMapped(field, valueListOf(values), contours, () => new HeightField(field.heights, field.columns, values));
}

/** `mapped` is whether a colormap, if it has one, colours it by height. */
export function withHeights(field: HeightField, at: Contours | null, mapped: boolean): HeightField {
  const make = (colored: boolean, under: HeightField['under']): HeightField => {
    const contours = at === null ? undefined : { at, values: heightsOf(field) };
    return withData(field, { values: colored ? heightsOf(field) : undefined, contours, under });
  };
  const forms = (): HeightField => eitherForm((colormap) => mapped && !!colormap, make);
  return mapped && at === null ? cached(plainForms, field, forms) : forms();
}

/** Terrains that show one image share its mesh on the GPU. */
const plainForms = new WeakMap<HeightField, HeightField>();
