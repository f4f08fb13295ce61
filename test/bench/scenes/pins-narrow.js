// The pins through a narrow lens, so that few of them are in view.
import { NARROW_FOV } from '../contenders/edits.js';
import { pins } from './pins.js';

export default pins(10_000, NARROW_FOV);
