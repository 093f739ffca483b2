import { isDeepStrictEqual } from 'node:util';
import { throttle } from 'es-toolkit';
import type { AttachedTerminal } from '../actions/action';
import { formatSingleLine } from '../lib/text/escape-characters';
import type { Pane } from '../panes/pane';
import type { InputEvent } from '../terminal/input/input-event';
import type { Settings } from '../workspace/config/settings';
import { formatActionKeys } from './actions/bindings';
import type { TuiServices } from './actions/view-action';
import { AlertNotifier } from './alert-notifier';
import { buildScene, STATUS_BAR_KEY } from './build-scene';
import { createUiContext } from './create-ui-context';
import type { UiContext } from './hooks/ui-context';
import { DialogHost } from './host/dialog-host';
import { SurfacePool } from './host/surface-pool';
import { writeSystemClipboard } from './input/clipboard';
import { ClipboardWriter } from './input/clipboard-writer';
import { CopyMode } from './input/copy-mode';
import { InputRouter } from './input/input-router';
import type { InputTargets } from './input/input-targets';
import type { TerminalStream } from './renderer/client-connection';
import { type ClientConnection, Screen } from './renderer/screen';
import { type CellSource, PaneViewport } from './renderer/sources';
import { needsUser, type WorkspaceSnapshot } from './store/snapshot';
import { showToast, type ViewState } from './store/view';
import { resolveTheme } from './theme/resolved-theme';

/** How often a scrolled pane's frame updates its count of the lines below. */
const SCROLLED_REFRESH_MS = 250;
const COPIED_PREVIEW_LENGTH = 24;

function formatCopiedNotice(text: string, settings: Settings): string {
  const lineCount = text.split('\n').length;
  const sendKeys = formatActionKeys(settings, 'history.send');
  const preview = `"${formatSingleLine(text, COPIED_PREVIEW_LENGTH)}${text.length > COPIED_PREVIEW_LENGTH ? '…' : ''}"`;
  return `Copied ${lineCount > 1 ? `${lineCount} lines` : preview}.${sendKeys ? ` ${sendKeys} sends it to a pane.` : ''}`;
}

