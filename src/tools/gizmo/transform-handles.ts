// The handles that move, turn and scale a node.
import { AFFINE, invert, normalized, transform } from '../../math/affine.js';
import { tidy } from '../../math/tidy.js';
import type { Vec3 } from '../../math/types.js';
import { add, BASIS, cross, dot, ORIGIN } from '../../math/vectors.js';
import { AXIS_NAMES, type Handle, othersOf } from './handle.js';
import { about, affineOf, axesOf, mapped, moved, type Pose, scaled, scaleOf, turned } from './pose.js';

export interface GizmoSettings {
  readonly modes: readonly string[];
  /** From 0 for X. */
  readonly axes: readonly number[];
  readonly space: 'world' | 'local';
  readonly step: number | null;
}

export interface Subject {
  readonly pose: Pose;
  /** From its parent's space to the world. */
  readonly parent: Float64Array;
  /** The point that it turns and scales about, in its own space; and that point in the world. */
  readonly pivot: Vec3;
  readonly origin: Vec3;
}

interface Context extends Subject, GizmoSettings {
  readonly toParent: Float64Array;
  /** The world directions of its own axes, and of those that `space` chooses. */
  readonly own: readonly Vec3[];
  readonly chosen: readonly Vec3[];
}

/** In pixels. They nest, so that any mix of modes, or of gizmos on one target, stays clear. */
const REACH = { dot: 0, square: 42, innerKnob: 56, ring: 78, knob: 88, circle: 112, arrow: 112, outerCircle: 130 };

/** A scale never reaches 0, from which no drag could bring it back. */
const LEAST_FACTOR = 0.01;

function moveHandles({ pose, origin, toParent, chosen, axes, step }: Context): Handle[] {
  const position = transform(affineOf(pose), 0, ORIGIN);
  const handle = (shape: 'arrow' | 'square' | 'dot', along: readonly number[], name: string, axis?: number): Handle => {
    const directions = along.map((each) => chosen[each]);
    const inParent = directions.map((direction) => transform(toParent, 0, direction, 0));
    const edit: Handle['edit'] = (amounts) =>
      moved(
        pose,
        inParent.reduce((sum, direction, at) => add(sum, direction, amounts[at]), ORIGIN),
      );
    const value = dot(position, normalized(inParent[0]));
    return { name, shape, axis, origin, directions, reach: REACH[shape], value, step, edit };
  };
  const planes = [0, 1, 2].filter((axis) => othersOf(axis).every((other) => axes.includes(other)));
  const namesOf = (axis: number): string => [...AXIS_NAMES].filter((_, other) => other !== axis).join(' and ');
  return [
    handle('dot', axes, 'Move'),
    ...axes.map((axis) => handle('arrow', [axis], `Move along ${AXIS_NAMES[axis]}`, axis)),
    ...planes.map((axis) => handle('square', othersOf(axis).toSorted(), `Move in ${namesOf(axis)}`, axis)),
  ];
}

/**
 * A turn is made in the parent's space, about the normal that the ring's plane has there. A turn in the world would shear a node
 * whose parent is stretched, which its properties cannot say.
 */
function turnHandles({ pose, pivot, origin, toParent, chosen, axes, step }: Context): Handle[] {
  return axes.map((axis) => {
    const directions = othersOf(axis).map((other) => chosen[other]);
    const [from, to] = directions.map((direction) => transform(toParent, 0, direction, 0));
    const normal = normalized(cross(from, to));
    return {
      name: `Rotate about ${AXIS_NAMES[axis]}`,
      shape: 'ring',
      axis,
      origin,
      directions,
      reach: REACH.ring,
      value: pose.rotation[axis],
      step,
      toTurning: toParent,
      edit: ([degrees]) => about(pose, pivot, turned(pose, normal, degrees)),
    };
  });
}

function scaleHandles({ pose, pivot, origin, own, axes, modes, step }: Context): Handle[] {
  const start = scaleOf(pose);
  const handle = (shape: 'knob' | 'circle', along: readonly number[], name: string, reach: number, axis?: number): Handle => {
    const value = Math.max(...along.map((each) => Math.abs(start[each])));
    const least = step ? value - step * Math.max(Math.ceil(value / step - 1e-9) - 1, 0) : value * LEAST_FACTOR;
    const edit: Handle['edit'] = ([amount]) => {
      const size = Math.max(value + amount, least);
      const sizes = mapped(start, (part, each) => (along.includes(each) ? tidy(size * (value ? part / value : 1), size) : part));
      return about(pose, pivot, scaled(pose, sizes));
    };
    return { name, shape, axis, origin, directions: along.map((each) => own[each]), reach, value, step, edit };
  };
  const mixed = modes.length > 1;
  return [
    ...axes.map((axis) => handle('knob', [axis], `Scale along ${AXIS_NAMES[axis]}`, mixed ? REACH.innerKnob : REACH.knob, axis)),
    ...(axes.length > 1 ? [handle('circle', axes, 'Scale', modes.includes('move') ? REACH.outerCircle : REACH.circle)] : []),
  ];
}

const MAKERS = { move: moveHandles, rotate: turnHandles, scale: scaleHandles };

/** None if the parent is flattened, since no change in its space could follow the pointer. */
export function transformHandles(subject: Subject, settings: GizmoSettings): Handle[] {
  const toParent = new Float64Array(AFFINE);
  if (!invert(toParent, subject.parent)) return [];
  const own = axesOf(subject.pose).map((axis) => normalized(transform(subject.parent, 0, axis, 0)));
  const context = { ...subject, ...settings, toParent, own, chosen: settings.space === 'local' ? own : BASIS };
  return Object.entries(MAKERS).flatMap(([mode, make]) => (settings.modes.includes(mode) ? make(context) : []));
}
