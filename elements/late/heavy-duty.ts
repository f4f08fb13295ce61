// A snapshot is here since its view may need what the canvas's did not.
export * from '../../gpu/heavy-duty.js';
export { snapshot } from '../scene/snapshot.js';
