import { css } from 'lit';

export const styles = css`
  :host {
    display: block;
    position: relative;
    width: -webkit-fill-available;
    aspect-ratio: 16 / 9;
    overflow: hidden;
    -webkit-tap-highlight-color: transparent;
  }
  :host(:state(touch-on-focus)) {
    touch-action: pan-y;
  }
  :host(:state(touch-on-focus):focus-within),
  :host(:state(touch-always)) {
    touch-action: none;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }
  canvas,
  slot[name] {
    position: absolute;
    inset: 0;
    display: block;
    width: 100%;
    height: 100%;
  }
  slot[name='overlay'],
  slot[name='loading'] {
    pointer-events: none;
  }
  slot[name='overlay']::slotted(*) {
    pointer-events: auto;
  }
  slot[name='fallback'] {
    display: grid;
    place-content: center;
    text-align: center;
  }
  canvas {
    -webkit-user-select: none;
    user-select: none;
    outline-offset: -2px;
    touch-action: inherit;
  }
  [part='region'] {
    position: absolute;
    box-sizing: border-box;
    border: 1px dashed;
    background: #7f9fcf40;
    pointer-events: none;
  }
  small {
    position: absolute;
    inset: auto 0 0 auto;
    padding: 2px 6px;
    font: 11px system-ui;
    color: CanvasText;
    background: rgb(from Canvas r g b / 0.8);
  }
  progress {
    display: block;
    width: 100%;
    height: 4px;
    animation: appear 0.2s 0.3s backwards;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  [part='focus'] {
    position: absolute;
    border-radius: 4px;
    outline: 2px solid var(--d3-highlight, #f90);
    pointer-events: none;
  }
  output {
    position: absolute;
    clip-path: inset(50%);
  }
  i {
    position: absolute;
    forced-color-adjust: none;
  }
  i::before {
    content: '';
    background-color: inherit;
    transition: color 1ms, background-color 1ms;
  }
`;
