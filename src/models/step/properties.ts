// What a STEP file says of a product besides its shape.
import { type Entity, fieldsOf, listOf, type StepFile, textOf, type Value } from './file.js';
import { measure } from './units.js';

const MEASURE = ['REPRESENTATION_ITEM', 'MEASURE_WITH_UNIT'];

/** From a PRODUCT_DEFINITION. */
export function identityOf(file: StepFile, definition: Entity) {
  const [revision, , product] = file.fieldsAt(fieldsOf(definition, 'PRODUCT_DEFINITION')[2]);
  const [partNumber, name, description] = file.fieldsAt(product).map(textOf);
  return { name: name ?? partNumber, partNumber, description, revision: textOf(revision) };
}

/** The name and value of an item that is text or a number. Measures are in SI units. */
function entryOf(file: StepFile, item: Value): [string, Value][] {
  const entity = file.at(item);
  const [name, value, unit] = fieldsOf(entity, ...MEASURE);
  if (typeof name !== 'string') return [];
  if (entity.parts.has('MEASURE_REPRESENTATION_ITEM')) return [[name, +measure(file, value, unit).toPrecision(12)]];
  if (entity.type === 'BOOLEAN_REPRESENTATION_ITEM') return [[name, String(value === '.T.')]];
  return /^(DESCRIPTIVE|VALUE|INTEGER|REAL)_REPRESENTATION_ITEM$/.test(entity.type) ? [[name, value]] : [];
}

/** Its identity and material, and a set of values for each name of a PROPERTY_DEFINITION. */
export function propertiesOf(file: StepFile, definition: Entity): object {
  const users = (ids: number[], type: string, index: number): Entity[] => ids.flatMap((id) => file.usersOf(id, type, index));
  const idsOf = (entities: Entity[]): number[] => entities.map(({ id }) => id);
  const shapes = idsOf(users([definition.id], 'PRODUCT_DEFINITION_SHAPE', 2));
  const subjects = [definition.id, ...shapes, ...idsOf(users(shapes, 'SHAPE_ASPECT', 2))];

  const sets = new Map<string, Map<string, Value>>();
  for (const property of users(subjects, 'PROPERTY_DEFINITION', 2)) {
    const name = textOf(fieldsOf(property)[0]) ?? 'attributes';
    const set = sets.get(name) ?? new Map<string, Value>();
    for (const link of users([property.id], 'PROPERTY_DEFINITION_REPRESENTATION', 0)) {
      const items = listOf(file.fieldsAt(fieldsOf(link)[1])[1]);
      for (const [key, value] of items.flatMap((item) => entryOf(file, item)))
        if (!set.has(key || name)) set.set(key || name, value);
    }
    if (set.size) sets.set(name, set);
  }

  const [designation] = users([definition.id], 'MATERIAL_DESIGNATION', 1);
  const [stock] = users([definition.id], 'MAKE_FROM_USAGE_OPTION', 3);
  const material = designation ? textOf(fieldsOf(designation)[0]) : stock && identityOf(file, file.at(fieldsOf(stock)[4])).name;
  const { partNumber, description, revision } = identityOf(file, definition);
  return {
    partNumber,
    description,
    revision,
    material,
    ...Object.fromEntries([...sets].map(([name, set]) => [name, Object.fromEntries(set)])),
  };
}
