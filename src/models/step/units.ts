// A STEP file's units, as multiples of SI's.
import { prefixFactor } from '../exchange-file.js';
import { type Entity, fieldsOf, listOf, type StepFile, type Value } from './file.js';

/** A yard may be 3 feet, of 12 inches, of 25.4 mm. More steps than this are a loop. */
const MAX_STEPS = 6;
/** A derived unit multiplies at most the seven base units. */
const MAX_FACTORS = 7;

function sizeOf(file: StepFile, unit: Entity, steps: number): number {
  if (steps > MAX_STEPS) throw new Error(`the unit #${unit.id} is defined by itself`);
  const { parts } = unit;
  if (parts.has('SI_UNIT')) {
    const [prefix, name] = parts.get('SI_UNIT')!.slice(-2);
    return prefixFactor(String(prefix).slice(1, -1)) * (name === '.GRAM.' ? 1e-3 : 1);
  }
  if (parts.has('CONVERSION_BASED_UNIT')) {
    const [value, of] = fieldsOf(file.at(parts.get('CONVERSION_BASED_UNIT')!.at(-1)), 'MEASURE_WITH_UNIT');
    return measure(file, value, of, steps + 1);
  }
  const factors = listOf(fieldsOf(unit, 'DERIVED_UNIT')[0]).slice(0, MAX_FACTORS);
  return factors
    .map((factor) => file.fieldsAt(factor))
    .reduce((size, [of, power]) => size * measure(file, 1, of, steps + 2) ** Number(power), 1);
}

/** `value` of `unit`, in SI. */
export const measure = (file: StepFile, value: Value, unit: Value, steps = 0): number =>
  Number(value) * sizeOf(file, file.at(unit), steps);

/** The metres in a length of a representation's context. With no unit it is in millimetres, as the library takes it. */
export function metresOf(file: StepFile, context: Value): number {
  const units = listOf(file.at(context).parts.get('GLOBAL_UNIT_ASSIGNED_CONTEXT')?.at(-1));
  const length = units.find((unit) => file.at(unit).parts.has('LENGTH_UNIT'));
  return length ? measure(file, 1, length) : 0.001;
}
