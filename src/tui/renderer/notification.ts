import { stripControlCharacters } from '../../terminal/model/strip-control-characters';
import type { TerminalEnvironment } from '../../terminal/pty/environment';

/** A desktop notification, in the one dialect that this terminal is likely to know. */
export function encodeNotification(text: string, { TERM = '', VTE_VERSION }: TerminalEnvironment): string {
  const body = stripControlCharacters(text, 500);
  if (TERM.includes('kitty')) return `\x1b]99;;${body}\x1b\\`;
  if (VTE_VERSION || /foot|rxvt/.test(TERM)) return `\x1b]777;notify;huddle;${body}\x1b\\`;
  // A leading number would make it one of ConEmu's commands.
  return `\x1b]9;${body.replace(/^(?=\d+(;|$))/, ' ')}\x1b\\`;
}
