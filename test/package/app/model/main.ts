import 'd3-scene-elements';
