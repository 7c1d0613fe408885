import { Component, type ReactNode } from "react";

/** Shows `instead` if its children cannot be drawn. Otherwise React would empty the whole page. */
export class Fallback extends Component<{ instead: ReactNode; children: ReactNode }> {
  state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  render() {
    return this.state.failed ? this.props.instead : this.props.children;
  }
}
