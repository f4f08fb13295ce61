// Tests that go through every tag and attribute.
import '../elements/contract.test.js';
import '../elements/edits.test.js';
import '../elements/fuzz.test.js';
import '../elements/reach.test.js';
import '../elements/values.test.js';
import '../elements/limits.test.js';
import '../docs/snippets.test.js';
