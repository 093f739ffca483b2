import type { MessageReport } from '../../../features/messages/message-report';
import { HUMAN } from '../../../workspace/pane-names';
import { MESSAGE_STATE_COLORS } from '../../components/labels';
import type { TextSpan } from '../../text/spans';
import { GLYPHS } from '../../theme/glyphs';

export function isUnreadNote({ to, state }: MessageReport): boolean {
  return to === HUMAN && state === 'deferred';
}

/** A note to the user is `deferred` until it is read, but that is no problem, so it has a label of its own. */
export function getMessageStateLabel(message: MessageReport): TextSpan {
  const { state, dismissed } = message;
  if (isUnreadNote(message)) return { text: `${GLYPHS.mail} unread`, role: 'accent', bold: true };
  return {
    text: `${GLYPHS[state]} ${state}`,
    role: dismissed ? 'muted' : MESSAGE_STATE_COLORS[state],
    bold: !dismissed && state !== 'delivered',
  };
}
