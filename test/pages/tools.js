// Tests of tools, the fallback and views. The last two lose the device.
import '../elements/measuring/measuring.test.js';
import '../elements/gizmo.test.js';
import '../elements/tools.test.js';
import '../elements/fallback.test.js';
import '../elements/views.test.js';
import '../elements/together.test.js';
