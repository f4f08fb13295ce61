import 'd3-scene-elements';
import type {} from 'd3-scene-elements/react';
import { useState } from 'react';

const House = () => (
  <d3-group id="house" position="0 -3 0">
    <d3-box size="2" color="teal" pick-mode="parent" />
  </d3-group>
);

// React renders no arrays on a server and sets none when it hydrates, so what the server renders has text.
export function App() {
  const [colors, setColors] = useState(['red', 'lime', 'blue']);
  const [hovered, setHovered] = useState('');
  const [clicks, setClicks] = useState(0);
  const moveFirst = (color: string) => {
    setColors([color, ...colors.filter((other) => other !== color)]);
    setClicks(clicks + 1);
  };
  return (
    <>
      <d3-scene onPointerOver={({ target }) => setHovered((target as Element).id)}>
        <d3-camera projection="orthographic" height={10} position="0 0 50" target="0 0 0" />
        {colors.map((color, at) => (
          <d3-box key={color} id={color} color={color} position={`${at * 3 - 3} 0 0`} size={2} unlit onClick={() => moveFirst(color)} />
        ))}
        {hovered && <d3-sphere id="mark" position={[0, 3, 0]} />}
        <House />
      </d3-scene>
      <output>{`${hovered} ${clicks}`}</output>
    </>
  );
}
