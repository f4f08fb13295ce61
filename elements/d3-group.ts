import { define } from './core/attributes.js';
import { D3Surface } from './core/shape.js';

/** Moves, hides and styles its children together. */
export class D3Group extends D3Surface {}

define('d3-group', D3Group);
