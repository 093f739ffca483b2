import { type ReactElement, useMemo } from 'react';
import type { ActionResult } from '../../../actions';
import { ScrollView } from '../../components/scroll-view';
import { Spans } from '../../components/spans';
import type { TextSpan } from '../../text/spans';
import { wrapPlainText } from '../../text/wrap';
import { GLYPHS } from '../../theme/glyphs';
import { getMessageStateLabel } from './message-label';

export type ViewedMessage = ActionResult<'message.view'>;

/** One message in full: its state, its text and its history. */
export function MessageDetail({ message, width }: { message: ViewedMessage; width: number }): ReactElement {
  const { id, from, to, kind, thread, reason, evidence, text, history } = message;
  const bodyLines = useMemo(() => wrapPlainText(text, width), [text, width]);
  const renderLines = ({ text: paragraph, ...style }: TextSpan) =>
    wrapPlainText(paragraph, width).map((line, index) => (
      <Spans key={index} spans={[{ ...style, text: line }]} />
    ));
  const heading = [
    `${id} from ${from} to @${to}`,
    kind !== 'plain' && kind,
    thread !== id && `in thread ${thread}`,
  ];
  const label = getMessageStateLabel(message);
  const explanation = reason ?? evidence;
  const lines = [
    ...renderLines({ text: heading.filter(Boolean).join(` ${GLYPHS.separator} `), bold: true }),
    ...renderLines({ text: explanation ? `${label.text}: ${explanation}` : label.text, role: label.role }),
    ...bodyLines,
    '',
    ...history.flatMap((entry) => {
      const time = new Date(entry.at).toTimeString().slice(0, 8);
      return renderLines({
        text: `${time} ${entry.state}${entry.reason && ` (${entry.reason})`}`,
        role: 'muted',
      });
    }),
  ];
  return <ScrollView lines={lines} navigationKeys="pages" />;
}
