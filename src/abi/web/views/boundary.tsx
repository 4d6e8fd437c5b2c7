/** DSH removes a view that throws and tells only the console. This tells its owner. */
import { Component } from 'react'

export class Boundary extends Component<{ onError(error: unknown): void; children: React.ReactNode }> {
  override state = { failed: false }

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true }
  }

  override componentDidCatch(error: unknown): void {
    this.props.onError(error)
  }

  override render(): React.ReactNode {
    return this.state.failed ? null : this.props.children
  }
}
