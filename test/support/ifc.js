// IFC files made in code.

const real = (number) => (Number.isInteger(number) ? `${number}.` : `${number}`.toUpperCase());
const reals = (numbers) => `(${numbers.map(real)})`;

/** Metres in each unit. */
const UNITS = { metre: 1, millimetre: 0.001, inch: 0.0254, foot: 0.3048 };

/** A project with a site, a building and a storey, to add to. Lengths are given in metres, with Z up, and written in `unit`. */
export class IfcFile {
  #lines = [];

  constructor({ schema = 'IFC4', unit = 'metre', site = [0, 0, 0] } = {}) {
    Object.assign(this, { schema, metres: UNITS[unit] });
    this.metre = this.add('SIUNIT', '*', '.LENGTHUNIT.', '$', '.METRE.');
    this.unit = this.#lengthUnit(unit);
    this.context = this.add('GEOMETRICREPRESENTATIONCONTEXT', '$', "'Model'", 3, '1.E-05', this.axes([0, 0, 0]), '$');
    this.project = this.rooted('PROJECT', 'Project', '$,$,$', [this.context], this.add('UNITASSIGNMENT', [this.unit]));
    this.origin = this.add('LOCALPLACEMENT', '$', this.axes(site));
    this.site = this.aggregate(this.project, this.product('SITE', 'Site'));
    this.building = this.aggregate(this.site, this.product('BUILDING', 'Building'));
    this.storey = this.aggregate(this.building, this.product('BUILDINGSTOREY', 'Storey'));
  }

  #lengthUnit(unit) {
    if (unit === 'metre') return this.metre;
    if (unit === 'millimetre') return this.add('SIUNIT', '*', '.LENGTHUNIT.', '.MILLI.', '.METRE.');
    const factor = this.add('MEASUREWITHUNIT', `IFCLENGTHMEASURE(${this.metres})`, this.metre);
    return this.add(
      'CONVERSIONBASEDUNIT',
      this.add('DIMENSIONALEXPONENTS', '1,0,0,0,0,0,0'),
      '.LENGTHUNIT.',
      `'${unit}'`,
      factor,
    );
  }

  /** Returns the line's reference. A list is written in brackets. */
  add(type, ...fields) {
    const id = `#${this.#lines.length + 1}`;
    this.#lines.push(`${id}=IFC${type}(${fields.map((field) => (Array.isArray(field) ? `(${field})` : field))});`);
    return id;
  }

  globalId = (line) => line.slice(1).padStart(22, '0');
  length = (metres) => real(metres / this.metres);
  coordinates = (point) => reals(point.map((metres) => metres / this.metres));
  point = (point) => this.add('CARTESIANPOINT', this.coordinates(point));
  direction = (vector) => this.add('DIRECTION', reals(vector));
  axes = (at, x) =>
    this.add('AXIS2PLACEMENT3D', this.point(at), x ? this.direction([0, 0, 1]) : '$', x ? this.direction(x) : '$');

  /** A line that starts with a GlobalId, an owner, a name and a description. */
  rooted(type, name, ...fields) {
    return this.add(type, `'${this.globalId(`#${this.#lines.length + 1}`)}'`, '$', name ? `'${name}'` : '$', '$', ...fields);
  }

  aggregate(whole, part) {
    this.rooted('RELAGGREGATES', '', whole, [part]);
    return part;
  }

  /** A box with a corner at `at`. */
  box([width, depth, height] = [1, 1, 1], at = [0, 0, 0]) {
    const centre = this.add('AXIS2PLACEMENT2D', this.point([width / 2, depth / 2]), '$');
    const profile = this.add('RECTANGLEPROFILEDEF', '.AREA.', '$', centre, this.length(width), this.length(depth));
    return this.add('EXTRUDEDAREASOLID', profile, this.axes(at), this.direction([0, 0, 1]), this.length(height));
  }

  /** Triangles, whose indices count from 1. */
  triangles(points, faces) {
    const list = this.add('CARTESIANPOINTLIST3D', points.map(this.coordinates));
    const indices = faces.map((face) => `(${face})`);
    return this.add('TRIANGULATEDFACESET', list, '$', '$', indices, '$');
  }

  style(rgb, transparency = 0) {
    const shading = this.add(
      'SURFACESTYLERENDERING',
      this.add('COLOURRGB', '$', ...rgb.map(real)),
      real(transparency),
      '$,$,$,$,$,$,.FLAT.',
    );
    return this.add('SURFACESTYLE', '$', '.BOTH.', [shading]);
  }

  paint(item, rgb, transparency) {
    this.add('STYLEDITEM', item, [this.style(rgb, transparency)], '$');
    return item;
  }

  body = (items, identifier = 'Body') => this.add('SHAPEREPRESENTATION', this.context, `'${identifier}'`, "'SweptSolid'", items);
  map = (items) => this.add('REPRESENTATIONMAP', this.axes([0, 0, 0]), this.body(items));
  mapped = (map, at = [0, 0, 0]) =>
    this.add('MAPPEDITEM', map, this.add('CARTESIANTRANSFORMATIONOPERATOR3D', '$,$', this.point(at), '$,$'));

  product(type, name, { items, bodies = items && [this.body(items)], at = [0, 0, 0], x, more = '$' } = {}) {
    const shape = bodies ? this.add('PRODUCTDEFINITIONSHAPE', '$,$', bodies) : '$';
    return this.rooted(type, name, '$', this.add('LOCALPLACEMENT', this.origin, this.axes(at, x)), shape, more);
  }

  /** A product in the storey: a cube, unless it is given `items`. */
  element(type, name, options = {}) {
    const element = this.product(type, name, { items: options.items ?? [this.box()], ...options });
    this.rooted('RELCONTAINEDINSPATIALSTRUCTURE', '', [element], this.storey);
    return element;
  }

  /** `values` are as a file writes them, such as `IFCBOOLEAN(.T.)`. */
  propertySet(name, values) {
    const properties = Object.entries(values).map(([key, value]) => this.add('PROPERTYSINGLEVALUE', `'${key}'`, '$', value, '$'));
    return this.rooted('PROPERTYSET', name, properties);
  }

  get text() {
    const header = ["FILE_DESCRIPTION((''),'2;1');", "FILE_NAME('','',(''),(''),'','','');", `FILE_SCHEMA(('${this.schema}'));`];
    return ['ISO-10303-21;', 'HEADER;', ...header, 'ENDSEC;', 'DATA;', ...this.#lines, 'ENDSEC;', 'END-ISO-10303-21;\n'].join(
      '\n',
    );
  }

  get bytes() {
    return new TextEncoder().encode(this.text);
  }
}
