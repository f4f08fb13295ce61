// Every folder beside this one that has an index.html is a demo.
const pages = import.meta.glob('../*/index.html', { query: '?raw', import: 'default', eager: true });
const scripts = import.meta.glob(['../*/*.{js,jsx,css}', '!./*'], { query: '?raw', import: 'default' });
const thumbnails = import.meta.glob('./thumbnails/*.webp', { query: '?url', import: 'default', eager: true });

/** In order. A demo that is not named here is in the last. */
const GROUPS = {
  Start: ['hello', 'shapes', 'crate', 'presenter', 'lighting', 'routes'],
  Twins: ['twin', 'warehouse', 'building', 'room'],
  Charts: ['bars', 'scatter', 'surface', 'crossing', 'trajectory'],
  'CAD and BIM': ['viewer', 'materials', 'cartoon'],
  Maps: ['town', 'site-map', 'countries', 'labels', 'forest'],
  Extending: ['particles', 'stars'],
};

function describe([path, source]) {
  const name = path.split('/')[1];
  const page = new DOMParser().parseFromString(source, 'text/html');
  const files = Object.entries(scripts).filter(([file]) => file.startsWith(`../${name}/`));
  return {
    name,
    group: Object.keys(GROUPS).find((group) => GROUPS[group].includes(name)) ?? Object.keys(GROUPS).at(-1),
    title: page.title,
    description: page.querySelector('[name=description]').content,
    thumbnail: thumbnails[`./thumbnails/${name}.webp`],
    /** Its scenes, as they are written, each moved to the left margin. */
    markup: [...source.matchAll(/^( *)[^\n]*?(<d3-scene[\s>].*?<\/d3-scene>)/gms)]
      .map(([, indent, scene]) => scene.replaceAll(`\n${indent}`, '\n'))
      .join('\n\n'),
    /** Names, and functions that give their text. */
    files: new Map([['index.html', () => source], ...files.map(([file, load]) => [file.split('/')[2], load])]),
  };
}

const rank = ({ name }) => [...Object.values(GROUPS).flat(), name].indexOf(name);

export const demos = Object.entries(pages)
  .map(describe)
  .sort((a, b) => rank(a) - rank(b));
