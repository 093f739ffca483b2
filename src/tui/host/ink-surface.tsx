import { EventEmitter } from 'node:events';
import chalk from 'chalk';
import { Box, type DOMElement, type Instance, measureElement, render } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';
import type { InputEvent } from '../../terminal/input/input-event';
import type { Size } from '../../terminal/model/terminal-view';
import { ErrorBoundary } from '../components/error-boundary';
import { InputDispatcher } from '../hooks/input-dispatcher';
import { type UiContext, UiProvider } from '../hooks/ui-context';
import { InputProvider } from '../hooks/use-input-events';
import { Surface } from '../renderer/sources';
import { applyTheme, type SurfaceBackground } from '../theme/apply-theme';

// Ink styles text with chalk's default instance, and the server has no TTY. The compositor reduces the colour depth.
chalk.level = 3;

/** Bounds a tree whose effects never stop setting state. */
const MAX_SETTLE_PASSES = 10;

/** Resolves once the microtask queue is empty, before any timer or I/O. */
function waitForMicrotasks(): Promise<void> {
  return new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
}

/**
 * Ink exports no `flushSync`. React commits an external store's change in a microtask, together with all
 * pending state updates, so incrementing `counter` flushes them.
 */
function UpdateFlusher({ counter }: { counter: StoreApi<number> }): null {
  useStore(counter);
  return null;
}

/** One Ink tree, rendered into a `Surface` for the compositor instead of to a terminal. */
export class InkSurface extends EventEmitter<{ resize: [] }> {
  /** It has the size of the tree's content. */
  readonly surface = new Surface({ cols: 0, rows: 0 });
  readonly #dispatcher = new InputDispatcher();
  readonly #stdout = Object.assign(new EventEmitter(), {
    columns: 1,
    rows: 1,
    write: (frame: string, onWritten?: () => void): boolean => {
      if (onWritten) onWritten();
      else this.#drawFrame(frame);
      return true;
    },
  });
  readonly #ink: Instance;
  readonly #unsubscribeFromTheme: () => void;
  readonly #flushCounter = createStore(() => 0);
  #container: DOMElement | null = null;
  #renderFrame: (() => void) | undefined;
  #commitCount = 0;
  #renderedCommitCount = 0;
  #isSettling = false;

  constructor(
    private readonly ui: UiContext,
    private readonly background: SurfaceBackground,
    { coalescesCommits = false } = {},
  ) {
    super();
    this.#ink = render(this.#createTree(null), {
      stdout: this.#stdout as unknown as NodeJS.WriteStream,
      stdin: new EventEmitter() as unknown as NodeJS.ReadStream,
      // Writes whole frames, with no cursor movement and no throttle, in CI too.
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
      isScreenReaderEnabled: false,
    });
    const root = this.#container?.parentNode;
    if (!root?.onRender) throw new Error("Ink's root node has no onRender callback.");
    this.#renderFrame = root.onRender;
    // Ink renders a frame for every commit, and one key in a dialog can cause several: its own, a measurement's
    // and a query's. Ink's throttle would paint the first and delay the last, so only the last is rendered.
    if (coalescesCommits) root.onRender = () => this.#invalidate();
    // The theme also applies to a frame in which no component has changed.
    this.#unsubscribeFromTheme = ui.theme.subscribe(() => this.#invalidate());
  }

  /** `maxWidth` is the width that Ink lays `element` out in. */
  render(element: ReactNode, maxWidth: number): void {
    this.#stdout.columns = Math.max(1, maxWidth);
    this.#ink.rerender(this.#createTree(element));
  }

  /** The updates that `event` causes are committed before the next turn of the event loop, and so the next key. */
  dispatchInput(event: InputEvent): void {
    if (event.type === 'mouse' && event.action !== 'press') return;
    this.#dispatcher.dispatch(event);
    this.#settle().catch(this.ui.showError);
  }

  #invalidate(): void {
    this.#commitCount++;
    this.#settle().catch(this.ui.showError);
  }

  dispose(): void {
    this.#unsubscribeFromTheme();
    this.#renderFrame = undefined;
    this.#ink.rerender(null);
    this.#ink.unmount();
    this.#ink.cleanup();
    this.surface.dispose();
  }

  #createTree(element: ReactNode): ReactElement {
    return (
      <UiProvider value={this.ui}>
        <UpdateFlusher counter={this.#flushCounter} />
        <InputProvider value={this.#dispatcher}>
          <Box ref={this.#setContainer} alignSelf="flex-start" flexDirection="column">
            <ErrorBoundary onError={this.ui.showError}>{element}</ErrorBoundary>
          </Box>
        </InputProvider>
      </UiProvider>
    );
  }

  readonly #setContainer = (container: DOMElement | null): void => {
    this.#container = container;
  };

  /** Flushes updates until none is left, and then renders one frame if anything was committed. */
  async #settle(): Promise<void> {
    if (this.#isSettling) return;
    this.#isSettling = true;
    for (let passCount = 0; passCount < MAX_SETTLE_PASSES; passCount++) {
      await waitForMicrotasks();
      const commitCount = this.#commitCount;
      this.#flushCounter.setState((count) => count + 1);
      await waitForMicrotasks();
      if (this.#commitCount === commitCount) break;
    }
    this.#isSettling = false;
    if (this.#renderedCommitCount === this.#commitCount) return;
    this.#renderedCommitCount = this.#commitCount;
    this.#renderFrame?.();
  }

  #drawFrame(frame: string): void {
    if (!this.#container) return;
    const { width, height } = measureElement(this.#container);
    const size: Size = { cols: width, rows: height };
    const isResized = size.cols !== this.surface.size.cols || size.rows !== this.surface.size.rows;
    if (isResized) this.surface.resize(size);
    this.surface.draw(applyTheme(frame, this.ui.theme.getState(), this.background, width));
    if (isResized) this.emit('resize');
  }
}
