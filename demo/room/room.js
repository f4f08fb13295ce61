import 'd3-scene-elements';
import './details.js';

/** From the middle of the room to its walls, along X and Z. */
const WALLS = { 0: 3, 2: 2.5 };

const main = document.querySelector('main');
const { move, turn, undo, place } = document.querySelector('form').elements;
const [mover, turner] = document.querySelectorAll('d3-gizmo');
const pieces = [...document.querySelector('#furniture').children];

const layoutNow = () => pieces.map(({ position, rotation }) => ({ position, rotation }));
const layouts = [layoutNow()];
let selected = null;

function describe() {
  if (!selected) return void (place.value = '');
  const [x, , z] = selected.position;
  const angle = Math.round(((selected.rotation[1] % 360) + 360) % 360);
  place.value = `${selected.label}: ${(x + WALLS[0]).toFixed(2)} m across, ${(z + WALLS[2]).toFixed(2)} m down, ${angle}°`;
}

function select(piece) {
  selected = mover.for = turner.for = piece;
  describe();
}

function keepInside(piece) {
  const { min, max } = piece.getBounds();
  const push = (axis) => (WALLS[axis] ? Math.max(-WALLS[axis] - min[axis], 0) + Math.min(WALLS[axis] - max[axis], 0) : 0);
  piece.position = piece.position.map((part, axis) => part + push(axis));
}

// Shapes get their clicks from either view, and the gizmos' events bubble.
main.addEventListener('click', ({ target }) => select(target.closest('#furniture > *')));
main.addEventListener('input', () => {
  if (selected) keepInside(selected);
  describe();
});
main.addEventListener('change', () => {
  layouts.push(layoutNow());
  undo.disabled = false;
});

undo.addEventListener('click', () => {
  layouts.pop();
  layouts.at(-1).forEach((pose, index) => Object.assign(pieces[index], pose));
  undo.disabled = layouts.length === 1;
  describe();
});
move.addEventListener('change', () => (mover.step = move.value));
turn.addEventListener('change', () => (turner.step = turn.value));

select(pieces.find(({ label }) => label === 'Armchair'));
