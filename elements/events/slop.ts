/** A press that strays farther than this many pixels is a drag: it moves the camera, and ends in no click. */
export const slopOf = ({ pointerType }: PointerEvent): number => (pointerType === 'mouse' ? 3 : 10);
