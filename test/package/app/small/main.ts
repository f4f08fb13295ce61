import 'd3-scene-elements/d3-scene';
import 'd3-scene-elements/d3-camera';
import 'd3-scene-elements/d3-light';
import 'd3-scene-elements/d3-box';
