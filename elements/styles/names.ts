// The attributes of appearance, each of which has a CSS property.

/** By the type of value; see properties.ts. */
export const STYLED = {
  color: 'color emissive outline edges fill stroke halo background'.split(' '),
  number: 'opacity ghost roughness metalness intensity scale'.split(' '),
  vector: 'position rotation size'.split(' '),
  pixels: 'edge-width width stroke-width dash flow'.split(' '),
};

const ALL = Object.values(STYLED).flat();

/** The property that overrides an attribute, if any does. */
export const propertyOf = (attribute: string): string | undefined => (ALL.includes(attribute) ? `--d3-${attribute}` : undefined);
