// Applies edited markup to running scenes. Only what the edit changed is touched, so that the demo's script keeps its
// elements, its listeners and all that it added. An element that is deleted and typed again is the same element.

const parse = (markup) => new DOMParser().parseFromString(markup, 'text/html').body;

/** HTML forgives these, by swallowing what follows. */
function checkTags(markup) {
  const open = [];
  const refuse = (at, message) => {
    throw new SyntaxError(`Line ${markup.slice(0, at).split('\n').length}: ${message}`);
  };
  for (const tag of markup.matchAll(/<!--.*?-->|<script\b.*?<\/script>|<(\/?)(d3-[\w-]*)(?:"[^"<]*"|'[^'<]*'|[^<>"'])*(>?)/gis)) {
    const [, slash, written, end] = tag;
    const name = written?.toLowerCase();
    if (!name) continue;
    if (!end) refuse(tag.index, `<${slash}${name}> lacks a quote or its ">".`);
    if (!slash) open.push({ name, at: tag.index });
    else if (!open.some((each) => each.name === name)) refuse(tag.index, `</${name}> closes nothing.`);
    else if (open.at(-1).name === name) open.pop();
    else break;
  }
  if (open.length) refuse(open.at(-1).at, `<${open.at(-1).name}> is not closed.`);
}

const sameName = (a, b) => a.nodeName === b.nodeName && a.id === b.id;

/** Ways to tell that a parsed node is a link's, surest first. */
const MATCHES = [
  ({ original }, node) => original?.isEqualNode(node),
  ({ written }, node) => written.isEqualNode(node),
  ({ written }, node) => written.cloneNode().isEqualNode(node.cloneNode()),
  ({ written }, node) => sameName(written, node) && node.innerHTML && node.innerHTML === written.innerHTML,
  ({ written }, node) => sameName(written, node),
];

/** A live node, with the parsed node that it was last made to match. */
class Link {
  constructor(written, live, byId, original) {
    Object.assign(this, { written, live, byId, original });
    if (written.id && !byId.has(written.id)) byId.set(written.id, this);
    const candidates = [...live.childNodes];
    this.children = [...written.childNodes].flatMap((child) => {
      const at = candidates.findIndex((candidate) => sameName(candidate, child));
      return at < 0 ? [] : new Link(child, candidates.splice(at, 1)[0], byId, child);
    });
    this.originals = this.children;
  }

  update(wanted, used) {
    const { written, live } = this;
    this.written = wanted;
    if (!(wanted instanceof Element)) {
      if (wanted.data !== written.data) live.data = wanted.data;
      return;
    }
    for (const { name } of written.attributes) if (!wanted.hasAttribute(name)) live.removeAttribute(name);
    for (const attribute of wanted.attributes) {
      // Unlike setAttribute, this takes any name that the parser did.
      if (attribute.value !== written.getAttribute(attribute.name)) live.setAttributeNode(attribute.cloneNode());
    }
    this.updateChildren([...wanted.childNodes], used);
  }

  updateChildren(nodes, used) {
    const known = [...this.children, ...this.originals];
    const links = [];
    for (const matches of MATCHES) {
      nodes.forEach((node, index) => {
        const candidates = node.id ? [this.byId.get(node.id)] : known;
        links[index] ??= candidates.find((link) => link && !used.has(link) && matches(link, node));
        used.add(links[index]);
      });
    }
    for (const { live } of this.children.filter((link) => !links.includes(link))) {
      if (live.parentNode === this.live) live.remove();
    }
    let previous;
    this.children = nodes.map((node, index) => {
      const link = links[index] ?? new Link(node.cloneNode(), this.live.ownerDocument.importNode(node), this.byId);
      used.add(link);
      // Text that the demo's script has replaced stays replaced.
      if (node instanceof Element || !this.children.includes(link) || link.live.parentNode) {
        const follows = !previous || previous.compareDocumentPosition(link.live) & Node.DOCUMENT_POSITION_FOLLOWING;
        const next = previous ? previous.nextSibling : this.live.firstChild;
        if (link.live.parentNode !== this.live || !follows) this.live.insertBefore(link.live, next);
        previous = link.live;
      }
      link.update(node, used);
      return link;
    });
  }
}

/** Returns a function that applies new markup to the page's scenes, or throws a `SyntaxError` and changes nothing. */
export function liveMarkup(page, original) {
  const scenes = page.querySelectorAll('d3-scene');
  const byId = new Map();
  const roots = [...parse(original).children].map((written, index) => new Link(written, scenes[index], byId));
  return (markup) => {
    checkTags(markup);
    const body = parse(markup);
    const wanted = body.querySelectorAll(':scope > d3-scene');
    if (wanted.length !== roots.length) throw new SyntaxError(`Keep ${roots.length} <d3-scene>, and not ${wanted.length}.`);
    for (const { localName } of body.querySelectorAll('*')) {
      if (localName.startsWith('d3-') && !page.defaultView.customElements.get(localName)) {
        throw new SyntaxError(`There is no <${localName}>.`);
      }
    }
    const used = new Set(roots);
    roots.forEach((root, index) => root.update(wanted[index], used));
  };
}
