import { setTimeout as delay } from 'node:timers/promises';
import type { AgentSession, Authority, DeferralReason } from '../../../agents/contract';
import type { Pane } from '../../../panes/pane';

/** A key pressed within this interval may have started a draft that is not rendered yet. */
export const KEYBOARD_IDLE_MS = 1000;

/** The maximum time for a paste to appear in the input box, on a loaded machine. */
const ECHO_TIMEOUT_MS = 10_000;
const ECHO_POLL_MS = 5;

const SHELL_NAME_PATTERN = /^-?(sh|bash|dash|zsh|fish|ksh|mksh|csh|tcsh|ash|nu|xonsh|elvish|pwsh)$/;

function createUnsafeDeferral(detail: string): DeferralReason {
  return { reason: 'not safe to type', detail };
}

/** Checks the conditions that must hold both before the paste and before Enter. */
function checkTypingPreconditions(pane: Pane): DeferralReason | undefined {
  if (pane.state === 'blocked') return { reason: 'dialog open' };
  // An agent's launcher script is a shell too, so this applies only where no input box can be detected.
  if (
    !pane.capabilities.detectsInputBox &&
    SHELL_NAME_PATTERN.test(pane.terminal.getForegroundProcessName())
  ) {
    return createUnsafeDeferral('a shell is in the foreground');
  }
  if (!pane.terminal.emulator.bracketedPaste)
    return createUnsafeDeferral('the program has bracketed paste off');
  if ((pane.state !== 'idle' && pane.state !== 'working') || pane.hasStaleStatus)
    return createUnsafeDeferral('the program does not show that it is ready');
  return undefined;
}

/** Returns the reason not to type a message of `authority` into `pane` now, or undefined if it is safe. */
export function findTypingDeferral(
  pane: Pane,
  session: AgentSession,
  authority: Authority,
): DeferralReason | undefined {
  const deferral = checkTypingPreconditions(pane);
  if (deferral) return deferral;
  const canQueueMidTurn =
    authority === 'user' && session.typing.acceptsInputWhileWorking && session.providesReceipts();
  if ((pane.state === 'working' && !canQueueMidTurn) || pane.keyboard.isLocked) return { reason: 'busy' };
  const inputText = session.typing.readInputBox();
  if (inputText === undefined) return createUnsafeDeferral('no input box is on screen');
  if (inputText !== '') return { reason: 'draft in the input box' };
  if (performance.now() - pane.keyboard.lastKeyAt < KEYBOARD_IDLE_MS)
    return createUnsafeDeferral('you are typing there');
  return session.typing.getDeferralReason?.();
}

/** Waits until the user has pressed no key for `KEYBOARD_IDLE_MS`, then presses `key` if `isExpectedScreen` holds. */
export async function pressKeyGuarded(
  { keyboard }: Pane,
  key: string,
  isExpectedScreen: () => boolean,
): Promise<boolean> {
  while (keyboard.isLocked || performance.now() - keyboard.lastKeyAt < KEYBOARD_IDLE_MS)
    await delay(KEYBOARD_IDLE_MS / 10);
  if (!isExpectedScreen()) return false;
  keyboard.pressKey(key);
  return true;
}

/**
 * Pastes `text` once and presses Enter once, while the user's keys are buffered. Call it in the same tick in which
 * `findTypingDeferral` returned undefined. Resolves to the reason if Enter was not pressed.
 */
export function typeTextGuarded(
  pane: Pane,
  session: AgentSession,
  text: string,
  onBeforeEnter: () => void,
): Promise<string | undefined> {
  const { typing } = session;
  const stateAtPaste = pane.state;
  const getAbortReason = (): string | undefined => {
    if (pane.session !== session) return 'the program ended';
    const deferral = checkTypingPreconditions(pane);
    if (deferral) return deferral.detail ?? deferral.reason;
    const hasStartedWorking = pane.state === 'working' && stateAtPaste === 'idle';
    return hasStartedWorking && !session.providesReceipts() ? 'the program became busy' : undefined;
  };

  /** Waits until the input box is visible and differs from `previousText`. Resolves to the reason if it aborts. */
  async function waitForEcho(previousText: string | undefined): Promise<string | undefined> {
    for (
      let elapsedMs = 0;
      !getAbortReason() && (typing.readInputBox() ?? previousText) === previousText;
      elapsedMs += ECHO_POLL_MS
    ) {
      if (elapsedMs >= ECHO_TIMEOUT_MS) return 'the input box did not show it';
      await delay(ECHO_POLL_MS);
    }
    return getAbortReason();
  }

  /** `enterDelayMs` is measured from the echo, not from the write, because the echo is late under load. */
  async function writeAndSettle(writeInput: () => void): Promise<string | undefined> {
    const previousText = typing.readInputBox();
    writeInput();
    const abortReason = await waitForEcho(previousText);
    if (abortReason) return abortReason;
    await delay(typing.enterDelayMs);
    // A dialog can replace the input box before `pane.state` becomes `blocked`.
    return waitForEcho(previousText);
  }

  return pane.keyboard.withInputLock(async (inputWriter) => {
    let abortReason = await writeAndSettle(() => inputWriter.paste(text));
    if (typing.hasPasteGuard) abortReason ??= await writeAndSettle(() => pane.keyboard.pressKey('.'));
    if (abortReason) return abortReason;
    onBeforeEnter();
    inputWriter.pressEnter();
    return undefined;
  });
}
