// Which of a file's objects are parts of the model, and what holds each.
import { type IfcFile, referencesIn } from './file.js';
import { IFC } from './library.js';

export interface Structure {
  /** The lines of the project and its products. What gives a building its outline is first, so that a preview has it early. */
  readonly ids: number[];
  /** It has no cycles. */
  readonly parents: Map<number, number>;
  /** Volumes of air, which would hide the building. */
  readonly spaces: Set<number>;
  /** For an element, the space that it is in. */
  readonly rooms: Map<number, number>;
  /** What is left out unless it has faces, such as grids and ports. */
  readonly optional: Set<number>;
  /** Lines in the tree that do not fit the schema, such as entities of a later one. */
  readonly unreadable: number[];
}

/** Makes a top of one node in each ring of parents. */
export function breakCycles(parents: Map<number, number>): void {
  const firstReachedFrom = new Map<number, number>();
  for (const start of parents.keys()) {
    let id: number | undefined = start;
    for (; id !== undefined && !firstReachedFrom.has(id); id = parents.get(id)) firstReachedFrom.set(id, start);
    if (id !== undefined && firstReachedFrom.get(id) === start) parents.delete(id);
  }
}

export function readStructure(file: IfcFile): Structure {
  const projects = file.idsOf(IFC.IFCPROJECT);
  const outline = file.idsOf(IFC.IFCSITE, IFC.IFCSLAB, IFC.IFCROOF, IFC.IFCCOLUMN, IFC.IFCWALL);
  const ids = new Set([...projects, ...outline, ...file.idsOf(IFC.IFCPRODUCT)]);
  for (const id of file.idsOf(IFC.IFCFEATUREELEMENTSUBTRACTION, IFC.IFCVIRTUALELEMENT)) ids.delete(id);
  const spaces = new Set(file.idsOf(IFC.IFCSPACE, IFC.IFCSPATIALZONE, IFC.IFCEXTERNALSPATIALELEMENT));
  const kept = new Set([...projects, ...spaces, ...file.idsOf(IFC.IFCELEMENT, IFC.IFCSPATIALSTRUCTUREELEMENT)]);

  const parents = new Map<number, number>();
  const link = (relation: number, whole: string, parts: string): void => {
    for (const line of file.linesOf(relation)) {
      const [parent] = referencesIn(line[whole]);
      if (!ids.has(parent) || !kept.has(parent)) continue;
      for (const child of referencesIn(line[parts])) if (!parents.has(child)) parents.set(child, parent);
    }
  };
  // Some exporters also list an assembly's parts under the storey, so assemblies come first.
  link(IFC.IFCRELAGGREGATES, 'RelatingObject', 'RelatedObjects');
  link(IFC.IFCRELCONTAINEDINSPATIALSTRUCTURE, 'RelatingStructure', 'RelatedElements');
  link(IFC.IFCRELNESTS, 'RelatingObject', 'RelatedObjects');
  for (const id of ids) if (projects.length && !parents.has(id)) parents.set(id, projects[0]);
  for (const id of projects) parents.delete(id);
  breakCycles(parents);

  // Furniture goes beside its room, so that colouring the room does not colour it.
  const rooms = new Map([...parents].filter(([id, parent]) => spaces.has(parent) && !spaces.has(id)));
  for (const [id, room] of rooms) {
    let above: number | undefined = room;
    while (above !== undefined && spaces.has(above)) above = parents.get(above);
    if (above === undefined) parents.delete(id);
    else parents.set(id, above);
  }
  const optional = new Set([...ids].filter((id) => !kept.has(id)));
  const unreadable = [...parents.keys()].filter((id) => !ids.has(id) && file.typeOf(id) && !file.line(id).type);
  return { ids: [...ids], parents, spaces, rooms, optional, unreadable };
}

/** For each type in use, and each product that the schema has, the types that it is a kind of. */
export function supertypesOf(file: IfcFile, used: Set<number>): Record<string, string[]> {
  const families = Object.entries(file.subtypes);
  const above = (type: number): string[] => families.flatMap(([key, below]) => (below.includes(type) ? file.typeName(+key) : []));
  return Object.fromEntries([...used, ...file.subtypes[IFC.IFCPRODUCT]].map((type) => [file.typeName(type), above(type)]));
}
