// The sample: a ball valve, turned on a lathe and written as OBJ and MTL.
const STEPS = 48;

const MTL = Object.entries({
  paint: 'Kd 0.16 0.4 0.75\nPr 0.45',
  steel: 'Kd 0.8 0.82 0.85\nPr 0.35\nPm 0.7',
  brass: 'Kd 0.92 0.74 0.35\nPr 0.3\nPm 0.7',
  seal: 'Kd 0.95 0.95 0.92',
  grip: 'Kd 0.85 0.2 0.15\nPr 0.5',
})
  .map(([name, statements]) => `newmtl ${name}\n${statements}\n`)
  .join('');

const alongX =
  (y = 0, z = 0, side = 1) =>
  (along, a, b) => [side * along, y + a, z + side * b];
const alongY = (along, a, b) => [b, along, a];

/** An arc of a circle about the origin, as `[along, radius]` points that are shaded smoothly. */
const arc = (radius, half) =>
  Array.from({ length: 15 }, (_, step) => {
    const angle = half * (step / 7 - 1);
    return [radius * Math.sin(angle), radius * Math.cos(angle), step > 0];
  });

/** Turns a closed outline about an axis. */
function lathe(outline, place, steps = STEPS) {
  return outline
    .map(([along, radius, smooth], index) => {
      const [before, radiusBefore] = outline.at(index - 1);
      const rings = Array.from({ length: steps }, (_, step) => {
        const [cos, sin] = [Math.cos((step / steps) * 2 * Math.PI), Math.sin((step / steps) * 2 * Math.PI)];
        const normal = smooth
          ? [before, radiusBefore, along, radius]
          : Array(2)
              .fill([radiusBefore - radius, along - before])
              .flat();
        const turn = (a, r) => place(a, r * cos, r * sin);
        const direction = (a, r) =>
          turn(a, r)
            .map((value, axis) => value - turn(0, 0)[axis])
            .join(' ');
        return (
          `v ${turn(before, radiusBefore).join(' ')}\nv ${turn(along, radius).join(' ')}\n` +
          `vn ${direction(normal[0], normal[1])}\nvn ${direction(normal[2], normal[3])}\n`
        );
      });
      const corner = (step, end) => ((step % steps) - steps) * 2 + end;
      const faces = rings.map((_, step) =>
        [corner(step, 0), corner(step + 1, 0), corner(step + 1, 1), corner(step, 1)]
          .map((at) => (steps > 6 ? `${at}//${at}` : at))
          .join(' '),
      );
      return `${rings.join('')}f ${faces.join('\nf ')}\n`;
    })
    .join('');
}

const tube = (from, to, inner, outer) => [
  [from, inner],
  [from, outer],
  [to, outer],
  [to, inner],
];
const part = (name, material, ...pieces) => `o ${name}\nusemtl ${material}\n${pieces.join('')}`;

const end = (name, side) =>
  [
    part(
      `${name} flange`,
      'paint',
      lathe(
        [
          [42, 25],
          [42, 43],
          [52, 43],
          [58, 34],
          [82, 34],
          [82, 68],
          [96, 68],
          [96, 42],
          [99, 42],
          [99, 25],
        ],
        alongX(0, 0, side),
      ),
    ),
    part(
      `${name} seat`,
      'seal',
      lathe(
        [
          [34, 25],
          [29, 31],
          [42, 31],
          [42, 25],
        ],
        alongX(0, 0, side),
      ),
    ),
    part(
      `${name} bolts`,
      'steel',
      ...Array.from({ length: 8 }, (_, bolt) => {
        const place = alongX(55 * Math.sin(((bolt + 0.5) * Math.PI) / 4), 55 * Math.cos(((bolt + 0.5) * Math.PI) / 4), side);
        return lathe(tube(75, 82, 0, 8), place, 6) + lathe(tube(82, 108, 0, 4), place, 12);
      }),
    ),
  ].join('');

const OBJ = [
  'mtllib valve.mtl\n',
  part(
    'Body',
    'paint',
    lathe([[-42, 31], ...arc(58, 0.81), [42, 31], [33, 31], [16, 45], [-16, 45], [-33, 31]], alongX()),
    lathe(
      [
        [50, 8],
        [50, 20],
        [72, 17],
        [72, 22],
        [78, 22],
        [78, 8],
      ],
      alongY,
    ),
  ),
  part('Ball', 'brass', lathe(arc(42, 0.933), alongX())),
  part('Stem', 'steel', lathe(tube(38, 102, 0, 7.5), alongY), lathe(tube(78, 85, 0, 14), alongY, 6)),
  part(
    'Handle',
    'grip',
    lathe(tube(87, 99, 7.5, 15), alongY),
    lathe(
      [
        [12, 0],
        [12, 4.5],
        [50, 4.5],
        [54, 8],
        [132, 8],
        [136, 5],
        [136, 0],
      ],
      alongX(93),
    ),
  ),
  end('Inlet', -1),
  end('Outlet', 1),
].join('');

export const valve = [new File([OBJ], 'valve.obj'), new File([MTL], 'valve.mtl')];
