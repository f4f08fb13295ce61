/** An element's `wgsl`, or else the text of its `<script type="text/wgsl">`. Empty if that is only white space. */
export function wgslOf(element: Element & { readonly wgsl: string | null }): string {
  const script = element.firstElementChild && element.querySelector(':scope > script[type="text/wgsl" i]');
  const source = element.wgsl ?? script?.textContent ?? '';
  return source.trim() && source;
}
