// Watches for what can change a scene's styles. To hear of the changes themselves would take a transition on every shape.
import type { Cascade } from './cascade.js';
import type { Reach, Volatile } from './reach.js';
import type { Root } from './roots.js';
import { ANY, joinSelectors, PAGE_STATE, STRUCTURAL } from './selectors.js';
import { declarationsIn, type Sheet, sheetsOf } from './sheets.js';

/** After these, `:hover`, `:checked` and the like may match other elements. */
const STATE_EVENTS = 'pointerover pointerout pointerdown pointerup click focusin focusout input change toggle'.split(' ');
const NOTHING: ReadonlySet<Element> = new Set();

const fingerprintOf = (style: string | null): string => `${[...declarationsIn(style ?? '')]}`;

export class Causes {
  /** The roots above the scene, and those of the components inside it. */
  readonly roots = new Set<Root>();
  readonly #outerRoots = new Set<Root>();
  readonly #sheets = new Map<Root, { sheets: Sheet[]; key: string }>();
  readonly #mutations = new MutationObserver((records) => {
    this.#take(records);
    this.cascade.update();
  });
  readonly #resizes: ResizeObserver;
  readonly #window: Window;
  readonly #connection = new AbortController();
  #observing = false;
  #media: MediaQueryList[] = [];
  #containers: Element[] = [];
  #environment = '';
  /** Tests that pick the volatile selectors to match again. */
  #suspects = new Set<RegExp | string>();
  #frame = 0;
  #afterEvent = false;

  constructor(readonly cascade: Cascade) {
    const window = (this.#window = cascade.host.window);
    const { signal } = this.#connection;
    this.#resizes = new window.ResizeObserver(this.nextFrame);
    signal.addEventListener('abort', () => {
      window.cancelAnimationFrame(this.#frame);
      this.#unwatch();
    });
    for (const type of ['resize', 'hashchange']) window.addEventListener(type, this.#onEvent, { signal });
    for (const element of cascade.ancestors) this.#outerRoots.add(element.getRootNode() as Root);
    for (const root of this.#outerRoots) {
      this.roots.add(root);
      for (const type of [...STATE_EVENTS, 'load']) root.addEventListener(type, this.#onEvent, { signal, capture: true });
    }
  }

  stop(): void {
    this.#connection.abort();
  }

  /** True if it is new. */
  addRoot(root: Root): boolean {
    return !this.roots.has(root) && !!this.roots.add(root);
  }

  readonly #onEvent = ({ type, target }: Event): void => {
    if (type === 'load' ? !('sheet' in target!) : !this.cascade.active) return;
    this.#afterEvent = true;
    this.nextFrame();
  };

  /** Updates the scene in the next animation frame. It draws only if that changes something. */
  readonly nextFrame = (): void => {
    this.#frame ||= this.#window.requestAnimationFrame(() => {
      this.#frame = 0;
      // By now the event's listeners have run, and it has had its default action.
      if (this.#afterEvent) {
        this.suspect(PAGE_STATE);
        this.cascade.mayAnimate();
      }
      this.#afterEvent = false;
      this.cascade.update();
    });
  };

  /** Whether the sheets differ from last time. Components inside the scene may be many, so only an audit looks at theirs again. */
  readSheets(audit: boolean): boolean {
    let changed = false;
    for (const root of audit || this.#sheets.size < this.roots.size ? this.roots : this.#outerRoots) {
      if (!root.isConnected) {
        this.roots.delete(root);
        changed = this.#sheets.delete(root) || changed;
        continue;
      }
      const sheets = sheetsOf(root, audit);
      const key = sheets.map(({ version, native }) => version + native.media.mediaText).join();
      changed ||= key !== this.#sheets.get(root)?.key;
      this.#sheets.set(root, { sheets, key });
    }
    return changed;
  }

  get sheets(): [Root, Sheet][] {
    return [...this.#sheets].flatMap(([root, { sheets }]) => sheets.map((sheet): [Root, Sheet] => [root, sheet]));
  }

  #unwatch(): void {
    this.#mutations.disconnect();
    this.#resizes.disconnect();
    for (const query of this.#media) query.onchange = null;
  }

  /** Watches for what these rules depend on. With none that could reach a shape, that is nothing. */
  watch(reach: Reach): void {
    this.takeRecords();
    this.#unwatch();
    this.suspect(ANY);
    const { active, ancestors } = this.cascade;
    this.#observing = active || !!reach.selector || !!reach.scopeSelector;
    this.#media = this.#observing ? Array.from(reach.media, (query) => this.#window.matchMedia(query)) : [];
    for (const query of this.#media) query.onchange = this.nextFrame;
    this.#containers = reach.hasContainerQueries
      ? [...ancestors].filter((element) => getComputedStyle(element).containerType !== 'normal')
      : [];
    for (const container of this.#containers) this.#resizes.observe(container);
    if (!this.#observing) return;
    const attributeFilter = reach.unreadable ? undefined : [...reach.attributes];
    for (const root of this.roots)
      this.#mutations.observe(root, { subtree: true, attributeOldValue: true, attributeFilter, childList: active });
  }

  /** Whether a media query or the size of a container has changed since last time. */
  environmentChanged(): boolean {
    if (!this.#observing) return false;
    const before = this.#environment;
    const sizes = this.#containers.map(({ clientWidth, clientHeight }) => [clientWidth, clientHeight]);
    return before !== (this.#environment = `${this.#media.map(({ matches }) => matches)} ${sizes}`);
  }

  takeRecords(): void {
    if (this.#observing) this.#take(this.#mutations.takeRecords());
  }

  #take(records: readonly MutationRecord[]): void {
    const { cascade } = this;
    const { volatile, unreadable } = cascade.reach;
    let lastName, lastOld, lastValue;
    for (const { target, attributeName: name, oldValue } of records) {
      const element = target as Element;
      if (!name) {
        // It may have been a <style>.
        cascade.recheck();
        this.suspect(STRUCTURAL);
        continue;
      }
      // Where any attribute might be in a selector, those that move shapes in every frame are taken not to be.
      if (unreadable && /^(position|rotation|scale|quaternion|matrix|size|points)$/.test(name)) continue;
      const isOurs = cascade.concerns(element);
      if (name === 'style' && !isOurs) continue;
      const value = element.getAttribute(name);
      if (value === oldValue || (name === 'style' && fingerprintOf(value) === fingerprintOf(oldValue))) continue;
      if (isOurs) cascade.restyle(element);
      // A script mostly makes one change to many elements, which all have the same suspects.
      if (name === lastName && oldValue === lastOld && value === lastValue) continue;
      [lastName, lastOld, lastValue] = [name, oldValue, value];
      if (unreadable) this.suspect(STRUCTURAL);
      if (!volatile.length) continue;
      this.suspect(`[${name}`);
      if (name !== 'class' && name !== 'id') continue;
      const [before, after] = [oldValue, value].map((words) => new Set(words?.match(/\S+/g)));
      for (const word of [...before, ...after]) if (before.has(word) !== after.has(word)) this.suspect(CSS.escape(word));
    }
  }

  /** Has the volatile selectors that hold a text or a pattern matched again. */
  suspect(test: RegExp | string): void {
    this.#suspects.add(test);
  }

  /** Marks the elements that a suspected selector has begun or ceased to match. False if there was no suspect. */
  matchSuspects(): boolean {
    if (!this.#suspects.size) return false;
    const tests = [...this.#suspects];
    this.#suspects.clear();
    const { cascade } = this;
    const isSuspect = ({ selector }: Volatile): boolean =>
      tests.some((test) => (typeof test === 'string' ? selector.includes(test) : test.test(selector)));
    const suspects = cascade.reach.volatile.filter((entry) => (entry.reaches || cascade.active) && isSuspect(entry));
    // Most pages hide things of their own by such selectors. One query of the scene spares one of the page for each.
    const missScene = !cascade.active && !cascade.mayMatch(joinSelectors(suspects.map(({ selector }) => selector)));
    for (const entry of suspects) {
      const before = entry.matches ?? NOTHING;
      const after = missScene ? NOTHING : new Set(entry.root.querySelectorAll(`:is(${entry.selector})`));
      entry.matches = after;
      for (const element of [...before, ...after]) {
        if (before.has(element) !== after.has(element) && cascade.concerns(element)) cascade.restyle(element);
      }
    }
    return true;
  }
}
