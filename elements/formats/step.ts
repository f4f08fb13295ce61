// `d3-scene-elements/formats/step`: has a bundler ship the reader of STEP and IGES.
import files from 'virtual:reader/step?asked';
import { defineFormat } from '../models/formats.js';
import { largeFormat } from '../models/large-readers.js';
import { step } from '../models/step.js';

defineFormat(largeFormat(step, files));
