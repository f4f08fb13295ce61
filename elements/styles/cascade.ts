// Brings the browser's cascade to a scene. Only elements that a rule may reach get a computed style, which is read again
// when one of its causes changes. What is read overrides their parsed values, so tags know nothing of style sheets.
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';
import { isNode, parentOf, walk } from '../core/placement.js';
import { isWrapper } from '../core/wrappers.js';
import { Animations } from './animations.js';
import { Causes } from './causes.js';
import { InlineStyles } from './inline.js';
import { registerProperties } from './properties.js';
import { Reach } from './reach.js';
import { Reached } from './reached.js';
import { textsWithVariables } from './read.js';
import { ancestorsOf, type Root } from './roots.js';
import { ANY, PAGE_STATE, STRUCTURAL } from './selectors.js';
import { AUDITED } from './sheets.js';

/** How many elements are read on the chance of a change, when a sheet that cannot be read may have caused one. */
const AUDITED_BLIND = 256;

/** What a scene's elements tell its cascade, or the `Lookout` that stands in for it. */
export interface Styling extends Pick<
  Cascade,
  | 'connect'
  | 'disconnect'
  | 'placed'
  | 'left'
  | 'touch'
  | 'usesVariables'
  | 'statesChanged'
  | 'mayAnimate'
  | 'audit'
  | 'glance'
  | 'update'
> {
  /** A first picture would lack styles that are on their way. */
  readonly withholds?: boolean;
}

export class Cascade {
  readonly inline = new InlineStyles();
  readonly animations = new Animations(this);
  reach = new Reach([], this.inline);
  /** The scene and all above it, from the outermost in. */
  ancestors = new Set<Element>();
  readonly #reached = new Reached(this);
  /** Lasts while the scene is in one place. */
  #causes?: Causes;
  /** Elements to match and read again; and those whose whole subtrees are. */
  #stale = new Set<Element>();
  readonly #staleBranches = new Set<Element>();
  #moved = false;
  /** An element may be reached that no query of the scene would find. */
  #eludesQueries = false;
  /** `active`, as of the last update. */
  #wasActive = false;
  #mayAnimate = false;
  /** A rule or a variable has at some time changed one of its elements. */
  #hasStyled = false;
  /** The sheets and the environment have been compared in this run of script. */
  #checked = false;
  #scheduled = false;

  constructor(readonly host: SceneHost) {}

  /** Whether the page has any rule of ours, or any that reaches this scene. Until then next to nothing is watched. */
  get active(): boolean {
    return this.reach.properties.size + this.#reached.elements.size + this.#reached.scopes.size > 0;
  }

  /** Most sheets that cannot be read hold no rule of ours. A large scene is spared the costliest guesses until something styles it. */
  get #suspectsAnyRule(): boolean {
    return this.reach.unreadable && (this.#hasStyled || this.#reached.elements.size <= AUDITED_BLIND);
  }

  /** Called each time that the scene is put somewhere. */
  connect(): void {
    const { scene } = this.host;
    this.disconnect();
    this.ancestors = new Set(ancestorsOf(scene));
    for (const element of this.ancestors) this.inline.read(element);
    this.#causes = new Causes(this);
    this.restyle(scene);
    this.recheck();
  }

  /** Connects to a scene that already has elements, and hears of them all. */
  takeOver(): void {
    this.connect();
    walk(this.host.scene, (element) => {
      if (!this.concerns(element)) return true;
      this.placed(element as D3Node, []);
      this.touch(element);
      if (isNode(element)) this.#noteVariables(element);
      return true;
    });
    this.audit();
  }

  disconnect(): void {
    this.#causes?.stop();
    this.#causes = undefined;
    for (const element of this.ancestors) this.inline.byElement.delete(element);
    this.ancestors.clear();
  }

  /** Whether an element is one of the scene's, or above it. */
  concerns(element: Element | null): boolean {
    if (!element) return false;
    if (isNode(element) && element.sceneHost === this.host) return element !== this.host.builtInCamera;
    return this.ancestors.has(element) || (isWrapper(element) && this.concerns(parentOf(element)));
  }

