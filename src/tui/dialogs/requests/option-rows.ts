import type { PendingItem } from '../../../features/requests/pending-item';
import { listOptions } from '../../../features/requests/request-options';
import { layOutPlainText } from '../../document/plain-document';
import type { DocumentRow } from '../../document/text-document';

/** A single option needs no list, unless it answers a question or `y` forwards instead. */
export function hasOptionList(request: PendingItem): boolean {
  const optionCount = listOptions(request).length;
  return (
    optionCount > 1 ||
    (optionCount === 1 && (request.kind === 'question' || Boolean(request.plan?.forwardTo.length)))
  );
}

/** Every option's whole label, under the asker's own number. */
export function layOutOptions(
  request: PendingItem,
  checkedIds: readonly string[],
  width: number,
): DocumentRow[] {
  if (!hasOptionList(request)) return [];
  const options = listOptions(request);
  const numberWidth = String(options.at(-1)?.number).length;
  return options.flatMap((option) => {
    const isChecked = option.action === 'approve' && checkedIds.includes(option.id);
    const checkbox = request.multiple ? `[${isChecked ? 'x' : ' '}] ` : '';
    const marker = `${String(option.number).padStart(numberWidth)} ${checkbox}`;
    const isPaneOnly = option.action === 'pane';
    const label = isPaneOnly ? `${option.label} (only in the pane)` : option.label;
    return layOutPlainText(label, width - marker.length, { role: isPaneOnly ? 'muted' : undefined }).map(
      ({ spans }, rowIndex): DocumentRow => ({
        spans: [
          { text: rowIndex === 0 ? marker : ' '.repeat(marker.length), role: 'accent', bold: true },
          ...spans,
        ],
      }),
    );
  });
}
