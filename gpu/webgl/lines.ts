// Paints lines, each in a draw of its own.
import { project, type View } from '../../src/camera/view.js';
import type { Line } from '../../src/lines/line.js';
import { AFFINE, transform } from '../../src/math/affine.js';
import { cycles } from '../../src/math/clock.js';
import { vectorAt } from '../../src/math/vectors.js';
import { PLAIN_TEXTURE } from '../../src/models/texture.js';
import { CONTENT, LOOK } from '../../src/scene/changes.js';
import type { Content } from '../../src/scene/content.js';
import { viewTest } from '../../src/scene/measure.js';
import { alphaOf, unpackColor, WHITE } from '../../src/values/color.js';
import { amountOf, inPixels } from '../../src/values/kinds.js';
import { ORDER } from '../frame.js';
import { type Drawn, type GlFrame, type GlPainter, setUniforms, type Stage } from './stage.js';
import { ARROW, CAP, HEAD, JOIN } from './strokes.glsl.js';
import { createTable, SEGMENT, strokeMaterial, type Table } from './strokes.js';
import type { Textures } from './textures.js';
import * as three from './three.js';

interface Item {
  readonly line: Line;
  readonly mesh: Drawn;
  readonly table: Table;
  /** The start and end of each of the table's segments, by point, and what lies at each. */
  readonly pieces: number[];
  /** From end to end, in the unit of its dashes or its picture. */
  length: number;
}

const matrix = new Float64Array(AFFINE);

const isInPixels = ({ stroke: { dash, tile } }: Line): boolean => dash?.pixels ?? (!!tile && inPixels(tile));

function piecesOf({ path, stroke: { arrow } }: Line): number[] {
  const [pieces, heads]: number[][] = [[], []];
  const { segments, topology } = path;
  const goesOn = (segment: number): boolean =>
    topology !== 'segments' &&
    (topology === 'loop' || (segment >= 0 && segment < segments)) &&
    !path.isMissing((segment + segments) % segments);
  for (let segment = 0; segment < segments; segment++) {
    if (path.isMissing(segment)) continue;
    const [start, end] = [path.startOf(segment) / 3, path.endOf(segment) / 3];
    const before = goesOn(segment - 1) ? JOIN : arrow === 'start' || arrow === 'both' ? ARROW : CAP;
    const after = goesOn(segment + 1) ? JOIN : arrow === 'end' || arrow === 'both' ? ARROW : CAP;
    pieces.push(start, end, before, after);
    if (before === ARROW) heads.push(end, start, CAP, HEAD);
    if (after === ARROW) heads.push(start, end, CAP, HEAD);
  }
  return pieces.concat(heads);
}

export class Lines implements GlPainter<Line> {
  readonly #items = new Map<number, Item>();

  constructor(
    readonly stage: Stage,
    readonly textures: Textures,
  ) {}

