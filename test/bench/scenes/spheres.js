// Spheres about four pixels wide, each an element.
import { crowdScene } from '../contenders/crowd.js';

export default crowdScene({ shape: 'sphere', elements: true, count: 20_000, goal: 10 });
