// Section cuts to start from, as values of `clip`. The handles take over from there.
const AXES = ['X', 'Y', 'Z'];

const planeAt = (axis, side, place) => [...AXES.map((_, each) => (each === axis ? side : 0)), side * place];

/** `kind` is an axis, for a plane through the middle that opens the side facing `eye`; or `Box`. */
export function sectionOf(kind, { min, max }, eye) {
  const at = (axis, share) => min[axis] + (max[axis] - min[axis]) * share;
  const axis = AXES.indexOf(kind);
  if (axis >= 0) return planeAt(axis, eye[axis] < at(axis, 0.5) ? -1 : 1, at(axis, 0.5));
  return AXES.flatMap((_, each) => [...planeAt(each, 1, at(each, 0.75)), ...planeAt(each, -1, at(each, -0.02))]);
}