/** Connects the panes, the chrome and the attached terminals to one screen. */
export class TuiController {
  readonly #screen = new Screen();
  readonly #ui: UiContext;
  readonly #dialogHost: DialogHost;
  readonly #surfacePool: SurfacePool;
  readonly #input: InputRouter;
  readonly #alerts: AlertNotifier;
  readonly #viewports = new Map<string, PaneViewport>();
  readonly #terminals = new Map<ClientConnection, AttachedTerminal>();
  /** The clients whose windows have the focus, as far as they report it. */
  readonly #focusedClients = new Set<ClientConnection>();
  readonly #refreshScrolledFrames = throttle(() => this.#scheduleScene(), SCROLLED_REFRESH_MS, {
    edges: ['trailing'],
  });
  readonly #clipboardWriter = new ClipboardWriter(
    (text) => this.#copyToClipboard(text),
    () => this.#ui.view.getState().focus,
  );
  #copyMode: CopyMode | undefined;
  #cursorSource: CellSource | undefined;
  #isSceneScheduled = false;

  constructor(services: TuiServices) {
    const { paneRegistry } = services;
    this.#ui = createUiContext(services, () => this.#input.terminal);
    const { view, settings, snapshot } = this.#ui;
    this.#dialogHost = new DialogHost(this.#ui, () => this.#scheduleScene());
    this.#surfacePool = new SurfacePool(this.#ui, () => this.#scheduleScene());
    this.#input = new InputRouter(
      services,
      () => this.#getInputTargets(),
      (isPaneOnly) => this.#handleRoutedInput(isPaneOnly),
    );
    this.#alerts = new AlertNotifier(this.#ui, this.#screen);
    for (const pane of paneRegistry.all) this.#addPane(pane);
    paneRegistry.on('add', (pane) => this.#addPane(pane)).on('remove', (pane) => this.#removePane(pane));
    view.subscribe((current, previous) => this.#handleViewChange(current, previous));
    settings.subscribe(() => this.#updateTheme());
    snapshot.subscribe((current, previous) => this.#handleSnapshotChange(current, previous));
    this.#updateTitle(snapshot.getState());
    this.#screen.on('resize', (size) => view.setState({ size }));
    this.#screen.on('input', (event, client) => this.#handleInput(event, client));
    this.#screen.on('colors', (colors) => {
      if (colors) view.setState({ colors });
      this.#updateTheme();
      services.paneSupervisor.releaseStarts();
    });
  }

  attach(connection: TerminalStream, terminal: AttachedTerminal): ClientConnection {
    const client = this.#screen.attach(connection);
    this.#terminals.set(client, terminal);
    this.#input.terminal = terminal;
    this.#updateTheme();
    // A dialog that another terminal left open must not take this one's first keys as answers.
    const overlay = this.#viewports.size === 0 ? { name: 'launcher' } : undefined;
    this.#ui.view.setState({ size: this.#screen.size, overlay, isPrefixed: false, copyMode: undefined });
    this.#setClientFocus(client, true);
    return client;
  }

  detach(client: ClientConnection): void {
    client.detach();
    this.#terminals.delete(client);
    this.#setClientFocus(client, false);
    if (this.#terminals.size === 0) this.#ui.closeDialog();
  }

  /** Mounts a dialog that has just been opened, so that the next event reaches it and not a pane. */
  #getInputTargets(): InputTargets {
    this.#dialogHost.update();
    return {
      ui: this.#ui,
      viewports: this.#viewports,
      dialogHost: this.#dialogHost,
      statusBar: this.#surfacePool.get(STATUS_BAR_KEY),
      copyMode: this.#copyMode,
    };
  }

  #handleInput(event: InputEvent, client: ClientConnection): void {
    const terminal = this.#terminals.get(client);
    // An unfocused window also reports mouse movement.
    if (event.type !== 'mouse') this.#setClientFocus(client, event.type !== 'focus' || event.focused);
    if (terminal && event.type !== 'focus') this.#input.enqueueInput({ event, terminal });
  }

  #handleRoutedInput(isPaneOnly: boolean): void {
    if (this.#cursorSource) this.#screen.expectEcho(this.#cursorSource);
    if (!isPaneOnly) this.#scheduleScene();
  }

  #setClientFocus(client: ClientConnection, isFocused: boolean): void {
    if (isFocused) this.#focusedClients.add(client);
    else this.#focusedClients.delete(client);
    const isWatched = this.#focusedClients.size > 0;
    if (isWatched !== this.#ui.view.getState().isWatched) this.#ui.view.setState({ isWatched: isWatched });
  }

  #updateTheme(): void {
    const { view, settings, theme } = this.#ui;
    const appearance = {
      isDark: view.getState().colors?.dark ?? true,
      term: this.#input.terminal?.env.TERM ?? '',
    };
    const resolved = resolveTheme(settings.getState(), appearance);
    if (!isDeepStrictEqual(resolved, theme.getState())) theme.setState(resolved);
    this.#scheduleScene();
  }

  #updateTitle({ workspace, pending }: WorkspaceSnapshot): void {
    this.#screen.setTitle(`${pending.length > 0 ? `(${pending.length}) ` : ''}huddle: ${workspace}`);
  }

  #copyToClipboard(text: string): void {
    this.#screen.writeClipboard(text);
    const { terminal } = this.#input;
    if (terminal && this.#terminals.size > 0) writeSystemClipboard(text, terminal.env);
  }

  #addPane(pane: Pane): void {
    const viewport = new PaneViewport(pane.terminal.emulator);
    this.#viewports.set(pane.id, viewport);
    viewport.emulator.on('reflow', () => this.#scheduleScene());
    pane.keyboard.on('typed', () => viewport.followOutput());
    pane.terminal
      .on('clipboard', (text) => this.#clipboardWriter.copyFromPane(pane.id, text))
      .on('bell', () => this.#alerts.forwardBell(pane.id))
      // Runs before the listener that marks the pane, whose alert would lack the program's text.
      .prependListener('notify', (text) => this.#alerts.notifyActivity(pane, `says: ${text}`))
      .on('output', () => viewport.scrollOffset > 0 && this.#refreshScrolledFrames());
    this.#scheduleScene();
  }

  #removePane(pane: Pane): void {
    this.#viewports.delete(pane.id);
    this.#scheduleScene();
  }

  #handleSnapshotChange(current: WorkspaceSnapshot, previous: WorkspaceSnapshot): void {
    // The colour of a frame's sides is part of the scene.
    const getAttentionFlags = ({ panes }: WorkspaceSnapshot): string => panes.map(needsUser).join();
    if (getAttentionFlags(current) !== getAttentionFlags(previous)) this.#scheduleScene();
    this.#updateTitle(current);
  }

  #handleViewChange(current: ViewState, previous: ViewState): void {
    const { view, settings } = this.#ui;
    // An older toast would cover the dialog.
    if (
      current.overlay &&
      !previous.overlay &&
      current.toast?.isError === false &&
      current.toast === previous.toast
    )
      view.setState({ toast: undefined });
    if (current.copyMode !== previous.copyMode) {
      this.#copyMode?.dispose();
      const viewport = this.#viewports.get(current.copyMode?.paneId ?? '');
      this.#copyMode = current.copyMode && viewport && new CopyMode(this.#ui, current.copyMode, viewport);
    }
    if (current.copyMode && current.copyMode.paneId !== current.focus) view.setState({ copyMode: undefined });
    if (current.copied && current.copied !== previous.copied) {
      this.#clipboardWriter.copySelection(current.copied.text);
      showToast(view, formatCopiedNotice(current.copied.text, settings.getState()));
    }
    this.#scheduleScene();
  }

  /** Coalesces the changes of one task into one scene. */
  #scheduleScene(): void {
    if (this.#isSceneScheduled) return;
    this.#isSceneScheduled = true;
    queueMicrotask(() => {
      this.#isSceneScheduled = false;
      const scene = buildScene(this.#getInputTargets(), this.#surfacePool);
      this.#cursorSource = scene.cursor;
      this.#screen.setScene(scene);
    });
  }
}
