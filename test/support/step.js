// STEP and IGES files made in code.

const real = (number) => (Number.isInteger(number) ? `${number}.` : `${number}`.toUpperCase());

/** Millimetres in each unit. */
const UNITS = { metre: 1000, millimetre: 1, inch: 25.4, foot: 304.8 };

/** The corners of a box's faces, anticlockwise from outside, with a bit for each axis. The front, −Y, is first. */
const FACES = [
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
];
const NORMALS = [
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
  [-1, 0, 0],
  [1, 0, 0],
];

/** Lengths are given in metres, with Z up, and written in `unit`. Names are written as they are given. */
export class StepFile {
  #lines = [];

  constructor({ unit = 'millimetre', schema = 'AUTOMOTIVE_DESIGN { 1 0 10303 214 1 1 1 1 }' } = {}) {
    this.schema = schema;
    this.application = this.add('APPLICATION_CONTEXT', "''");
    this.useUnit(unit);
  }

  /** Returns the entity's reference. A list is written in brackets. */
  add(type, ...fields) {
    return this.complex(`${type}(${fields.map((field) => (Array.isArray(field) ? `(${field})` : field))})`);
  }

  complex(text) {
    return `#${this.#lines.push(`#${this.#lines.length + 1}=${text};`)}`;
  }

  /** For what is added from now on. */
  useUnit(unit) {
    this.scale = 1000 / UNITS[unit];
    this.unit = this.complex(`(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(${unit === 'metre' ? '$' : '.MILLI.'},.METRE.))`);
    if (!unit.endsWith('metre')) {
      const size = this.add('LENGTH_MEASURE_WITH_UNIT', `LENGTH_MEASURE(${UNITS[unit]})`, this.unit);
      const exponents = this.add('DIMENSIONAL_EXPONENTS', '1.,0.,0.,0.,0.,0.,0.');
      this.unit = this.complex(`(CONVERSION_BASED_UNIT('${unit.toUpperCase()}',${size})LENGTH_UNIT()NAMED_UNIT(${exponents}))`);
    }
    const radian = this.complex('(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))');
    this.context = this.complex(
      `(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((${this.unit},${radian}))REPRESENTATION_CONTEXT('',''))`,
    );
  }

  point(at) {
    return this.add(
      'CARTESIAN_POINT',
      "''",
      at.map((length) => real(length * this.scale)),
    );
  }

  axes(at = [0, 0, 0], z = [0, 0, 1], x) {
    const direction = (parts) => (parts ? this.add('DIRECTION', "''", parts.map(real)) : '$');
    return this.add('AXIS2_PLACEMENT_3D', "''", this.point(at), direction(z), direction(x));
  }

  /** About the origin. `this.faces` are then its faces. */
  box(size = [1, 1, 1], name = '', at = [0, 0, 0]) {
    const corner = (bits) => size.map((length, axis) => at[axis] + length * (((bits >> axis) & 1) - 0.5));
    const points = Array.from({ length: 8 }, (_, bits) => this.point(corner(bits)));
    this.faces = FACES.map((corners, face) => {
      const bound = this.add(
        'FACE_OUTER_BOUND',
        "''",
        this.add(
          'POLY_LOOP',
          "''",
          corners.map((bits) => points[bits]),
        ),
        '.T.',
      );
      return this.add(
        'FACE_SURFACE',
        "''",
        [bound],
        this.add('PLANE', "''", this.axes(corner(corners[0]), NORMALS[face])),
        '.T.',
      );
    });
    return this.add('FACETED_BREP', `'${name}'`, this.add('CLOSED_SHELL', "''", this.faces));
  }

  cylinder(radius, height) {
    const bound = (edge, sense) =>
      this.add('FACE_BOUND', "''", this.add('EDGE_LOOP', "''", [this.add('ORIENTED_EDGE', "'',*,*", edge, sense)]), '.T.');
    const [bottom, top] = [0, height].map((z) => {
      const [axes, vertex] = [
        this.axes([0, 0, z], [0, 0, 1], [1, 0, 0]),
        this.add('VERTEX_POINT', "''", this.point([radius, 0, z])),
      ];
      return {
        axes,
        edge: this.add('EDGE_CURVE', "''", vertex, vertex, this.add('CIRCLE', "''", axes, real(radius * this.scale)), '.T.'),
      };
    });
    const side = this.add('CYLINDRICAL_SURFACE', "''", bottom.axes, real(radius * this.scale));
    const faces = [
      this.add('ADVANCED_FACE', "''", [bound(bottom.edge, '.T.'), bound(top.edge, '.F.')], side, '.T.'),
      this.add('ADVANCED_FACE', "''", [bound(bottom.edge, '.F.')], this.add('PLANE', "''", bottom.axes), '.F.'),
      this.add('ADVANCED_FACE', "''", [bound(top.edge, '.T.')], this.add('PLANE', "''", top.axes), '.T.'),
    ];
    return this.add('MANIFOLD_SOLID_BREP', "''", this.add('CLOSED_SHELL', "''", faces));
  }

