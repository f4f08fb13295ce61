// Tests of cameras, picking and input.
import '../elements/camera/camera.test.js';
import '../elements/camera/controls.test.js';
import '../elements/camera/drag-scale.test.js';
import '../elements/accessibility.test.js';
import '../elements/events.test.js';
import '../elements/input-access.test.js';
import '../elements/picking.test.js';
import '../demo/live-markup.test.js';
