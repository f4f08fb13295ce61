// The small things that there are too many of to write as markup: floorboards, books and leaves.

/** From 0 to 1, with no pattern to the eye, and the same at every visit. */
const scatter = (index) => (index * index * 0.618034 + index * 0.414214) % 1;

function fill(id, copies) {
  const instances = document.getElementById(id);
  for (const list of Object.keys(copies[0])) instances[list] = copies.flatMap((copy) => copy[list]);
}

const boards = [];
for (let row = 0; row < 20; row++) {
  for (let start = -3 - ((row * 0.6) % 1.5); start < 3; start += 1.5) {
    const [from, to] = [Math.max(start, -3), Math.min(start + 1.5, 3)];
    const colors = `hsl(33 46% ${65 + scatter(boards.length) * 9}%)`;
    boards.push({ positions: [(from + to) / 2, 0, row * 0.25 - 2.375], scales: [to - from, 1, 1], colors });
  }
}
fill('boards', boards);

const SPINES = ['#35587a', '#bd5f3c', '#e3b04b', '#4f8a7b', '#f6f0e4', '#6b4a63'];
const books = [];
for (let shelf = 0; shelf < 8; shelf++) {
  for (let place = 0; place < 5 + scatter(shelf + 3) * 7; place++) {
    const chance = scatter(books.length);
    books.push({
      positions: [(shelf % 2) * 0.8 - 0.75 + place * 0.055, 0.075 + (shelf >> 1) * 0.43, 0.02],
      scales: [0.05, 0.22 + chance * 0.12, 0.22],
      colors: SPINES[Math.floor(chance * 60) % SPINES.length],
    });
  }
}
fill('books', books);

fill(
  'leaves',
  Array.from({ length: 18 }, (_, leaf) => ({
    positions: [0, 0, 0],
    rotations: [5 + leaf * 2, leaf * 137.5, 0],
    scales: Array(3).fill(1.25 - leaf * 0.03),
    colors: `hsl(135 32% ${30 + scatter(leaf) * 14}%)`,
  })),
);
