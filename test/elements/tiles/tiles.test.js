// A page of its own, since it counts memory, moves the clock on and loses the device.
import './content.js';
import './refinement.js';
import './alignment.js';
import './maps.js';
import './clouds.js';
import './failures.js';
import './streaming.js';
