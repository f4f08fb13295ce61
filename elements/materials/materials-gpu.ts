// The part of <d3-material> that loads late.
export { customMaterialFeature as feature } from '../../gpu/custom/materials.js';
export { compileMaterial } from '../../gpu/custom/source.js';
