// Writes an invented office as IFC4, in metres, with X east, Y north and Z up.
const HEIGHT = 3.6;
const DEPTH = 18;
const BAND = 7.6;

/** The rooms on each side of a corridor, from the west: name, width and furnishing. */
const STOREYS = {
  Ground: {
    north: 'Workshop 10 desks, Post room 6 racks, Training 8 meeting, Plant 6 racks, Support 12 desks',
    south: 'Canteen 14 cafe, Reception 12 lounge, Visitors 6 meeting, Showroom 10 lounge',
  },
  'Level 1': {
    north: 'Finance 10 desks, Archive 6 racks, Birch 6 meeting, Legal 8 desks, People 12 desks',
    south: 'Sales 14 desks, Maple 8 meeting, Kitchen 8 cafe, Marketing 12 desks',
  },
  'Level 2': {
    north: 'Library 6 lounge, Research 10 desks, Servers 4 racks, Cedar 6 meeting, Design 8 desks',
    south: 'Engineering 12 desks, Board room 8 meeting, Lounge 6 lounge, Café 8 cafe',
  },
};

const lines = [];
const add = (type, ...values) => {
  const id = `#${lines.length + 1}`;
  lines.push(`${id}=IFC${type}(${values.map(write)});`);
  return id;
};
const write = (value) =>
  Array.isArray(value) ? `(${value.map(write)})` : typeof value === 'number' ? value.toFixed(3) : (value ?? '$');
const text = (words) => `'${words.replace(/[^ -~]/g, (letter) => `\\X\\${letter.charCodeAt(0).toString(16).toUpperCase()}`)}'`;
const none = (count) => Array(count).fill(null);
const rooted = (type, name, ...values) =>
  add(type, text(`0Office${String(lines.length).padStart(15, '0')}`), null, name && text(name), null, ...values);
const axes = (at, turn = 0) =>
  add(
    'AXIS2PLACEMENT3D',
    add('CARTESIANPOINT', at),
    UP,
    add('DIRECTION', [Math.cos(turn * Math.PI), Math.sin(turn * Math.PI), 0]),
  );
const paint = (hex, transparency = 0) => {
  const rgb = hex.match(/\w\w/g).map((byte) => parseInt(byte, 16) / 255);
  return add('SURFACESTYLE', null, '.BOTH.', [add('SURFACESTYLESHADING', add('COLOURRGB', null, ...rgb), transparency)]);
};

const UP = add('DIRECTION', [0, 0, 1]);
const ORIGIN = axes([0, 0, 0]);
const CENTRED = add('AXIS2PLACEMENT2D', add('CARTESIANPOINT', [0, 0]), null);
const CONTEXT = add('GEOMETRICREPRESENTATIONCONTEXT', null, "'Model'", '3', 0.001, ORIGIN, null);
const [WHITE, STONE, OAK, SLATE, CLOTH, LEAF] = ['#fbfaf8', '#d5d6d6', '#e6c9a2', '#667287', '#e9e4da', '#84b58c'].map((hex) =>
  paint(hex),
);
const GLASS = paint('#a5d0f0', 0.6);

/** Solids stand on x, y, z. */
function solid(style, at, profile, height) {
  const id = add('EXTRUDEDAREASOLID', profile, axes(at), UP, height);
  add('STYLEDITEM', id, [style], null);
  return id;
}
const box = (style, at, [width, depth, height]) =>
  solid(style, at, add('RECTANGLEPROFILEDEF', '.AREA.', null, CENTRED, width, depth), height);
const disc = (style, at, radius, height) => solid(style, at, add('CIRCLEPROFILEDEF', '.AREA.', null, CENTRED, radius), height);
const body = (kind, items) => add('SHAPEREPRESENTATION', CONTEXT, "'Body'", text(kind), items);
const solids = (...items) => add('PRODUCTDEFINITIONSHAPE', null, null, [body('SweptSolid', items)]);

