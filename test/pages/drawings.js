// Tests of lines, labels, decals and data.
import '../elements/lines/scene.test.js';
import '../elements/lines/strokes.test.js';
import '../elements/labels/billboard.test.js';
import '../elements/labels/html.test.js';
import '../elements/labels/visibility.test.js';
import '../elements/ground.test.js';
import '../elements/decal-picking.test.js';
import '../elements/charts.test.js';
import '../gpu/decals.test.js';
import '../gpu/decal-receivers.test.js';
import '../elements/marks/marks.test.js';
import '../elements/dense-points.test.js';
import '../elements/labels/text.test.js';
import '../elements/data/data.test.js';
