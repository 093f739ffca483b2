import { type ReactElement, useState } from 'react';
import { escapeInvisibleCharacters } from '../../lib/text/escape-characters';
import getTextWidth from '../../terminal/model/text-width';
import { findInHistory, type HistoryMatch, MAX_MATCHES_PER_PANE } from '../actions/history';
import type { DialogComponentProps } from '../components/dialog';
import { Picker } from '../components/picker';
import { Spans } from '../components/spans';
import { useSnapshot, useUi, useView } from '../hooks/ui-context';
import { usePane } from '../hooks/use-pane';
import { focusPane } from '../store/view';
import { type TextSpan, truncateSpans } from '../text/spans';
import { fitText } from '../text/truncate';
import { GLYPHS } from '../theme/glyphs';

const MAX_NAME_WIDTH = 14;

function SearchResultRow({
  hit,
  nameWidth,
  width,
}: {
  hit: HistoryMatch;
  nameWidth: number;
  width: number;
}): ReactElement {
  const prefix = [...escapeInvisibleCharacters(hit.before).trimStart()];
  const maxPrefixLength = Math.floor((width - nameWidth) / 2);
  const spans: TextSpan[] = [
    { text: nameWidth > 0 ? `${fitText(hit.name, nameWidth)}  ` : '', role: 'accent' },
    {
      text:
        prefix.length > maxPrefixLength
          ? GLYPHS.ellipsis + prefix.slice(-maxPrefixLength).join('')
          : prefix.join(''),
    },
    { text: escapeInvisibleCharacters(hit.match), role: 'attention', bold: true },
    { text: escapeInvisibleCharacters(hit.after) },
  ];
  return <Spans spans={truncateSpans(spans, width)} />;
}

function formatHitCount(hits: readonly HistoryMatch[]): string {
  const isTruncated = hits.some(({ indexFromNewest }) => indexFromNewest === MAX_MATCHES_PER_PANE - 1);
  return hits.length > 0 ? `${hits.length}${isTruncated ? '+' : ''} found, newest first` : '';
}

/** `subject` is the id of the pane to search. Without it, all panes are searched. */
export function SearchDialog({ subject }: DialogComponentProps): ReactElement {
  const ui = useUi();
  const ownPane = usePane(useView(({ focus }) => subject ?? focus));
  const [isGlobal, setIsGlobal] = useState(subject === undefined);
  const maxNameWidth = useSnapshot(({ panes }) =>
    Math.max(0, ...panes.map(({ name }) => getTextWidth(name))),
  );

  async function findHits(query: string, signal: AbortSignal): Promise<HistoryMatch[]> {
    if (query === '') return [];
    const panes = [...(ownPane ? [ownPane] : []), ...(isGlobal ? ui.snapshot.getState().panes : [])];
    const hits: HistoryMatch[] = [];
    for (const paneId of new Set(panes.map(({ id }) => id))) {
      hits.push(...(await ui.call(findInHistory, { query, pane: paneId })));
      signal.throwIfAborted();
    }
    return hits;
  }

  function goToHit({ pane, indexFromNewest }: HistoryMatch, query: string): void {
    focusPane(ui.view, pane);
    ui.view.setState({ copyMode: { paneId: pane, match: { query, indexFromNewest } } });
  }

  return (
    <Picker
      title={isGlobal || !ownPane ? 'Search all panes' : `Search @${ownPane.name}`}
      subtitle={formatHitCount}
      width={120}
      height={28}
      submitLabel="go there"
      findItems={findHits}
      queryKey={isGlobal}
      getEmptyText={(query) =>
        query ? 'No match.' : 'Type what to find. Case matters only if you use a capital.'
      }
      onChoose={goToHit}
      keys={[
        { keys: ['tab'], label: isGlobal ? 'this pane' : 'all panes', run: () => setIsGlobal(!isGlobal) },
      ]}
      renderItem={(hit, { width }) => (
        <SearchResultRow
          hit={hit}
          nameWidth={isGlobal ? Math.min(MAX_NAME_WIDTH, maxNameWidth) : 0}
          width={width}
        />
      )}
    />
  );
}
