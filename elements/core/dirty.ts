// Dirty groups. Each attribute's declaration names those that a write to it dirties, and `commit` redoes only their work.
// The first four, TRANSFORM, LOOK, STYLE and CONTENT, are the store's own (src/scene/changes.ts).

/** Triangles, a path or a drawing must be built again. */
export const GEOMETRY = 1 << 4;
/** The colours or values of points or vertices, and contours. */
export const POINT_COLORS = 1 << 5;
export const INSTANCE_LISTS = 1 << 6;
export const TEXT_LAYOUT = 1 << 7;
/** Which file a model shows, in which variant, and whether with its lights. */
export const SOURCE = 1 << 8;
/** A model's clip, and the time in it. */
export const POSE = 1 << 9;
export const ACCESSIBLE_NAME = 1 << 10;
/** What the cascade must look at again: an inline style, or an attribute that is overridden or uses a variable. */
export const CASCADE = 1 << 26;
/** A script has started an animation on it. */
export const ANIMATED = 1 << 27;
/** Those that a page's own class declares. */
export const OWN_ATTRIBUTES = 1 << 28;
/** No group: it only says that the element is in its scene's queue. */
export const QUEUED = 1 << 29;
