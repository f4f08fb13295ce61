// A million boxes about a pixel wide, from lists.
import { crowdScene } from '../contenders/crowd.js';

export default crowdScene({ shape: 'box', count: 1_000_000, goal: 8 });
