import 'd3-scene-elements';
import { html, LitElement, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';

class House extends LitElement {
  render() {
    return html`<d3-group id="house" position="0 -3 0"><d3-box size="2" color="teal" pick-mode="parent"></d3-box></d3-group>`;
  }
}

class App extends LitElement {
  colors = ['red', 'lime', 'blue'];
  hovered = '';
  clicks = 0;

  change(state: Partial<App>) {
    Object.assign(this, state).requestUpdate();
  }

  render() {
    const moveFirst = (color: string) =>
      this.change({ colors: [color, ...this.colors.filter((other) => other !== color)], clicks: this.clicks + 1 });
    const box = (color: string, at: number) =>
      html`<d3-box id=${color} color=${color} .position=${[at * 3 - 3, 0, 0]} size="2" unlit @click=${() => moveFirst(color)}></d3-box>`;
    const hover = ({ detail }: HTMLElementEventMap['d3-hoverchange']) => this.change({ hovered: detail.newShape?.id ?? '' });
    return html`<d3-scene style="width: 200px; height: 200px" @d3-hoverchange=${hover}>
        <d3-camera projection="orthographic" height="10" position="0 0 50" target="0 0 0"></d3-camera>
        ${repeat(this.colors, (color) => color, box)}
        ${this.hovered ? html`<d3-sphere id="mark" .position=${[0, 3, 0]}></d3-sphere>` : nothing}
        <site-house></site-house>
      </d3-scene>
      <output>${this.hovered} ${this.clicks}</output>`;
  }
}

customElements.define('site-house', House);
customElements.define('site-app', App);
