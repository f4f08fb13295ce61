import 'd3-scene-elements';
import 'd3-scene-elements/formats/ifc';
import 'd3-scene-elements/formats/step';
