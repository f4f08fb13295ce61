// The project's tags and demos, as its folders list them.
import { existsSync, readdirSync } from 'node:fs';

const DEMOS = new URL('../demo/', import.meta.url);
const ELEMENTS = new URL('../elements/', import.meta.url);

/** The folders of demo/ that hold a page. */
export const demoNames = () => readdirSync(DEMOS).filter((name) => existsSync(new URL(`${name}/index.html`, DEMOS)));

export const tags = () => readdirSync(ELEMENTS).flatMap((name) => /^(d3-.*)\.ts$/.exec(name)?.[1] ?? []);

/** The readers that an app imports as `d3-scene-elements/formats/…`. */
export const formatEntries = () => readdirSync(new URL('formats/', ELEMENTS)).map((name) => name.replace(/\.ts$/, ''));
