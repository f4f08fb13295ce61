// Tags whose methods need the chunk of data import this, so that under a bundler those answer at once.
// The build for a script tag leaves it out; see vite.config.ts.
import { dataCode } from './code.js';
import * as data from './data.js';

dataCode.module = data;