  /** With `within`, a list of what `place` gave, only for that occurrence. */
  paint(item, rgb, { transparency, within } = {}) {
    const colour = this.add('COLOUR_RGB', "''", ...rgb.map(real));
    const fill = this.add('FILL_AREA_STYLE', "''", [this.add('FILL_AREA_STYLE_COLOUR', "''", colour)]);
    const styles = [this.add('SURFACE_STYLE_FILL_AREA', fill)];
    if (transparency) {
      const clear = this.add('SURFACE_STYLE_TRANSPARENT', real(transparency));
      styles.push(this.add('SURFACE_STYLE_RENDERING_WITH_PROPERTIES', '.NORMAL_SHADING.', colour, [clear]));
    }
    const usage = this.add('SURFACE_STYLE_USAGE', '.BOTH.', this.add('SURFACE_SIDE_STYLE', "''", styles));
    const fields = ["''", [this.add('PRESENTATION_STYLE_ASSIGNMENT', [usage])], item];
    if (within) this.add('CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM', ...fields, '$', within);
    else this.add('STYLED_ITEM', ...fields);
    return item;
  }

  product(name, items = [], partNumber = name) {
    const product = this.add('PRODUCT', `'${partNumber}','${name}',''`, [
      this.add('PRODUCT_CONTEXT', "''", this.application, "''"),
    ]);
    const stage = this.add('PRODUCT_DEFINITION_CONTEXT', "''", this.application, "'design'");
    const definition = this.add('PRODUCT_DEFINITION', "'',''", this.add('PRODUCT_DEFINITION_FORMATION', "'',''", product), stage);
    const origin = this.axes();
    const shape = this.add('SHAPE_REPRESENTATION', "''", [origin, ...items], this.context);
    this.add('SHAPE_DEFINITION_REPRESENTATION', this.add('PRODUCT_DEFINITION_SHAPE', "'',''", definition), shape);
    return { definition, shape, origin };
  }

  /** A product whose shape is in another file. */
  external(name, path) {
    const product = this.product(name);
    const document = this.add('DOCUMENT_FILE', `'${path}','',''`, this.add('DOCUMENT_TYPE', "''"), "'',$");
    this.add('APPLIED_DOCUMENT_REFERENCE', document, "''", [product.definition]);
    return product;
  }

  /** `reversed` writes the relationship from the assembly to the part, as some writers do. */
  place(assembly, part, at, { z, x, reversed } = {}) {
    const use = this.add('NEXT_ASSEMBLY_USAGE_OCCURRENCE', "'','',''", assembly.definition, part.definition, '$');
    const ordered = (pair) => (reversed ? pair.reverse() : pair);
    const move = this.add('ITEM_DEFINED_TRANSFORMATION', "'',''", ...ordered([part.origin, this.axes(at, z, x)]));
    const relation = this.complex(
      `(REPRESENTATION_RELATIONSHIP('','',${ordered([part.shape, assembly.shape])})` +
        `REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(${move})SHAPE_REPRESENTATION_RELATIONSHIP())`,
    );
    this.add('CONTEXT_DEPENDENT_SHAPE_REPRESENTATION', relation, this.add('PRODUCT_DEFINITION_SHAPE', "'',''", use));
    return relation;
  }

  get text() {
    const header = `FILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('${this.schema}'));`;
    return `ISO-10303-21;\nHEADER;\n${header}\nENDSEC;\nDATA;\n${this.#lines.join('\n')}\nENDSEC;\nEND-ISO-10303-21;\n`;
  }
}

/** A file of one box. */
export function stepBox(size, options) {
  const file = new StepFile(options);
  file.product('Box', [file.box(size)]);
  return file.text;
}

/** A square in the XZ plane, an inch wide: a red one at the origin, and a part that is used at each of some places in inches. */
export function igesSquares(places) {
  const square = '128,1,1,1,1,0,0,1,0,0,0,0,1,1,0,0,1,1,1,1,1,1,0,0,0,1,0,0,0,0,1,1,0,1,0,1,0,1;';
  const entities = [square, '308,0,4HTile,1,1;', ...places.map((at) => `408,3,${at.map(real)},1.;`), square];
  const columns = (fields) => fields.map((field) => `${field}`.padStart(8)).join('');
  const sections = {
    S: ['SolidWorks IGES file'],
    G: [',,,,,,32,38,6,308,15,,1.,1,2HIN,1,0.1,,1.E-6,100.,,,11,0;'],
    D: [],
    P: [],
  };
  entities.forEach((text, at) => {
    const [type, lines] = [parseInt(text), text.match(/.{1,63}[,;]/g)];
    sections.D.push(columns([type, sections.P.length + 1, 0, 0, 0, 0, 0, 0, at > 1 ? '00000000' : '00010000']));
    sections.D.push(columns([type, 0, type === 128 ? 2 : 0, lines.length, 0]));
    sections.P.push(...lines.map((line) => line.padEnd(64) + columns([at * 2 + 1])));
  });
  const numbered = (letter, number) => letter + `${number}`.padStart(7);
  sections.T = [
    Object.entries(sections)
      .map(([letter, lines]) => numbered(letter, lines.length))
      .join(''),
  ];
  return Object.entries(sections)
    .flatMap(([letter, lines]) => lines.map((line, at) => `${line.padEnd(72)}${numbered(letter, at + 1)}\r\n`))
    .join('');
}
