// What scenes share: seeded data, and the camera's path.
export const [WIDTH, HEIGHT, FOV] = [640, 480, 45];

export const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));

export const radians = (degrees) => (degrees / 180) * Math.PI;

/** The same numbers from 0 to 1 for every contender: Park and Miller's generator. */
export function seededRandom() {
  let state = 20_240_229;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

export const loadScript = (src) =>
  new Promise((resolve, reject) => {
    const onerror = () => reject(new Error(`Could not load ${src}`));
    document.head.append(Object.assign(document.createElement('script'), { src, onload: resolve, onerror }));
  });

/** The camera's position at a frame, circling the origin at this distance and height. */
export const circling =
  (distance, height = 0) =>
  (frame) => [distance * Math.sin(frame * 0.05), height, distance * Math.cos(frame * 0.05)];

/** `items`, each `{ position, color }`, in a cube of constant density; and an `eye` that sees them all. */
export function cloud({ count, random }) {
  const side = 3 * Math.cbrt(count);
  const coordinate = () => Math.round((random() - 0.5) * side * 100) / 100;
  const color = () => `#${(0x1000000 + Math.floor(random() * 0x1000000)).toString(16).slice(1)}`;
  const items = Array.from({ length: count }, () => ({ position: [coordinate(), coordinate(), coordinate()], color: color() }));
  return { items, eye: circling(1.9 * side) };
}

/** Steps for any library of elements: mounts `markup` in `root`, and turns one or all by attribute. */
export function markupSteps(root, markup) {
  const elements = [];
  const turn = (element, frame) => element.setAttribute('rotation', `0 ${3 * frame} 0`);
  return {
    elements,
    mount() {
      root.innerHTML = markup;
      for (let child = root.firstElementChild; child; child = child.nextElementSibling) elements.push(child);
    },
    changeOne: (frame) => turn(elements[0], frame),
    changeAll: (frame) => elements.forEach((element) => turn(element, frame)),
  };
}
