// The same number of particles from 200 fountains.
import { fountains } from '../contenders/fountains.js';

export default { ...fountains(200), goals: { run: 10 } };
