import { useMemo, useState } from 'react';
import { comparePlan } from '../../../actions/plans';
import type { PendingItem } from '../../../features/requests/pending-item';
import { layOutPlainText } from '../../document/plain-document';
import { createRowsDocument, type DocumentRow, joinDocuments } from '../../document/text-document';
import { useUi } from '../../hooks/ui-context';
import { useQuery } from '../../hooks/use-query';
import { createComparisonDocument, createReviewDocument, createTextDocument } from './request-document';

/** A title that takes more of the width may be cut in the border, so it is repeated above the text. */
const MAX_TITLE_SHARE = 0.5;

/** The scrolling body of `request`: its title if that is long, a plan's review and diff, its text, and `lastRows`. */
export function useRequestDocument(request: PendingItem, width: number, lastRows: readonly DocumentRow[]) {
  const ui = useUi();
  const { id, title, text, format } = request;
  const isPlan = request.plan !== undefined;
  const { data: comparison } = useQuery(id, () => (isPlan ? ui.call(comparePlan, { id }) : null), {
    isLive: false,
  });
  const [diffOverride, setDiffOverride] = useState<boolean>();
  const showsDiff = diffOverride ?? comparison?.isRevision ?? false;

  const heading = useMemo(() => {
    const isRepeated = title.length > width * MAX_TITLE_SHARE && !text.includes(title);
    return createRowsDocument(isRepeated ? layOutPlainText(title, width, { role: 'accent' }) : []);
  }, [title, text, width]);
  const review = useMemo(() => (isPlan ? [createReviewDocument(text, width)] : []), [isPlan, text, width]);
  const changes = useMemo(
    () => (comparison ? [createComparisonDocument(comparison, showsDiff, width)] : []),
    [comparison, showsDiff, width],
  );
  const body = useMemo(() => createTextDocument(text, format, width), [text, format, width]);

  return {
    document: joinDocuments([heading, ...review, ...changes, body, createRowsDocument(lastRows)]),
    showsDiff,
    toggleDiff: comparison?.changes && (() => setDiffOverride(!showsDiff)),
  };
}
