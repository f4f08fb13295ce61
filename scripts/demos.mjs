import { existsSync, readdirSync } from 'node:fs';

const DEMOS = new URL('../demo/', import.meta.url);

/** The folders of demo/ that hold a page. */
export const demoNames = () => readdirSync(DEMOS).filter((name) => existsSync(new URL(`${name}/index.html`, DEMOS)));
