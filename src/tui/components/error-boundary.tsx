import { Component, type ReactNode } from 'react';

type ErrorBoundaryProps = {
  onError(error: Error): void;
  readonly fallback?: ReactNode;
  readonly children: ReactNode;
};

/** Without it, Ink unmounts the whole tree at the first render error. New `children` are tried again. */
export class ErrorBoundary extends Component<ErrorBoundaryProps, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidUpdate(previous: ErrorBoundaryProps, { hasFailed }: { hasFailed: boolean }): void {
    if (hasFailed && previous.children !== this.props.children) this.setState({ hasFailed: false });
  }

  override componentDidCatch(error: Error): void {
    setImmediate(() => this.props.onError(error));
  }

  override render(): ReactNode {
    return this.state.hasFailed ? this.props.fallback : this.props.children;
  }
}
