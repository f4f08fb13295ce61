// A file's unit of length, and where on the map its own coordinates lie.
import { prefixFactor } from '../exchange-file.js';
import type { IfcFile, Line } from './file.js';
import { IFC } from './library.js';

/** A map's grid is never stretched by more than this. */
const MAX_STRETCH = 0.05;

function metresIn(file: IfcFile, unit: Line | undefined, depth = 0): number {
  const [factor] = file.follow(unit?.ConversionFactor);
  if (!factor || depth > 4) return prefixFactor(unit?.Prefix?.value);
  return (factor.ValueComponent?.value ?? 1) * metresIn(file, file.follow(factor.UnitComponent)[0], depth + 1);
}

export const unitsOf = (file: IfcFile): Line[] =>
  file.follow(file.follow(file.linesOf(IFC.IFCPROJECT)[0]?.UnitsInContext)[0]?.Units);

/** Metres in the file's unit of length. */
export function lengthUnitOf(file: IfcFile): number {
  const unit = unitsOf(file).find((each) => each.UnitType?.value === 'LENGTHUNIT');
  const metres = metresIn(file, unit);
  if (!(metres > 0 && metres < Infinity)) throw new Error(`its unit of length is ${metres} m; expected a positive length`);
  return metres;
}

/** IFC2X3 has no such entity, so buildingSMART's guide puts the same fields in a property set of the project or site. */
function mapConversionSet(file: IfcFile): Line | undefined {
  // Reading every set's name would take a twentieth of the whole time.
  if (!/ePSet_MapConversion/i.test(new TextDecoder().decode(file.bytes))) return undefined;
  const name = (id: number): unknown => file.api.GetRawLineData(file.model, id).arguments[2]?.value;
  const id = file.idsOf(IFC.IFCPROPERTYSET).find((each) => /^ePSet_MapConversion$/i.test(`${name(each)}`));
  return id && Object.fromEntries(file.follow(file.line(id).HasProperties).map((each) => [each.Name?.value, each.NominalValue]));
}

export const mapConversionOf = (file: IfcFile): Line | undefined =>
  file.linesOf(IFC.IFCMAPCONVERSION)[0] ?? (file.schema.startsWith('IFC2X') ? mapConversionSet(file) : undefined);

/** From the file's own coordinates to the map's, both in metres with Y up: 16 numbers by column. */
export function mapMatrixOf(file: IfcFile, lengthUnit: number): number[] {
  const conversion = mapConversionOf(file);
  const read = (name: string, otherwise = 0): number => {
    const value = Number(conversion?.[name]?.value ?? otherwise);
    return Number.isFinite(value) ? value : otherwise;
  };
  const nearOne = (ratio: number): boolean => Math.abs(ratio - 1) < MAX_STRETCH;
  // `Scale` should turn the file's unit into the map's, but exporters also use it for the grid's stretch alone, or leave it at 1.
  const scale = read('Scale', 1);
  const [statedUnit] = file.follow(file.follow(conversion?.TargetCRS)[0]?.MapUnit);
  const mapUnit = statedUnit ? metresIn(file, statedUnit) : nearOne(scale / lengthUnit) ? 1 : lengthUnit;
  const stretch = [(scale * mapUnit) / lengthUnit, scale].find(nearOne) ?? 1;

  const angle = Math.atan2(read('XAxisOrdinate'), read('XAxisAbscissa', 1));
  const [cos, sin] = [Math.cos(angle) * stretch, Math.sin(angle) * stretch];
  const [east, north, height] = ['Eastings', 'Northings', 'OrthogonalHeight'].map((name) => read(name) * mapUnit);
  return [cos, 0, -sin, 0, 0, stretch, 0, 0, sin, 0, cos, 0, east, height, -north, 1];
}
