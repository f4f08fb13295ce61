// Stands in for a building's sensors.
export const METRICS = {
  temperature: {
    name: 'Temperature',
    unit: '°C',
    domain: [18, 28],
    limit: 27,
    digits: 1,
    colors: '#4a8fdc #7fd0d8 #f7e7a0 #f7a55c #e8504a',
  },
  co2: { name: 'CO₂', unit: 'ppm', domain: [400, 1400], limit: 1200, digits: 0, colors: '#bdebd2 #62c3c0 #6b8fdb #9b57c4' },
};

/** Each room drifts about a level of its own. */
export function read(metric, room, seconds) {
  const [low, high] = metric.domain;
  const level = (room * 0.382 + high * 0.0013 + 0.354) % 1;
  return low + (high - low) * (level + 0.05 * Math.sin(seconds / 5 + room) - 0.05 * Math.sin(room));
}