/** A shape that is written once, however often it is placed. */
function repeated(...items) {
  const map = add('REPRESENTATIONMAP', ORIGIN, body('SweptSolid', items));
  const same = add('CARTESIANTRANSFORMATIONOPERATOR3D', null, null, add('CARTESIANPOINT', [0, 0, 0]), null, null);
  return add('PRODUCTDEFINITIONSHAPE', null, null, [body('MappedRepresentation', [add('MAPPEDITEM', map, same)])]);
}

const chair = (x, y) => [
  box(SLATE, [x, y, 0.36], [0.48, 0.48, 0.1]),
  box(SLATE, [x, y + Math.sign(y) * 0.24, 0.1], [0.48, 0.07, 0.8]),
];
const table = (style, width, depth) => [
  box(style, [0, 0, 0.7], [width, depth, 0.06]),
  ...[-0.42, 0.42].map((side) => box(WHITE, [side * width, 0, 0], [0.06, depth * 0.8, 0.7])),
];
const sofa = (y) => [box(CLOTH, [0, y, 0], [2.2, 0.8, 0.45]), box(CLOTH, [0, y + Math.sign(y) * 0.45, 0], [2.2, 0.22, 0.85])];

/** Each furnishing's shape, the width that one takes, and its rows. */
const FURNITURE = {
  desks: [
    repeated(...table(WHITE, 1.9, 1.4), box(SLATE, [0, 0, 0.8], [0.8, 0.08, 0.42]), ...chair(0, -1), ...chair(0, 1)),
    2.6,
    [-1.7, 1.7],
  ],
  meeting: [
    repeated(...table(OAK, 3.8, 1.5), ...[-1.35, -0.45, 0.45, 1.35].flatMap((x) => [...chair(x, -1.1), ...chair(x, 1.1)])),
    5,
    [0],
  ],
  cafe: [repeated(...table(OAK, 1, 1), ...chair(0, -0.8), ...chair(0, 0.8)), 2.2, [-1.7, 1.7]],
  lounge: [repeated(...sofa(-1.4), ...sofa(1.4), disc(OAK, [0, 0, 0], 0.55, 0.38)), 4, [0]],
  racks: [repeated(box(SLATE, [0, 0, 0], [0.8, 0.9, 1.4])), 1.2, [-1.9, 1.9]],
};
const WINDOW = repeated(box(GLASS, [0, 0, 0.4], [2, 0.04, 2.8]), box(SLATE, [0.96, 0, 0.4], [0.08, 0.14, 2.8]));
const DOOR = repeated(box(OAK, [0, 0, 0], [1, 0.06, 2.1]));
const PLANTER = repeated(box(WHITE, [0, 0, 0], [0.9, 3, 0.45]), box(LEAF, [0, 0, 0.45], [0.74, 2.84, 0.4]));

/** The middles of as many cells as fit in a length. */
const spread = (length, cell) =>
  Array.from({ length: Math.floor(length / cell) }, (_, i) => (i - (Math.floor(length / cell) - 1) / 2) * cell);

