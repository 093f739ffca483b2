import { debounce } from 'es-toolkit';
import type { AgentHost } from '../contract';
import { type GeminiFooter, getScreenState, getTitleState, parseFooter } from './screen';

/** A frame can arrive in several chunks, so the screen is read only after output pauses. */
const SCREEN_DEBOUNCE_MS = 25;
/**
 * No hook fires when Escape ends a turn, so an idle screen ends it after this delay. The title shows Ready briefly
 * between steps.
 */
const INTERRUPT_TIMEOUT_MS = 500;
/** While a conversation loads, the input box is remounted and a paste can be lost. */
const LOAD_DEBOUNCE_MS = 500;
/** Measured from the first appearance of the input box. */
const FIRST_HOOK_TIMEOUT_MS = 10_000;

const NO_HOOKS_WARNING = 'hooks are off: no requests, replies or usage';
const UNTRUSTED_WARNING = 'untrusted folder: no huddle tools';

/** Derives the pane's state from the title, the screen and the hooks. */
export class GeminiStateTracker {
  hookStatus: 'awaited' | 'on' | 'off' = 'awaited';
  #isInTurn = false;
  #reportedMetadataJson = '';
  readonly #scheduleUpdate = debounce(() => this.#updateState(), SCREEN_DEBOUNCE_MS);
  #interruptTimer: NodeJS.Timeout | undefined;
  #firstHookTimer: NodeJS.Timeout | undefined;
  #loadingTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: AgentHost,
    private readonly onFooter: (footer: GeminiFooter) => void,
  ) {}

  readFooter(): GeminiFooter {
    return parseFooter(this.host.screen.rows().map(({ text }) => text));
  }

  onOutput(): void {
    this.#loadingTimer?.refresh();
    this.#scheduleUpdate();
  }

  onTitle(title: string): void {
    const isBusy = (getTitleState(title) ?? 'idle') !== 'idle';
    this.host.setState('title', isBusy ? 'working' : undefined);
  }

  onHook(event: string): void {
    this.hookStatus = 'on';
    clearTimeout(this.#firstHookTimer);
    if (event === 'BeforeAgent') this.#setInTurn(true);
    this.#setLoading(event === 'SessionStart' && !this.#isInTurn);
    this.onOutput();
  }

  endTurn(): void {
    this.#setInTurn(false);
  }

  stop(): void {
    this.#scheduleUpdate.cancel();
    for (const timer of [this.#interruptTimer, this.#firstHookTimer, this.#loadingTimer]) clearTimeout(timer);
  }

  #setLoading(isLoading: boolean): void {
    clearTimeout(this.#loadingTimer);
    this.#loadingTimer = isLoading ? setTimeout(() => this.#setLoading(false), LOAD_DEBOUNCE_MS) : undefined;
    this.host.setState('loading', isLoading ? 'starting' : undefined);
  }

  #setInTurn(isInTurn: boolean): void {
    this.#isInTurn = isInTurn;
    this.host.setState('turn', isInTurn ? 'working' : undefined);
  }

  #updateState(): void {
    const footer = this.readFooter();
    const state = getScreenState(this.host.screen.title, footer);
    if (footer.kind === 'input') this.#reportMetadata(footer);
    this.onFooter(footer);
    this.host.setState('screen', this.hookStatus === 'awaited' && state !== 'blocked' ? 'starting' : state);

    if (state !== 'idle' || !this.#isInTurn) {
      clearTimeout(this.#interruptTimer);
      this.#interruptTimer = undefined;
    } else {
      this.#interruptTimer ??= setTimeout(() => {
        this.#interruptTimer = undefined;
        this.endTurn();
      }, INTERRUPT_TIMEOUT_MS);
    }
  }

  #reportMetadata({ mode, isUntrusted }: GeminiFooter & { kind: 'input' }): void {
    if (this.hookStatus === 'awaited') {
      this.#firstHookTimer ??= setTimeout(() => {
        this.hookStatus = 'off';
        this.#updateState();
      }, FIRST_HOOK_TIMEOUT_MS);
    }
    const metadata = {
      mode,
      warning: this.hookStatus === 'off' ? NO_HOOKS_WARNING : isUntrusted ? UNTRUSTED_WARNING : undefined,
    };
    if (JSON.stringify(metadata) === this.#reportedMetadataJson) return;
    this.#reportedMetadataJson = JSON.stringify(metadata);
    this.host.reportMetadata(metadata);
  }
}
