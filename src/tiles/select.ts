// Chooses the tiles that some views need. The worst error on screen is always mended next, so a budget goes where it shows most.
import FlatQueue from 'flatqueue';
import { requestErrorOf } from './requests.js';
import type { Tile } from './tile.js';
import { distanceTo, radiusOf, type TileView } from './volume.js';

/** A tile that is wanted. */
export interface Choice {
  readonly tile: Tile;
  readonly parent?: Choice;
  /** As from `scaleAt`, in the view that needs it most. */
  readonly scale: number;
  /** It, with its descendants, is to take the place of an ancestor's content. */
  readonly replaces: boolean;
  readonly children: Choice[];
  /** Children in view that are not wanted after all, since they would add too little or there is no room. */
  readonly skipped: Tile[];
}

export interface SelectOptions {
  readonly views: readonly TileView[];
  /** In bytes. */
  readonly room: number;
  bytesOf(tile: Tile): number;
  /** Part of a tile can stand in for one child, as in a pyramid of images. Otherwise all its children replace it at once. */
  readonly isPyramid: boolean;
}

export interface Selection {
  /** The most needed first, and each after its parent. The first is the root. */
  readonly choices: Choice[];
  /** More would have been chosen, had there been room. */
  readonly isShort: boolean;
}

/** Leaving out all that lies in a tile errs by this share of its radius at least, whatever its file says. */
const OMISSION = 0.25;

function scaleOf({ volume, spec: { requestVolume } }: Tile, views: readonly TileView[]): number {
  let most = 0;
  for (const view of views)
    if (volume && !(requestVolume && distanceTo(requestVolume, view.eye) > 1e-6)) most = Math.max(most, view.scaleAt(volume));
  return most;
}

/** A pyramid may start at any level, and ends at the first that is missing after that. */
function endsPyramid({ tile, parent }: Choice): boolean {
  if (!requestErrorOf(tile.failure?.error)?.isMissing) return false;
  while (parent && !parent.tile.drawable) parent = parent.parent;
  return !!parent;
}

export function select(root: Tile, { views, room, bytesOf, isPyramid }: SelectOptions): Selection {
  const choices: Choice[] = [];
  /** Each step is some children of one tile, which come together or not at all. */
  const steps = new FlatQueue<Choice[]>();

  function refine(choice: Choice): void {
    const { tile, parent, scale, replaces } = choice;
    const { draws } = tile;
    // What replaces a tile should cover all of it, or a turn of the camera would bring that tile back. Far out of view, that costs too much.
    const needsCover = replaces && !draws && !!(scale || parent!.scale || tile.isLink);
    const error = draws || isPyramid || !tile.volume ? tile.error : Math.max(tile.error, radiusOf(tile.volume.box) * OMISSION);
    if (!(needsCover || error * scale > 1 || !parent) || (isPyramid && endsPyramid(choice))) return;
    const isReplacedWhole = needsCover || (draws && !tile.spec.adds && !isPyramid);
    const children = tile.children
      .map((child) => choose(child, choice, isReplacedWhole))
      .filter((child) => child.scale || (isReplacedWhole && child.tile.volume && !child.tile.spec.requestVolume));
    if (!isReplacedWhole) {
      for (const child of children) {
        if (error * child.scale > 1) steps.push([child], -error * child.scale);
        else choice.skipped.push(child.tile);
      }
    } else if (needsCover ? children.length : children.some((child) => child.scale)) {
      steps.push(children, needsCover && scale ? -Infinity : -error * scale);
    }
  }

  function choose(tile: Tile, parent?: Choice, replaces = false): Choice {
    return { tile, parent, replaces, scale: scaleOf(tile, views), children: [], skipped: [] };
  }

  let isShort = false;
  for (let step: Choice[] | undefined = [choose(root)]; step; step = steps.pop()) {
    const { parent } = step[0];
    const bytes = step.reduce((sum, { tile }) => sum + bytesOf(tile), 0);
    if (parent && bytes > room) {
      for (const { tile } of step) parent.skipped.push(tile);
      isShort = true;
      continue;
    }
    room -= bytes;
    for (const choice of step) {
      choices.push(choice);
      parent?.children.push(choice);
      refine(choice);
    }
  }
  return { choices, isShort };
}

/** Lists the loaded tiles to show for a choice, and returns whether they leave no hole in view. */
export function listShown({ tile, scale, children, skipped }: Choice, shown: Tile[]): boolean {
  const start = shown.length;
  let areChildrenWhole = !skipped.length;
  for (const child of children) if (!listShown(child, shown)) areChildrenWhole = false;
  const isReplaced = !tile.spec.adds && children.length > 0 && areChildrenWhole && (scale > 0 || !tile.drawable);
  if (isReplaced) return true;
  if (!tile.drawable) return !scale || (tile.isLoaded && areChildrenWhole);
  if (!tile.spec.adds) shown.length = start;
  shown.push(tile);
  return true;
}
