// Tests of what every kind holds, and of how it comes back after a lost device.
import '../elements/leaks.test.js';
import '../elements/lifecycle.test.js';
