import { struct } from '../struct.js';

/** Which lists a set of copies has; and whether its child has a transform of its own. */
export const HAS_ROTATIONS = 1;
export const HAS_SCALES = 2;
export const HAS_COLORS = 4;
export const NESTED = 8;
/** They follow the colours, which are made from them. */
export const HAS_COPY_VALUES = 16;

/** The first six are addresses. */
export const HEADER = struct('Header', {
  positions: 'u32',
  rotations: 'u32',
  scales: 'u32',
  colors: 'u32',
  /** Copies by number: in the hierarchy's order, and the translucent ones from far to near. */
  clusterOrder: 'u32',
  sorted: 'u32',
  lists: 'u32',
  count: 'u32',
  /** From the row's pivot to the point that positions are measured from. */
  shift: 'vec3f',
  /** Half the size of the shape that is repeated. */
  extent: 'vec3f',
  /** Four vec3f, packed. */
  inner: 'array<vec4f, 3>',
});

/** Needs `header`, the address of the header's end. For all that is translucent, that is the row's `data`. */
export const headerWord = (field: keyof typeof HEADER.at): string => `header - ${HEADER.words - HEADER.at[field]}u`;

/** Reads copies from the array `words`. Needs `commonWgsl` and `copyOffset`. With constant `lists`, those that are missing cost nothing. */
export const copyReaderWgsl = (words: string): string => /* wgsl */ `
fn copyWord(at: u32) -> u32 { return ${words}[at]; }
fn copyVec3(at: u32) -> vec3f { return bitcast<vec3f>(vec3u(copyWord(at), copyWord(at + 1u), copyWord(at + 2u))); }

struct Copy { axes: mat3x3f, origin: vec3f, color: vec4f }

fn rotated(q: vec4f, v: vec3f) -> vec3f { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

fn copyOf(row: u32, header: u32, index: u32, lists: u32) -> Copy {
  var own = mat3x3f(1, 0, 0, 0, 1, 0, 0, 0, 1);
  var place = copyVec3(copyWord(${headerWord('positions')}) + index * 3u) + copyVec3(${headerWord('shift')});
  var color = rowColor(row);
  if ((lists & ${HAS_ROTATIONS}u) != 0u) {
    let at = copyWord(${headerWord('rotations')}) + index * 4u;
    let q = vec4f(copyVec3(at), bitcast<f32>(copyWord(at + 3u)));
    own = mat3x3f(rotated(q, own[0]), rotated(q, own[1]), rotated(q, own[2]));
  }
  if ((lists & ${HAS_SCALES}u) != 0u) {
    let scale = copyVec3(copyWord(${headerWord('scales')}) + index * 3u);
    own = mat3x3f(own[0] * scale.x, own[1] * scale.y, own[2] * scale.z);
  }
  if ((lists & ${NESTED}u) != 0u) {
    let at = ${headerWord('inner')};
    place += own * copyVec3(at + 9u);
    own *= mat3x3f(copyVec3(at), copyVec3(at + 3u), copyVec3(at + 6u));
  }
  if ((lists & ${HAS_COLORS}u) != 0u) { color *= unpack4x8unorm(copyWord(copyWord(${headerWord('colors')}) + index)); }
  if ((lists & ${HAS_COPY_VALUES}u) != 0u) { copyOffset = bitcast<f32>(copyWord(copyWord(${headerWord('colors')}) + copyWord(${headerWord('count')}) + index)); }
  let axes = rowAxes(row);
  return Copy(axes * own, axes * place + rowOrigin(row), color);
}
`;

/** Needs `commonWgsl` and `drawDataWgsl`. */
export const copiesWgsl = /* wgsl */ `
${copyReaderWgsl('heap')}
// For the translucent pass.
fn sortedIndex(row: u32, rank: u32) -> u32 {
  let header = rows[row].data;
  return heap[heap[${headerWord('sorted')}] + rank];
}

fn sortedCopy(row: u32, rank: u32) -> Copy {
  let header = rows[row].data;
  return copyOf(row, header, sortedIndex(row, rank), heap[${headerWord('lists')}]);
}
`;
