// Collects what a file says of each product, so that the file and web-ifc can be let go.
import { cached } from '../../math/arrays.js';
import { type IfcFile, type Line, referencesIn } from './file.js';
import { mapConversionOf, unitsOf } from './georeference.js';
import { IFC } from './library.js';
import { type Json, TableWriter } from './property-table.js';
import type { PropertyTable } from './types.js';

/** How deep properties and materials may nest. It also ends a file's cycles. */
const MAX_DEPTH = 4;
/** The attributes by which a material's usage, set or list leads to its members. */
const MATERIAL_MEMBERS = [
  'ForLayerSet',
  'ForProfileSet',
  'MaterialLayers',
  'MaterialProfiles',
  'MaterialConstituents',
  'Materials',
];

/** Undefined for a reference, or for what is unset. */
function plain(attribute: Line | Line[] | null | undefined): unknown {
  if (Array.isArray(attribute)) {
    const items = attribute.map(plain);
    return items.every((item) => item === undefined) ? undefined : items;
  }
  if (typeof attribute !== 'object') return attribute;
  return attribute?.type === IFC.REF ? undefined : (attribute?.value ?? undefined);
}

/** The attributes that are set, and are not references. */
function attributesOf(line: Line, ...except: string[]): Json {
  const attributes: Json = {};
  for (const name in line) {
    const value = plain(line[name]);
    if (value !== undefined && name !== 'expressID' && name !== 'type' && !except.includes(name)) attributes[name] = value;
  }
  return attributes;
}

function valueOf(file: IfcFile, property: Line, depth: number): unknown {
  const members = property.HasProperties ?? property.HasQuantities;
  if (members) return depth < MAX_DEPTH ? valuesOf(file, members, depth + 1) : null;
  if ('NominalValue' in property) return plain(property.NominalValue) ?? null;
  if ('PropertyReference' in property) return attributesOf(file.follow(property.PropertyReference)[0] ?? {});
  // A quantity or a list has one more attribute, whose name depends on its kind. A range or a table has several.
  const fields = attributesOf(property, 'Name', 'Description', 'Specification', 'Formula');
  const values = Object.values(fields);
  return values.length > 1 || 'UpperBoundValue' in property ? fields : (values[0] ?? null);
}

const valuesOf = (file: IfcFile, properties: Line[], depth = 0): Json =>
  Object.fromEntries(
    file.follow(properties).flatMap((each) => (each.Name ? [[each.Name.value, valueOf(file, each, depth)]] : [])),
  );

/** A set of properties or of quantities, under its name. Some, such as a door's lining, have attributes instead. */
function setOf(file: IfcFile, id: number): Json {
  const set = file.line(id);
  const members = set.HasProperties ?? set.Quantities;
  const values = members ? valuesOf(file, members) : attributesOf(set, 'GlobalId', 'Name');
  return set.type ? { [set.Name?.value || file.typeName(set.type)]: values } : {};
}

function materialsOf(file: IfcFile, line: Line, depth = 0): Json[] {
  const members = MATERIAL_MEMBERS.map((name) => line[name]).find(Boolean);
  if (members) return depth < MAX_DEPTH ? file.follow(members).flatMap((member) => materialsOf(file, member, depth + 1)) : [];
  return line.type ? [{ ...attributesOf(line), ...attributesOf(file.follow(line.Material)[0] ?? {}) }] : [];
}

function classificationOf(file: IfcFile, id: number): Json {
  const reference = file.line(id);
  const system = file.follow(reference.ReferencedSource)[0]?.Name?.value ?? '';
  return { Classifications: { [system]: attributesOf(reference) } };
}

function projectFacts(file: IfcFile): Json {
  const nameOf = (unit: Line): string => `${unit.Prefix?.value ?? ''}${(unit.Name ?? unit.Currency)?.value}`;
  const units = unitsOf(file).filter((unit) => unit.Name || unit.Currency);
  const conversion = mapConversionOf(file);
  return {
    Schema: file.schema,
    Units: Object.fromEntries(units.map((unit) => [unit.UnitType?.value ?? 'MONETARYUNIT', nameOf(unit)])),
    MapConversion: conversion && { ...attributesOf(conversion), TargetCRS: file.follow(conversion.TargetCRS)[0]?.Name?.value },
  };
}

/** For each object, the lines that one kind of relation ties it to. */
function relatedBy(file: IfcFile, relation: number, relating: string): (id: number) => number[] {
  const related = new Map<number, number[]>();
  for (const line of file.linesOf(relation))
    for (const object of referencesIn(line.RelatedObjects))
      cached(related, object, () => []).push(...referencesIn(line[relating]));
  return (id) => related.get(id) ?? [];
}

/** `rooms` has the space that each element is in. */
export function readProperties(file: IfcFile, products: Line[], rooms: Map<number, number>): PropertyTable {
  const table = new TableWriter();
  const setsOf = relatedBy(file, IFC.IFCRELDEFINESBYPROPERTIES, 'RelatingPropertyDefinition');
  const typesOf = relatedBy(file, IFC.IFCRELDEFINESBYTYPE, 'RelatingType');
  const materialIdsOf = relatedBy(file, IFC.IFCRELASSOCIATESMATERIAL, 'RelatingMaterial');
  const classesOf = relatedBy(file, IFC.IFCRELASSOCIATESCLASSIFICATION, 'RelatingClassification');
  const set = (id: number): number[] => table.shared(id, () => setOf(file, id));
  const recordsOf = (object: number): number[][] => [
    ...setsOf(object).map(set),
    ...materialIdsOf(object).map((id) => table.shared(id, () => ({ Materials: materialsOf(file, file.line(id)) }))),
    ...classesOf(object).map((id) => table.shared(id, () => classificationOf(file, id))),
  ];
  const ofTypes = new Map<number, number[][]>();
  const recordsOfType = (id: number): number[][] =>
    cached(ofTypes, id, () => {
      const type = file.line(id);
      return [
        table.shared(id, () => ({ Type: attributesOf(type) })),
        ...referencesIn(type.HasPropertySets).map(set),
        ...recordsOf(id),
      ];
    });

  for (const product of products) {
    const id = product.expressID;
    const own = { ...attributesOf(product), ...(product.type === IFC.IFCPROJECT && projectFacts(file)) };
    const room = rooms.has(id) ? { Space: attributesOf(file.line(rooms.get(id))) } : {};
    // The type's come first, since a product's own values take their place.
    table.addProduct({ ...own, ...room }, [...typesOf(id).flatMap(recordsOfType), ...recordsOf(id)]);
  }
  return table.finish();
}
