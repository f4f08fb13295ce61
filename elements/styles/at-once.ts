// The scene imports this, so that under a bundler styles apply from the start.
// The build for a script tag leaves it out; see vite.config.ts.
import * as cascade from './cascade.js';
import { styleCode } from './lookout.js';

styleCode.module = cascade;
