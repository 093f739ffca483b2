import type { ReactElement } from 'react';
import type { MessageReport } from '../../../features/messages/message-report';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { formatAge } from '../../../lib/text/format';
import { Spans } from '../../components/spans';
import { useSnapshot } from '../../hooks/ui-context';
import { type TextSpan, truncateSpans } from '../../text/spans';
import { fitText, truncateText } from '../../text/truncate';
import { GLYPHS } from '../../theme/glyphs';
import { getMessageStateLabel, isUnreadNote } from './message-label';

const STATE_WIDTH = 14;
const AGE_WIDTH = 3;

export function formatMessageRoute({ from, to }: MessageReport): string {
  return formatSingleLine(`${from} ${GLYPHS.arrow} ${to}`);
}

type MessageRowProps = {
  readonly message: MessageReport;
  readonly width: number;
  readonly idWidth: number;
  readonly routeWidth: number;
};

export function MessageRow({ message, width, idWidth, routeWidth }: MessageRowProps): ReactElement {
  const { id, reason, text, createdAt } = message;
  const age = useSnapshot(({ now }) => formatAge(now - Date.parse(createdAt)));
  const label = getMessageStateLabel(message);
  const isUnread = isUnreadNote(message);
  const reasonText =
    reason && !isUnread && truncateText(formatSingleLine(reason), Math.max(24, Math.floor(width / 2)));
  const spans: TextSpan[] = [
    { ...label, text: fitText(label.text, STATE_WIDTH) },
    { text: `${id.padEnd(idWidth)} ${age.padStart(AGE_WIDTH)} `, role: 'muted' },
    { text: `${fitText(formatMessageRoute(message), routeWidth)}  ` },
    { text: reasonText ? `${reasonText} ${GLYPHS.separator} ` : '', role: label.role },
    { text: formatSingleLine(text, width), role: isUnread ? 'text' : 'muted' },
  ];
  return <Spans spans={truncateSpans(spans, width)} />;
}
