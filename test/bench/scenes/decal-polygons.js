// Translucent polygons draped on terrain, of which one is edited, and timed until the change is on screen.
import { FOV, HEIGHT, loadScript, nextFrame, radians, WIDTH } from '../contenders/common.js';
import { d3Terrain, heightAt, overTerrain, SIDE } from '../contenders/terrain.js';

function polygons({ count, random }) {
  const across = Math.ceil(Math.sqrt(count));
  const cell = (SIDE * 0.9) / across;
  const items = Array.from({ length: count }, (_, index) => ({
    color: `hsl(${Math.floor(random() * 360)}, 80%, 40%)`,
    points: Array.from({ length: 8 }, (_, corner) => {
      const radius = cell * (0.25 + 0.25 * random());
      const [x, z] = [index % across, Math.floor(index / across)].map((place) => (place + 0.5 - across / 2) * cell);
      return [x + radius * Math.cos(radians(corner * 45)), z + radius * Math.sin(radians(corner * 45))];
    }),
  }));
  const [[x, z], ...rest] = items[0].points;
  return { items, eye: overTerrain, edited: (frame) => [[x + cell * (frame % 2) * 0.3, z], ...rest] };
}

/** Cesium's ground primitives, 100 m to a unit. `apart` keeps the edited polygon out of the batch, as an editor would. */
const cesium =
  (apart) =>
  async ({ stage, items, edited, eye }) => {
    window.CESIUM_BASE_URL = '/peers/cesium/Build/Cesium/';
    await loadScript(`${window.CESIUM_BASE_URL}Cesium.js`);
    const { Cesium } = window;
    const [METRES, SAMPLES] = [100, 32];
    const unit = METRES / Cesium.Ellipsoid.WGS84.maximumRadius;
    const placeOf = (x, y, z) => Cesium.Cartesian3.fromRadians(x * unit, -z * unit, y * METRES);
    const tiling = new Cesium.GeographicTilingScheme();
    const callback = (column, row, level) => {
      const { west, north, width, height } = tiling.tileXYToRectangle(column, row, level);
      return Float32Array.from(
        { length: SAMPLES ** 2 },
        (_, at) =>
          METRES *
          heightAt(
            (west + (width * (at % SAMPLES)) / (SAMPLES - 1)) / unit,
            ((height * Math.floor(at / SAMPLES)) / (SAMPLES - 1) - north) / unit,
          ),
      );
    };
    const { scene, canvas } = new Cesium.CesiumWidget(stage, {
      baseLayer: false,
      skyBox: false,
      skyAtmosphere: false,
      useDefaultRenderLoop: false,
      scene3DOnly: true,
      msaaSamples: 4,
      creditContainer: document.createElement('div'),
      terrainProvider: new Cesium.CustomHeightmapTerrainProvider({ width: SAMPLES, height: SAMPLES, callback }),
    });
    Object.assign(canvas, { width: WIDTH, height: HEIGHT });
    Object.assign(scene.globe, { baseColor: Cesium.Color.TAN, showGroundAtmosphere: false });
    scene.globe.cartographicLimitRectangle = new Cesium.Rectangle(...[-1, -1, 1, 1].map((side) => (side * SIDE * unit) / 2));
    Object.assign(scene.camera.frustum, {
      aspectRatio: WIDTH / HEIGHT,
      fov: 2 * Math.atan((Math.tan(radians(FOV / 2)) * WIDTH) / HEIGHT),
    });
    const [x, y, z] = eye(0);
    scene.camera.setView({ destination: placeOf(x, y, z), orientation: { heading: 0, pitch: -Math.atan2(y, z) } });
    await Cesium.GroundPrimitive.initializeTerrainHeights();

    const render = () =>
      nextFrame().then(() => {
        scene.initializeFrame();
        scene.render();
      });
    do await render();
    while (!scene.globe.tilesLoaded);
    const drape = (list) =>
      scene.groundPrimitives.add(
        new Cesium.GroundPrimitive({
          asynchronous: false,
          geometryInstances: list.map(
            ({ points, color }) =>
              new Cesium.GeometryInstance({
                geometry: Cesium.PolygonGeometry.fromPositions({
                  positions: points.map((point) => placeOf(point[0], 0, point[1])),
                }),
                attributes: {
                  color: Cesium.ColorGeometryInstanceAttribute.fromColor(Cesium.Color.fromCssColorString(color).withAlpha(0.7)),
                },
              }),
          ),
        }),
      );
    let changing;
    const edit = (frame) => {
      scene.groundPrimitives.remove(changing);
      changing = drape([{ ...items[0], points: edited(frame) }, ...(apart ? [] : items.slice(1))]);
    };
    return {
      edit,
      mount() {
        if (apart) drape(items.slice(1));
        edit(0);
      },
      async draw() {
        do await render();
        while (!changing.ready);
      },
    };
  };

export default {
  count: 1000,
  data: polygons,
  contenders: {
    async d3(race) {
      const stage = await d3Terrain(race, 96);
      const markup = race.items
        .map(({ points, color }) => `<d3-decal points="${points}" fill="${color}" opacity="0.7"></d3-decal>`)
        .join('');
      return {
        ...stage,
        mount: () => (stage.root.innerHTML = markup),
        edit: (frame) => stage.root.firstChild.setAttribute('points', race.edited(frame)),
      };
    },
    cesium: cesium(false),
    'cesium-apart': cesium(true),
  },
  packages: { cesium: ['cesium@1.140.0'], 'cesium-apart': ['cesium@1.140.0'] },
  steps: { edit: { wall: true } },
  goals: { 'edit wall': 10 },
};
