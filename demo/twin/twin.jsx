import 'd3-scene-elements';
import 'd3-scene-elements/formats/ifc';
import { useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { office } from './office.js';
import { METRICS, read } from './readings.js';

const find = (node, type) => (node.type === type ? [node] : node.children.flatMap((child) => find(child, type)));

/** The model's storeys from the lowest, each with its rooms and their properties. */
async function survey(model) {
  let index = 0;
  const describe = async ({ id, name }) => ({ id, name, index: index++, properties: await model.propertiesOf(id) });
  const storeys = [];
  for (const node of find(model.tree, 'IfcBuildingStorey')) {
    storeys.push({ ...(await describe(node)), rooms: await Promise.all(find(node, 'IfcSpace').map(describe)) });
  }
  return storeys.sort((a, b) => a.properties.Elevation - b.properties.Elevation);
}

function Twin({ onReady }) {
  const [file, setFile] = useState(office);
  const [storeys, setStoreys] = useState([]);
  const [level, setLevel] = useState(0);
  const [chosen, choose] = useState(null);
  const [metric, setMetric] = useState(METRICS.temperature);
  const [live, setLive] = useState(!matchMedia('(prefers-reduced-motion: reduce)').matches);
  const [seconds, setSeconds] = useState(0);
  const [error, setError] = useState('');
  const model = useRef();
  const camera = useRef();
  const plan = useRef();

  useEffect(() => {
    const timer = live && setInterval(() => setSeconds((seconds) => seconds + 1), 1000);
    return () => clearInterval(timer);
  }, [live]);

  // The whole model is cut, since a tall wall may belong to a storey below.
  useEffect(() => {
    const storey = model.current.querySelectorAll('.storey')[level];
    model.current.clip = storey ? [0, 1, 0, storey.toWorld([0, 1.4, 0])[1]] : 'none';
  }, [storeys, level]);

  useEffect(() => {
    if (!storeys.length) return;
    const resizes = new ResizeObserver(() => {
      plan.current.fit('.storey', { from: 'top', padding: 8 });
      camera.current.fit('.storey');
      onReady();
    });
    resizes.observe(model.current.scene);
    return () => resizes.disconnect();
  }, [storeys]);

  async function loaded({ target }) {
    const found = await survey(target);
    if (!found.length) setError('This file has no storeys.');
    setStoreys(found);
    setLevel(
      Math.max(
        0,
        found.findLastIndex(({ rooms }) => rooms.length > 1),
      ),
    );
  }

  function open({ target }) {
    if (!target.files.length) return;
    setFile(target.files[0]);
    setStoreys([]);
    setError('');
  }

  const rooms = storeys.slice(0, level + 1).flatMap((storey, floor) =>
    storey.rooms.map((room) => {
      const value = read(metric, room.index, seconds);
      const reading = `${value.toFixed(metric.digits)} ${metric.unit}`;
      return { ...room, floor, value, reading, title: room.properties.LongName ?? room.name, alarm: value > metric.limit };
    }),
  );
  const shown = rooms.filter(({ floor }) => floor === level);
  const room = shown.find(({ id }) => id === chosen);

  return (
    <>
      <form>
        <select name="storey" aria-label="Storey" value={level} onChange={({ target }) => setLevel(Number(target.value))}>
          {storeys.map(({ id, name }, floor) => (
            <option key={id} value={floor}>
              {name}
            </option>
          ))}
        </select>
        <select name="metric" aria-label="Reading" onChange={({ target }) => setMetric(METRICS[target.value])}>
          {Object.entries(METRICS).map(([key, { name }]) => (
            <option key={key} value={key}>
              {name}
            </option>
          ))}
        </select>
        <label>
          <input type="checkbox" name="live" checked={live} onChange={() => setLive(!live)} /> Live
        </label>
        <label className="open">
          Open… <input type="file" accept=".ifc,.ifczip" onChange={open} />
        </label>
        <output>{error}</output>
      </form>

      <d3-scene
        className={live ? 'live' : ''}
        label="A building, cut open at one storey"
        ambient-occlusion="1.2"
        onClick={({ target }) => target.matches('d3-scene') && choose(null)}
      >
        <d3-camera ref={camera} position="53 58 70" target="21 2 0" fov="22" min-pitch="5" />
        <d3-camera ref={plan} id="plan" projection="orthographic" />
        <d3-light direction="2.5 -6 -4" intensity="0.52" shadow />
        <d3-light type="ambient" intensity="0.66" />
        <d3-colormap id="scale" colors={metric.colors} domain={metric.domain.join(' ')} label={metric.unit} />
        <d3-legend for="scale" anchor="bottom right" />

        <d3-model
          ref={model}
          src={file}
          colormap="#scale"
          ond3-load={loaded}
          ond3-error={({ detail }) => setError(detail.message)}
        >
          <d3-part type="IfcWall" color="#fbfaf8" cap-color="#566074" />
          <d3-part type="IfcFurnishingElement" pick-mode="none" />
          {storeys.map(({ id }, floor) => (
            <d3-part key={id} name={id} className="storey" hidden={floor > level} />
          ))}
          {rooms.map((room) => (
            <Room key={room.id} {...room} shown={room.floor === level} chosen={room.id === chosen} choose={choose} />
          ))}
        </d3-model>
        {file === office && <Grounds />}

        <Panel room={room} rooms={shown} storey={storeys[level]} choose={choose} />
        <d3-view slot="overlay" className="card" camera="plan" controls="none" label="Plan of the storey" />
      </d3-scene>
    </>
  );
}

/** A space fills its room, so it is cut down to a carpet that leaves the furniture in view. */
function Room({ id, title, value, reading, alarm, shown, chosen, choose }) {
  const className = ['room', alarm && shown && 'alarm', chosen && shown && 'chosen'].filter(Boolean).join(' ');
  return (
    <d3-part
      name={id}
      className={className}
      value={value}
      clip="0 1 0 0.08"
      label={shown ? title : null}
      pick-mode={shown ? 'self' : 'none'}
      cursor="pointer"
      onClick={() => choose(id)}
    >
      {shown && (
        <d3-html position="0 0.05 0" offset="0 -14">
          {title} <b>{reading}</b>
        </d3-html>
      )}
    </d3-part>
  );
}

function Panel({ room, rooms, storey, choose }) {
  const alarms = rooms.filter(({ alarm }) => alarm);
  return (
    <aside slot="overlay" className="card">
      <h2>{room ? room.title : (storey?.name ?? 'Building')}</h2>
      <p className={room?.alarm ? 'alarm' : ''}>{room ? room.reading : `${rooms.length} rooms`}</p>
      {room ? (
        <Properties of={room.properties} />
      ) : (
        alarms.map(({ id, title, reading }) => (
          <button key={id} onClick={() => choose(id)}>
            {title} <b>{reading}</b>
          </button>
        ))
      )}
    </aside>
  );
}

function Properties({ of }) {
  return Object.entries(of).map(([name, value]) =>
    value && typeof value === 'object' ? (
      <section key={name}>
        <h3>{name}</h3>
        <Properties of={value} />
      </section>
    ) : (
      <dl key={name}>
        <dt>{name}</dt>
        <dd>{value?.toLocaleString()}</dd>
      </dl>
    ),
  );
}

function Grounds() {
  return (
    <d3-group pick-mode="none" position="21 -0.4 0" roughness="1">
      <d3-box position="0 -0.25 0" size="51 0.5 21" color="light-dark(#eef0f2, #4b5260)" />
      <d3-instances positions="-23.8 0 8.8, 23.8 0 1.2, 23.8 0 -3.8, 23.8 0 -8.8">
        <d3-cylinder size="0.22 2 0.22" origin="bottom" color="#8a7460" />
        <d3-sphere position="0 3 0" size="2.8 3.2 2.8" color="light-dark(#a9cfab, #74a584)" />
      </d3-instances>
    </d3-group>
  );
}

// The gallery and the screenshot tool expect the scene at once, and the rooms when this module has run.
const root = createRoot(document.querySelector('main'));
await new Promise((resolve) => flushSync(() => root.render(<Twin onReady={resolve} />)));
