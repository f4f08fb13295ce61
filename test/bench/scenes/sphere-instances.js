// Spheres about four pixels wide, from lists.
import { crowdScene } from '../contenders/crowd.js';

export default crowdScene({ shape: 'sphere', count: 20_000, goal: 10 });
