export const wrong = [
  <d3-scene ond3-hoverchange={({ detail }) => detail.newShape?.id} />,
  <d3-scene highlight />,
  <d3-model src={new File([], 'pump.glb')} />,
  <d3-particles lifetime={[1, 2]} sizes={[1, '2..3']} />,
  <d3-light type="sideways" />, // wrong
  <d3-box position={[1, 2]} />, // wrong
  <d3-box pick-mode="all" />, // wrong
  <d3-box opacity="half" />, // wrong
  <d3-camera position={[1, 2, 3]} />, // wrong
];

const box = document.createElement('d3-box');
box.position = '1 2 3';
box.size = 2;
box.opacity = box.position[0];
box.origin = 'top'; // wrong
box.addEventListener('click', ({ hit }) => hit?.point[0]);
box.addEventListener('d3-error', ({ detail }) => detail.message.trim());
box.addEventListener('d3-error', ({ detail }) => detail.frames); // wrong
