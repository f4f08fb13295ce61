// What slicers keep beside the standard's files: names, filaments, and which volumes are not printed.
import { messageOf } from '../../message.js';
import type { Archive } from '../zip/archive.js';
import type { SourceObject } from './document.js';
import { hexColor } from './looks.js';
import { type Attributes, type Pieces, readXml } from './xml.js';

export interface Settings {
  name?: string;
  /** Counted from 1. Default: that of what holds it. */
  filament?: number;
  /** What it is, if it is not printed. */
  helper?: string;
}

export interface ObjectSettings extends Settings {
  /** From PrusaSlicer: runs of its triangles. */
  readonly volumes: (Settings & { readonly from: number; readonly to: number })[];
  /** From Bambu Studio and OrcaSlicer: its components. */
  readonly parts: (Settings & { readonly id: number })[];
}

export interface SlicerProject {
  /** By id in the main file. */
  readonly objects: Map<number, ObjectSettings>;
  /** Packed. */
  readonly filaments: (number | undefined)[];
}

export const NEGATIVE = 'negative';

/** By PrusaSlicer's `volume_type`, Bambu Studio's `subtype` or Cura's setting. */
const HELPERS = new Map(
  Object.entries({
    modifier: ['ParameterModifier', 'modifier_part', 'infill_mesh', 'cutting_mesh'],
    [NEGATIVE]: ['NegativeVolume', 'negative_part'],
    'support-blocker': ['SupportBlocker', 'support_blocker', 'anti_overhang_mesh'],
    'support-enforcer': ['SupportEnforcer', 'support_enforcer'],
  }).flatMap(([helper, names]) => names.map((name) => [name, helper])),
);

/** Cura writes its settings into the object itself. */
export function curaHelperOf({ properties }: SourceObject): string | undefined {
  const chosen = Object.keys(properties).filter((key) => /^true$/i.test(properties[key]));
  return chosen.map((key) => HELPERS.get(key.replace(/^cura:/, ''))).find(Boolean);
}

function readObjects(name: string, pieces: Pieces, objects: SlicerProject['objects']): Promise<void> {
  let object: ObjectSettings | undefined;
  let subject: Settings | undefined;
  const open = (tag: string, { id, firstid, lastid, subtype = '', key, value = '' }: Attributes): void => {
    if (tag === 'object') subject = objects.set(Number(id), (object = { volumes: [], parts: [] })).get(Number(id));
    else if (!object || !subject) return;
    else if (tag === 'volume')
      subject = object.volumes[object.volumes.push({ from: Number(firstid), to: Number(lastid) + 1 }) - 1];
    else if (tag === 'part') subject = object.parts[object.parts.push({ id: Number(id), helper: HELPERS.get(subtype) }) - 1];
    else if (key === 'name') subject.name = value.trim();
    else if (key === 'extruder') subject.filament = Number(value) || undefined;
    else if (key === 'volume_type') subject.helper = HELPERS.get(value);
    else if (key === 'modifier' && value === '1') subject.helper ??= 'modifier';
  };
  const close = (tag: string): void => {
    if (tag === 'object') object = undefined;
    if (tag === 'volume' || tag === 'part') subject = object;
  };
  return readXml(name, pieces, { open, close });
}

/** An extruder's own colour, where it has one, stands for its filament's. */
function prusaFilaments(config: string): SlicerProject['filaments'] {
  const colorsOf = (line: RegExp): SlicerProject['filaments'] =>
    line.exec(config)?.[1].replaceAll('"', '').split(';').map(hexColor) ?? [];
  const [extruders, filaments] = [/^; extruder_colour = (.*)/m, /^; filament_colour = (.*)/m].map(colorsOf);
  return Array.from({ length: Math.max(extruders.length, filaments.length) }, (_, at) => extruders[at] ?? filaments[at]);
}

const bambuFilaments = (config: string): SlicerProject['filaments'] => [JSON.parse(config).filament_colour].flat().map(hexColor);

export async function readSlicerProject(archive: Archive, report: (problem: string) => void): Promise<SlicerProject> {
  const objects: SlicerProject['objects'] = new Map();
  for (const name of ['Slic3r_PE_model', 'model_settings']) {
    const entry = archive.find(`Metadata/${name}.config`);
    try {
      if (entry) await readObjects(entry.name, archive.pieces(entry), objects);
    } catch (error) {
      objects.clear();
      report(`its slicer's names and settings are left out: ${messageOf(error)}`);
    }
  }
  for (const [name, read] of Object.entries({ project_settings: bambuFilaments, Slic3r_PE: prusaFilaments })) {
    const entry = archive.find(`Metadata/${name}.config`);
    try {
      if (entry) return { objects, filaments: read(new TextDecoder().decode(archive.read(entry))) };
    } catch (error) {
      report(`the colours of its filaments are left out: ${messageOf(error)}`);
    }
  }
  return { objects, filaments: [] };
}
