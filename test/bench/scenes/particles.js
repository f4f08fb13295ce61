// One fountain of particles. Sorted, it takes 262,144 at most.
import { fountains } from '../contenders/fountains.js';

export default fountains(1);
