// A module of its own, which names its chunk.
export { default as proj4 } from 'proj4';