  /** A node has entered or moved. `wrappers` is given, even empty, if it is not a plain child of a node. */
  placed(node: D3Node, wrappers?: readonly Element[]): void {
    const causes = this.#causes;
    if (wrappers && causes && node !== this.host.builtInCamera) {
      for (const element of [node, ...wrappers]) {
        const root = element.getRootNode() as Root;
        if (causes.addRoot(root)) this.recheck();
        this.#eludesQueries ||= element.localName === 'slot' || root !== this.host.scene.getRootNode();
        this.#stale.add(element);
      }
    } else if (!this.#wasActive && !this.reach.selector && !this.reach.scopeSelector) return;
    this.#stale.add(node);
    this.#moved = true;
    this.#schedule();
  }

  /** A node or a wrapper has lost its row. */
  left(element: Element): void {
    if (this.inline.byElement.size) this.inline.byElement.delete(element);
    if (this.#wasActive) this.#reached.delete(element);
  }

  /** An element's inline style has changed, or one of its attributes that is overridden or uses a variable. */
  touch(element: Element): void {
    const isOverridden = isNode(element) && !!element.overridden;
    const restyled = this.inline.read(element);
    if (!isOverridden && !restyled) return;
    if (isOverridden) this.#noteVariables(element);
    this.#eludesQueries = true;
    this.restyle(element, restyled);
  }

  #noteVariables(node: D3Node): void {
    textsWithVariables(node, true)?.forEach((text) => this.inline.noteAttribute(`${text}`));
  }

  /** One of an element's colours has been found to use variables. */
  usesVariables(element: Element, text: string): void {
    this.inline.noteAttribute(text);
    if (this.#reached.scopes.size) this.restyle(element, false);
    else if (this.inline.grown) this.#schedule();
  }

  /** Has an element, and perhaps its subtree, read at the next update. */
  markStale(element: Element, subtree: boolean): void {
    (subtree ? this.#staleBranches : this.#stale).add(this.ancestors.has(element) ? this.host.scene : element);
  }

  /** The same, for a cause that may also start an animation; and it sees that an update comes. */
  restyle(element: Element, subtree = true): void {
    this.markStale(element, subtree);
    if (this.ancestors.has(element)) this.inline.read(element);
    this.#schedule();
  }

  /** A state of these nodes has changed. Selectors tell which others that concerns, unless they cannot be read. */
  statesChanged(nodes: readonly Element[], selector: string): void {
    if (!this.active && !this.reach.volatile.length) return;
    for (const node of nodes) this.restyle(node, this.#suspectsAnyRule);
    this.#causes?.suspect(selector);
  }

  /** Has the next update look for new animations. */
  mayAnimate(): void {
    this.#mayAnimate = true;
    this.#schedule();
  }

  /** Has the next update compare the sheets and the environment, even if one just did. */
  recheck(): void {
    this.#checked = false;
    this.#schedule();
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      this.update();
    });
  }

  /** An update that also looks for changes that give no notice. A `brief` one takes no sample of a large scene. */
  audit(brief = false): void {
    if (!this.#causes) return;
    for (const element of this.ancestors) if (this.inline.read(element)) this.restyle(element);
    this.#suspectUnobserved();
    this.#mayAnimate = true;
    this.update(true, !brief || this.#reached.elements.size <= AUDITED);
  }

  /** An audit where styles are in use. Elsewhere it costs by the number of sheets, and finds rules that were added. */
  glance(): void {
    if (this.active && (this.#hasStyled || !this.reach.unreadable)) return this.audit();
    for (const element of this.ancestors) if (this.inline.read(element)) this.restyle(element);
    if (!this.active) this.#suspectUnobserved();
    this.update();
  }

  #suspectUnobserved(): void {
    this.#causes?.suspect(PAGE_STATE);
    // Until the scene is active, children that come and go are not observed.
    if (!this.active) this.#causes?.suspect(STRUCTURAL);
  }

  /** Overrides values with what rules now give. Elements whose values change are queued, as for any write. */
  update(audit = false, samples = false): void {
    const causes = this.#causes;
    if (!causes) return void (this.#stale.size && this.#stale.clear());
    causes.takeRecords();
    const checks = audit || !this.#checked;
    if (checks || this.inline.grown) this.#check(causes, audit);
    if (this.#moved && this.#wasActive) causes.suspect(ANY);
    const suspected = causes.matchSuspects();
    const { animations } = this;
    this.#mayAnimate ||= this.active && this.#stale.size + this.#staleBranches.size > 0;
    // Many animations are asked their time only once in each run of script.
    if (animations.count && (checks || animations.count <= AUDITED) && animations.advance()) this.#animate(causes);
    if (this.#stale.size || this.#staleBranches.size || this.#mayAnimate) this.#restyleStale(causes);
    const sampleSize = this.#suspectsAnyRule ? AUDITED_BLIND : AUDITED;
    if ((this.reach.unreadable ? suspected : samples) && this.#reached.sample(sampleSize)) {
      this.#hasStyled = true;
      this.markStale(this.host.scene, true);
      this.#restyleStale(causes);
    }
    if (this.#wasActive === this.active) return;
    this.#wasActive = this.active;
    causes.watch(this.reach);
    causes.matchSuspects();
  }

  /** Off screen, animations are read only for queries. The audit on coming back takes them up again. */
  #animate(causes: Causes): void {
    if (this.host.onScreen) causes.nextFrame();
  }

  #check(causes: Causes, audit: boolean): void {
    if (!this.#checked) queueMicrotask(() => (this.#checked = false));
    this.#checked = true;
    if (causes.readSheets(audit) || this.inline.grown) this.findReach();
    if (causes.environmentChanged()) this.restyle(this.host.scene);
  }

  findReach(): void {
    const { key } = this.reach;
    this.inline.grown = false;
    this.reach = new Reach(this.#causes!.sheets, this.inline);
    if (this.reach.properties.size) registerProperties(this.host.window);
    this.#causes!.watch(this.reach);
    if (this.reach.key !== key) this.restyle(this.host.scene);
  }

  #restyleStale(causes: Causes): void {
    const toRead = new Set<Element>();
    this.#match(toRead);
    if (this.#mayAnimate) {
      this.#mayAnimate = false;
      // An element that is reached no more may still have a transition to run.
      this.animations.find(causes.roots, toRead);
      if (this.animations.advance()) this.#animate(causes);
      this.#match(toRead);
    }
    for (const element of toRead) if (this.#reached.read(element)) this.#hasStyled = true;
  }

  #match(toRead: Set<Element>): void {
    const [stale, branches, moved] = [this.#stale, [...this.#staleBranches], this.#moved];
    this.#stale = new Set();
    this.#staleBranches.clear();
    this.#moved = false;
    if (!stale.size && !branches.length) return;
    if (this.#reachesNothing(stale, branches)) {
      if ((this.active || this.#wasActive) && (stale.has(this.host.scene) || branches.includes(this.host.scene)))
        toRead.add(this.host.scene);
      return;
    }
    const walked = new Set<Element>();
    const visit = (element: Element): boolean => {
      stale.add(element);
      const isLeaf = !element.firstElementChild && !element.shadowRoot && element.localName !== 'slot';
      return !isLeaf && !walked.has(element) && !!walked.add(element);
    };
    for (const branch of branches) if (visit(branch)) walk(branch, visit);
    this.#reached.match(stale, toRead, moved);
  }

  /** Most pages have rules, and none for this scene's shapes. For many elements, one query tells so sooner than a test of each. */
  #reachesNothing(stale: ReadonlySet<Element>, branches: readonly Element[]): boolean {
    const { selector, scopeSelector, stylesAll } = this.reach;
    const { elements, scopes } = this.#reached;
    if (elements.size || scopes.size || stylesAll || this.#eludesQueries || this.animations.count) return false;
    const any = [selector, scopeSelector].filter(Boolean).join();
    const isLarge = (branch: Element): boolean => branch === this.host.scene || branch.childElementCount > AUDITED;
    return !any || ((stale.size > AUDITED || branches.some(isLarge)) && !this.mayMatch(any));
  }

  /** False if no element of the scene matches. */
  mayMatch(selector: string): boolean {
    return !!selector && (this.#eludesQueries || !!this.host.scene.querySelector(selector));
  }
}
