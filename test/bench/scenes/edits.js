// What pages do to a scene of mixed shapes, of which one in five has a texture and one in ten is translucent.
import { cloud } from '../contenders/common.js';
import { besideEmpty, childrenOf, NARROW_FOV, pictureOf, PICTURES, SIDE } from '../contenders/edits.js';
import { placed, threeStage } from '../contenders/three.js';

const SHAPES = ['box', 'cylinder', 'pyramid'];
const DEPTH = 200;
const pictureAt = (index) => index % 5 === 1 && PICTURES[index % PICTURES.length];
const isTranslucent = (index) => index % 10 === 0;

const shape = ({ position, color }, index) =>
  `<d3-${SHAPES[index % 3]} position="${position.join(' ')}" color="${color}"${
    pictureAt(index) ? ` map="#${pictureAt(index)}"` : ''
  }${isTranslucent(index) ? ' opacity="0.5"' : ''}></d3-${SHAPES[index % 3]}>`;

/** The same edits for every contender, which gives the `verbs`, and the `nodes` and two `groups` once it has mounted. */
function editsOf({ items }, nodes, groups, { append, remove, move, color, hide, roughen }) {
  const all = (edit) => (frame) => nodes.forEach((node, index) => edit(node, frame, index));
  const home = (index) => groups[+(index >= nodes.length / 2)];
  return {
    moveAll: all((node, frame, index) => move(node, items[(index + frame) % items.length].position)),
    moveGroup: (frame) => move(groups[0], [frame / 10, 0, 0]),
    colorAll: all((node, frame, index) => color(node, items[(index + frame) % items.length].color)),
    colorOne: (frame) => color(nodes[2], items[frame % items.length].color),
    hideAll: all((node) => hide(node, true)),
    showAll: all((node) => hide(node, false)),
    hideGroup: () => hide(groups[0], true),
    showGroup: () => hide(groups[0], false),
    removeOne: () => remove(nodes[0]),
    addOne: () => append(groups[0], nodes[0]),
    reorderOne: (frame) => append(groups[0], nodes[1 + (frame % 10)]),
    reorderAll: all((node, frame, index) => append(home(index), node)),
    reparentAll: all((node, frame, index) => append(groups[(index + frame) % 2], node)),
    removeAll: all(remove),
    addAll: all((node, frame, index) => append(home(index), node)),
    roughenAll: all((node, frame, index) => roughen(node, ((index + frame) % 1000) / 1000)),
    nest: all((node, frame, index) => append(index % DEPTH ? nodes[index - 1] : groups[0], node)),
    moveNested: all((node, frame, index) => move(node, index % DEPTH ? [frame / 100, 0, 0] : items[index].position)),
  };
}

function elements({ root, scene }, race) {
  const [nodes, groups] = [[], []];
  const markup = race.items.map(shape);
  const halves = [markup.splice(0, race.count / 2), markup].map((half) => `<d3-group>${half.join('')}</d3-group>`).join('');
  const edits = editsOf(race, nodes, groups, {
    append: (parent, node) => parent.append(node),
    remove: (node) => node.remove(),
    move: (node, [x, y, z]) => node.setAttribute('position', `${x} ${y} ${z}`),
    color: (node, color) => node.setAttribute('color', color),
    hide: (node, hidden) => node.toggleAttribute('hidden', hidden),
    roughen: (node, roughness) => node.setAttribute('roughness', roughness),
  });
  const queries = scene && {
    fit() {
      const { view } = scene.camera;
      scene.camera.fit();
      scene.camera.view = view;
    },
    resize: (frame) => {
      race.stage.style.width = `${SIDE + (frame % 2)}px`;
    },
    hoverMoving(frame) {
      edits.moveGroup(frame);
      scene.pick(SIDE / 2, SIDE / 2);
    },
  };
  return {
    ...edits,
    ...queries,
    mount() {
      root.innerHTML = halves;
      groups.push(...root.children);
      for (const node of groups.flatMap(childrenOf)) nodes.push(node);
    },
  };
}

async function three(race) {
  const { THREE, renderer, camera, root, draw } = await threeStage('webgl', race);
  renderer.setSize(SIDE, SIDE);
  Object.assign(camera, { fov: NARROW_FOV, aspect: 1 }).updateProjectionMatrix();
  const geometries = [new THREE.BoxGeometry(), new THREE.CylinderGeometry(0.5, 0.5), new THREE.ConeGeometry(0.7, 1, 4)];
  const maps = Object.fromEntries(PICTURES.map((color) => [color, new THREE.CanvasTexture(pictureOf(color))]));
  const [nodes, groups] = [[], [new THREE.Group(), new THREE.Group()]];
  const edits = editsOf(race, nodes, groups, {
    append: (parent, node) => parent.add(node),
    remove: (node) => node.removeFromParent(),
    move: placed,
    color: (node, color) => node.material.color.set(color),
    hide: (node, hidden) => {
      node.visible = !hidden;
    },
    roughen: (node, roughness) => {
      node.material.roughness = roughness;
    },
  });
  return {
    ...edits,
    draw,
    fit: () => new THREE.Box3().setFromObject(root),
    resize: (frame) => renderer.setSize(SIDE + (frame % 2), SIDE),
    hoverMoving(frame) {
      edits.moveGroup(frame);
      new THREE.Raycaster(camera.position, camera.getWorldDirection(new THREE.Vector3())).intersectObject(root);
    },
    mount() {
      race.items.forEach(({ position, color }, index) => {
        const transparent = isTranslucent(index);
        const settings = { color, map: maps[pictureAt(index)] ?? null, transparent, opacity: transparent ? 0.5 : 1 };
        nodes.push(placed(new THREE.Mesh(geometries[index % 3], new THREE.MeshStandardMaterial(settings)), position));
      });
      root.add(...groups);
      edits.addAll();
    },
  };
}

const SAMPLE = '<d3-group><d3-box><d3-cylinder><d3-pyramid position="" color="" map="" opacity="" hidden="" roughness="">';
const pair = (first, second) => ({ [first]: { after: second }, [second]: { after: first } });

export default {
  count: 10_000,
  data: cloud,
  contenders: { ...besideEmpty(SAMPLE, elements), 'three-webgl': three },
  references: ['empty'],
  // Each pair leaves the scene whole; nesting does not, and comes last.
  steps: {
    fit: {},
    resize: {},
    hoverMoving: {},
    moveGroup: {},
    moveAll: {},
    colorOne: {},
    colorAll: {},
    ...pair('hideGroup', 'showGroup'),
    ...pair('hideAll', 'showAll'),
    ...pair('removeOne', 'addOne'),
    reorderOne: {},
    reorderAll: {},
    reparentAll: {},
    ...pair('removeAll', 'addAll'),
    roughenAll: {},
    nest: { once: true },
    moveNested: {},
  },
};