function storey([name, sides], level) {
  const place = add('LOCALPLACEMENT', null, axes([0, 0, level * HEIGHT]));
  const at = (x, y, turn) => add('LOCALPLACEMENT', place, axes([x, y, 0], turn));
  const [elements, spaces] = [[], []];
  const put = (type, name, where, shape) =>
    elements.push(rooted(type, name, null, where, shape, ...none({ WINDOW: 6, DOOR: 6 }[type] ?? 2)));
  const wall = (where, length, from = 0, to = 3.2) =>
    put('WALL', 'Wall', where, solids(box(WHITE, [0, 0, from], [length, 0.2, to - from])));

  function space(name, x, y, width, depth, use) {
    const shape = solids(box(WHITE, [0, 0, 0], [width - 0.2, depth - 0.2, 3.2]));
    const id = rooted(
      'SPACE',
      `${level}.${String(spaces.length + 1).padStart(2, '0')}`,
      null,
      at(x, y),
      shape,
      text(name),
      '.ELEMENT.',
      '.INTERNAL.',
      null,
    );
    const properties = Object.entries({
      NetPlannedArea: `IFCAREAMEASURE(${write((width - 0.2) * (depth - 0.2))})`,
      PubliclyAccessible: `IFCBOOLEAN(.${level ? 'F' : 'T'}.)`,
      Reference: `IFCIDENTIFIER(${text(use)})`,
    }).map(([key, value]) => add('PROPERTYSINGLEVALUE', text(key), null, value, null));
    rooted('RELDEFINESBYPROPERTIES', null, [id], rooted('PROPERTYSET', 'Pset_SpaceCommon', properties));
    spaces.push(id);
  }

  let east;
  for (const [rooms, side] of [
    [sides.north, 1],
    [sides.south, -1],
  ]) {
    const [y, corridor] = [(side * (DEPTH - BAND)) / 2, side * (DEPTH / 2 - BAND)];
    east = 0;
    for (const [, room, size, use] of rooms.matchAll(/(\w\D+) (\d+) (\w+)/g)) {
      const width = Number(size);
      const x = east + width / 2;
      const [shape, cell, rows] = FURNITURE[use];
      space(room, x, y, width, BAND, use);
      for (const dx of spread(width - 1, cell)) for (const dy of rows) put('FURNITURE', use, at(x + dx, y + dy), shape);
      if (east) wall(at(east, y, 0.5), BAND - 0.2);
      put('DOOR', 'Door', at(east + 0.5, corridor), DOOR);
      wall(at(east + 0.5, corridor), 1, 2.1);
      wall(at(x + 0.5, corridor), width - 1);
      east += width;
    }
  }
  space('Corridor', east / 2, 0, east, DEPTH - 2 * BAND, 'circulation');

  for (const side of [-1, 1]) {
    wall(at(east / 2, (side * DEPTH) / 2), east + 0.2, 0, 0.4);
    wall(at(((side + 1) * east) / 2, 0, 0.5), DEPTH - 0.2, 0, 0.4);
    for (const x of spread(east, 2)) put('WINDOW', 'Window', at(east / 2 + x, (side * DEPTH) / 2), WINDOW);
    for (const y of spread(DEPTH, 2)) put('WINDOW', 'Window', at(((side + 1) * east) / 2, y, 0.5), WINDOW);
  }
  put('SLAB', 'Floor', at(21, 0), solids(box(WHITE, [0, 0, -0.4], [42.8, DEPTH + 0.8, 0.4])));
  if (east < 42) {
    put('SLAB', 'Terrace', at(38.2, 0), solids(box(STONE, [0, 0, 0], [7.6, DEPTH, 0.05])));
    for (const y of spread(DEPTH, 4.2)) put('FURNITURE', 'Planter', at(41.3, y), PLANTER);
    for (const y of spread(DEPTH, 5.4)) put('FURNITURE', 'Table', at(37.6, y, 0.5), FURNITURE[y ? 'cafe' : 'lounge'][0]);
    put('SLAB', 'Roof', at(east / 2, 0), solids(box(WHITE, [0, 0, 3.2], [east + 0.8, DEPTH + 0.8, 0.4])));
  }

  const id = rooted('BUILDINGSTOREY', name, null, place, null, null, '.ELEMENT.', level * HEIGHT);
  rooted('RELCONTAINEDINSPATIALSTRUCTURE', null, elements, id);
  rooted('RELAGGREGATES', null, id, spaces);
  return id;
}

const units = add('UNITASSIGNMENT', [
  add('SIUNIT', '*', '.LENGTHUNIT.', null, '.METRE.'),
  add('SIUNIT', '*', '.AREAUNIT.', null, '.SQUARE_METRE.'),
]);
const building = rooted('BUILDING', 'Office', ...none(8));
rooted('RELAGGREGATES', null, rooted('PROJECT', 'Example', ...none(3), [CONTEXT], units), [building]);
rooted('RELAGGREGATES', null, building, Object.entries(STOREYS).map(storey));

const ifc = `ISO-10303-21;
HEADER;
FILE_DESCRIPTION(('ViewDefinition [ReferenceView]'),'2;1');
FILE_NAME('office.ifc','',(''),(''),'','','');
FILE_SCHEMA(('IFC4'));
ENDSEC;
DATA;
${lines.join('\n')}
ENDSEC;
END-ISO-10303-21;`;

export const office = new File([ifc], 'office.ifc');
