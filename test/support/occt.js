// occt-import-js as its makers load it: by a script tag, on the page.
import files from 'virtual:reader/step?asked';

let started;

export const loadOcct = () =>
  (started ??= new Promise((onload) =>
    document.head.append(Object.assign(document.createElement('script'), { src: files.script, onload })),
  ).then(() => globalThis.occtimportjs({ locateFile: () => files.wasm, print() {} })));
