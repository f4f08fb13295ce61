// Stars, each a group of six pyramids.
import { AFRAME_PACKAGES, aframeItems } from '../contenders/aframe.js';
import { cloud, radians } from '../contenders/common.js';
import { d3Items } from '../contenders/d3.js';
import { emptyItems } from '../contenders/empty.js';
import { placed, threeItems } from '../contenders/three.js';

const [BASE, HEIGHT] = [0.4, 0.8];
/** The peers have no pyramid; a four-sided cone of this radius is one. */
const RADIUS = BASE / Math.SQRT2;
const SPIKES = [1, -1].flatMap((sign) => [
  { at: [0.6 * sign, 0, 0], turn: [0, 0, -90 * sign] },
  { at: [0, 0.6 * sign, 0], turn: [0, 0, 90 - 90 * sign] },
  { at: [0, 0, 0.6 * sign], turn: [90 * sign, 0, 0] },
]);

const spikes = (tag, attributes) =>
  SPIKES.map(({ at, turn }) => `<${tag} position="${at.join(' ')}" rotation="${turn.join(' ')}" ${attributes}></${tag}>`).join(
    '',
  );

const ourStar = ({ position, color }) =>
  `<d3-group position="${position.join(' ')}" color="${color}">${spikes(
    'd3-pyramid',
    `size="${BASE} ${HEIGHT} ${BASE}" pick-mode="parent"`,
  )}</d3-group>`;

const CONE = `height="${HEIGHT}" radius-top="0" radius-bottom="${RADIUS}"
  segments-height="1" segments-radial="4" theta-start="45"`;
const aframeStar = ({ position, color }) =>
  `<a-entity position="${position.join(' ')}">${spikes('a-cone', `color="${color}" ${CONE}`)}</a-entity>`;

function threeStar(THREE) {
  const pyramid = new THREE.ConeGeometry(RADIUS, HEIGHT, 4).rotateY(Math.PI / 4);
  return ({ position, color }) => {
    const star = placed(new THREE.Group(), position);
    const material = new THREE.MeshStandardMaterial({ color });
    for (const { at, turn } of SPIKES) {
      const spike = placed(new THREE.Mesh(pyramid, material), at);
      spike.rotation.fromArray(turn.map(radians));
      star.add(spike);
    }
    return star;
  };
}

export default {
  count: 2000,
  data: cloud,
  contenders: { d3: d3Items(ourStar), ...threeItems(threeStar), aframe: aframeItems(aframeStar), empty: emptyItems(ourStar) },
  references: ['empty'],
  packages: { aframe: AFRAME_PACKAGES },
  goals: { mount: { aframe: 12 }, orbit: { three: 8 }, setAll: { three: 2 }, 'orbit wall': { three: 2 } },
};
