import type { AttachedTerminal } from '../../actions/action';
import { type FocusEvent, getKeyChord, type InputEvent } from '../../terminal/input/input-event';
import { restartPane } from '../actions/panes';
import type { TuiServices } from '../actions/view-action';
import { runKeyBinding } from '../hooks/input-dispatcher';
import type { InputTargets } from './input-targets';
import { KeyBindingHandler } from './key-binding-handler';
import { MouseHandler } from './mouse-handler';

type QueuedInput = { readonly event: Exclude<InputEvent, FocusEvent>; readonly terminal: AttachedTerminal };

/** Routes each event to a binding, the overlay, copy mode or a pane, in arrival order. */
export class InputRouter {
  /** The terminal that was last used. */
  terminal: AttachedTerminal | undefined;
  readonly #keyHandler: KeyBindingHandler;
  readonly #mouseHandler: MouseHandler;
  readonly #queue: QueuedInput[] = [];
  #isWaitingForRender = false;

  constructor(
    private readonly services: Pick<TuiServices, 'paneRegistry' | 'view'>,
    private readonly getTargets: () => InputTargets,
    private readonly onRouted: (isPaneInput: boolean) => void,
  ) {
    this.#keyHandler = new KeyBindingHandler(getTargets().ui);
    this.#mouseHandler = new MouseHandler(services);
  }

  enqueueInput(input: QueuedInput): void {
    const last = this.#queue.at(-1)?.event;
    const { event } = input;
    // Consecutive queued mouse moves are coalesced into the last one.
    if (last?.type === 'mouse' && event.type === 'mouse' && last.action === 'move' && event.action === 'move')
      this.#queue.pop();
    this.#queue.push(input);
    this.#drainQueue();
  }

  /** Yields after each event that is not pane input, so that the next event is routed against the updated view. */
  #drainQueue(): void {
    while (!this.#isWaitingForRender) {
      const next = this.#queue.shift();
      if (!next) return;
      this.terminal = next.terminal;
      const isPaneInput = this.#routeSafely(next.event);
      if (next.event.type === 'mouse' && next.event.button === 'none') continue;
      this.onRouted(isPaneInput);
      if (isPaneInput) continue;
      this.#isWaitingForRender = true;
      setImmediate(() => {
        this.#isWaitingForRender = false;
        this.#drainQueue();
      });
    }
  }

  /** Catches errors, so that one failing event does not drop the rest of the queue. */
  #routeSafely(event: QueuedInput['event']): boolean {
    const targets = this.getTargets();
    try {
      return this.#routeEvent(targets, event);
    } catch (error) {
      targets.ui.showError(error);
      return false;
    }
  }

  /** Returns true if `event` went only to a pane, so that the chrome needs no render. */
  #routeEvent(targets: InputTargets, event: QueuedInput['event']): boolean {
    const { ui, dialogHost, copyMode } = targets;
    if (event.type === 'key' && this.#keyHandler.handleKey(event)) return false;
    const isHover = event.type === 'mouse' && event.action !== 'press';
    if (ui.view.getState().isPrefixed && event.type !== 'key' && !isHover)
      ui.view.setState({ isPrefixed: false });
    if (event.type === 'mouse') this.#mouseHandler.handleEvent(targets, event);
    else if (dialogHost.isOpen) dialogHost.dispatchInput(event);
    else if (copyMode && event.type === 'key') runKeyBinding(copyMode.getKeyBindings(), event, ui.showError);
    else return this.#sendToPane(targets, event);
    return false;
  }

  /** Typing returns a scrolled pane to its live screen. */
  #sendToPane({ ui, viewports, copyMode }: InputTargets, event: QueuedInput['event']): boolean {
    const pane = this.services.paneRegistry.findById(ui.view.getState().focus);
    const viewport = viewports.get(pane?.id ?? '');
    const wasScrolled = Boolean(viewport?.scrollOffset);
    const chord = event.type === 'key' ? getKeyChord(event) : undefined;
    if (copyMode) ui.view.setState({ copyMode: undefined });
    viewport?.followOutput();
    // In a scrolled pane, Escape only ends the scrolling. Forwarding it would interrupt an agent.
    if (wasScrolled && chord === 'escape') return false;
    if (pane?.state !== 'exited') pane?.keyboard.sendUserInput(event);
    else if (chord === 'enter') ui.call(restartPane, {}).catch(ui.showError);
    return !wasScrolled;
  }
}
