// `d3-scene-elements/formats/ifc`: has a bundler ship the reader of IFC.
import files from 'virtual:reader/ifc?asked';
import { defineFormat } from '../models/formats.js';
import { ifc } from '../models/ifc.js';
import { largeFormat } from '../models/large-readers.js';

defineFormat(largeFormat(ifc, files));