  #make(line: Line): Item {
    const { path, stroke, pivot } = line;
    const { width, dash, cap, picture, additive, onTop } = stroke;
    const pieces = piecesOf(line);
    const table = createTable(this.stage, pieces.length / 4);
    for (let at = 0; at < pieces.length; at += 4) {
      for (let end = 0; end < 2; end++) {
        for (let axis = 0; axis < 3; axis++)
          table.floats[at * 4 + end * 4 + axis] = path.points[pieces[at + end] * 3 + axis] - pivot![axis];
        table.floats[at * 4 + 12 + end] = pieces[at + 2 + end];
      }
    }
    const material = strokeMaterial(this.stage, table, WHITE, width);
    material.uniforms.dashes.value.set(dash?.ends ?? []);
    setUniforms(material, { dashCount: dash?.ends.length ?? 0, inPixels: isInPixels(line), isAdditive: additive });
    setUniforms(material, { isRound: cap === 'round', isSquare: cap === 'square', onTop: onTop || !!(line as Content).overlay });
    if (picture) {
      material.defines.PICTURE = '';
      setUniforms(material, {
        picture: this.textures.take({ ...PLAIN_TEXTURE, picture, wrap: ['repeat', 'clamp-to-edge'] }, true, material),
      });
    }
    const item = { line, mesh: this.stage.add(new three.Mesh(table.geometry, material), 0), table, pieces, length: 0 };
    this.#measure(item, (from, to) =>
      Math.hypot(...[0, 1, 2].map((axis) => path.points[to * 3 + axis] - path.points[from * 3 + axis])),
    );
    return item;
  }

  /** Writes how far along the line each segment's ends are. */
  #measure(item: Item, between: (from: number, to: number) => number): void {
    const { pieces, table, line } = item;
    if (!line.stroke.dash && !line.stroke.picture) return;
    for (let at = 0, along = 0; at < pieces.length && pieces[at + 3] !== HEAD; at += 4) {
      table.floats[at * 4 + 3] = along = line.path.topology === 'segments' ? 0 : along;
      table.floats[at * 4 + 7] = item.length = along += between(pieces[at], pieces[at + 1]);
    }
    table.texture.needsUpdate = true;
  }

  #measureOnScreen(row: number, item: Item, view: View): void {
    this.stage.store.contentMatrix(row, matrix);
    this.#measure(item, (...points) => {
      const [a, b] = points.map((point) => project(view, transform(matrix, 0, vectorAt(item.line.path.points, point * 3))));
      return view.orthographic || Math.min(a.depth, b.depth) > 0 ? Math.hypot(a.x - b.x, a.y - b.y) : view.height;
    });
  }

  set(row: number, line: Line, bits: number): void {
    const { stage } = this;
    const { store } = stage;
    const old = this.#items.get(row);
    if (old?.line !== line) this.remove(row);
    if (!line.bounds) return;
    if (old?.line !== line) this.#items.set(row, this.#make(line));
    const { mesh, table, pieces } = this.#items.get(row)!;
    stage.showAs(mesh, row, line.pivot);
    if (!(bits & (LOOK | CONTENT))) return;
    const { colors, values, picture, additive } = line.stroke;
    const colormap = values && store.mapping.colormapOf(row);
    let isSolid = store.opacity[row] === 1 && !additive && picture?.opaque !== false;
    for (let at = 0; at < pieces.length; at += 4) {
      for (let end = 0; end < 2; end++) {
        const color = colormap?.colorOf(values!.list[pieces[at + end]]) ?? colors?.[pieces[at + end]] ?? store.colorOf(row);
        table.floats[(at / 4) * SEGMENT + 8 + end * 2] = color & 0xffffff;
        table.floats[(at / 4) * SEGMENT + 9 + end * 2] = alphaOf(color);
        isSolid &&= alphaOf(color) === 1;
      }
    }
    table.texture.needsUpdate = true;
    const onTop: boolean = mesh.material.uniforms.onTop.value;
    setUniforms(mesh.material, { color: unpackColor(WHITE).with(3, store.opacity[row]) });
    Object.assign(mesh.material, { transparent: !isSolid || onTop, depthWrite: isSolid && !onTop });
    mesh.renderOrder = mesh.material.transparent ? stage.orderOf(row, onTop) : ORDER.lines;
  }

  remove(row: number): void {
    this.stage.remove(this.#items.get(row)?.mesh);
    this.#items.delete(row);
  }

  prepare(frame: GlFrame): void {
    const inView = viewTest(this.stage.store, frame.view);
    for (const [row, item] of this.#items) {
      const { line, mesh } = item;
      const { dash, dashOffset, flow, picture, tile } = line.stroke;
      mesh.visible = !!(line as Content).overlay || inView(row);
      if (!mesh.visible || !(dash || picture)) continue;
      if (isInPixels(line)) this.#measureOnScreen(row, item, frame.wholeView ?? frame.view);
      const flowed = (period: number): number => cycles(flow / period, frame.time) * period;
      const period = tile ? amountOf(tile) : item.length;
      setUniforms(mesh.material, { dashShift: dashOffset - flowed(dash?.period ?? 1), tile: [period, flowed(period)] });
      frame.animating ||= !!flow;
    }
  }
}
