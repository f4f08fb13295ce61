// The late part of <d3-legend>: follows its colormap, and gives the scene's legends its figure.
import { alongBar, barPicture, barTicksOf, swatchesOf } from '../../src/charts/color-key.js';
import { GuideRows } from '../../src/scene/guide-rows.js';
import { isHorizontal } from '../../src/charts/legend-layout.js';
import { type LegendFigure, Legends } from '../../src/charts/legends.js';
import type { Colormap } from '../../src/data/colormap.js';
import type { Vec2 } from '../../src/math/types.js';
import { CONTENT } from '../../src/scene/changes.js';
import { SCHEMES } from '../../src/data/schemes.js';
import type { Picture } from '../../src/scene/picture.js';
import { colorOf } from '../core/colors.js';
import { colormapOf } from '../core/data-attributes.js';
import type { D3Legend } from '../d3-legend.js';
import { ANCHOR_POINTS } from '../labels/attributes.js';
import { checkedFormat } from './formats.js';
import { letteringOf } from '../labels/lettering.js';
import { addGuideFeatures } from './features.js';
import { SpokenText } from './spoken-text.js';

// In ems.
const HALO = 0.1;
const TITLE_WIDTH = { level: 24, standing: 8.5 };

export class Legend {
  readonly #legends: Legends;
  readonly #rows: GuideRows;
  readonly #spoken: SpokenText;
  #colormap?: Colormap;
  /** A new domain keeps the pictures: of a standing bar, and of a level one. */
  readonly #bars: { inputs: unknown[]; picture: Picture }[] = [];

  constructor(readonly element: D3Legend) {
    const { store } = element.sceneHost!;
    addGuideFeatures(element.sceneHost!);
    this.#legends = Legends.of(store);
    this.#rows = new GuideRows(store, element.storeRow, false);
    this.#spoken = new SpokenText(element);
  }

  readonly #changed = (): void => this.element.invalidate(CONTENT);

  #follow(colormap?: Colormap): void {
    this.#colormap?.watchers.delete(this.#changed);
    (this.#colormap = colormap)?.watchers.add(this.#changed);
  }

  update(): void {
    const colormap = colormapOf(this.element, 'for');
    this.#follow(colormap);
    this.#spoken.text = '';
    if (!colormap) return this.#legends.set(this.#rows);
    // A colormap that another copy of the library made may lack the schemes, which this copy has by now.
    const { settings } = colormap;
    if (!colormap.palette.length) colormap.configure({ ...settings, scheme: SCHEMES.get(settings.scheme as string) });
    const { element } = this;
    // A narrow view has no room at its side.
    const portrait = element.isSet('anchor') ? undefined : this.#figureOf(colormap, ANCHOR_POINTS.bottom);
    this.#legends.set(this.#rows, { ...this.#figureOf(colormap, ANCHOR_POINTS[element.parsed.anchor]), portrait });
  }

  #figureOf(colormap: Colormap, anchor: Vec2): LegendFigure {
    const { element } = this;
    const level = isHorizontal(anchor);
    const { set, color, fontSize } = letteringOf(element, { halo: HALO, maxWidth: TITLE_WIDTH[level ? 'level' : 'standing'] });
    const { label } = colormap.settings;
    const options = { format: checkedFormat(element, 'format'), ticks: element.parsed.ticks };
    const { unknownLabel } = element.parsed;
    const classes = swatchesOf(colormap, options);
    const unknown = colormap.showsUnknown && unknownLabel !== 'none' ? [{ color: colormap.unknown, text: unknownLabel }] : [];
    const swatches = [...(classes ?? []), ...unknown];
    const ticks = classes ? [] : barTicksOf(colormap, options);
    this.#spoken.text = SpokenText.listing(label, [...ticks, ...swatches]);
    const common = {
      anchor,
      fontSize,
      color: colorOf(element, 'color') ?? color,
      title: label ? set(label) : undefined,
      swatches: swatches.map((swatch) => ({ ...swatch, text: set(swatch.text) })),
    };
    if (classes) return common;
    const inputs = [colormap.palette, alongBar(colormap, colormap.domain[0]) > 0.5];
    if (!this.#bars[+level]?.inputs.every((input, at) => input === inputs[at]))
      this.#bars[+level] = { inputs, picture: barPicture(colormap, level) };
    const placed = ticks.map(({ value, rank, text }) => ({ at: alongBar(colormap, value), rank, text: set(text) }));
    return { ...common, ticks: placed, bar: this.#bars[+level].picture };
  }

  destroy(): void {
    this.#follow();
    this.#legends.set(this.#rows);
    this.#rows.destroy();
    this.#spoken.destroy();
  }
}
