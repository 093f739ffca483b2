import type { ReactElement } from 'react';
import type { TreeReport } from '../../../features/worktrees/worktree-service';
import type { ChangedFile } from '../../../lib/git/changes';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { formatMentions } from '../../../lib/text/format';
import { JustifiedRow, Spans } from '../../components/spans';
import { measureSpans, type TextSpan } from '../../text/spans';
import { GLYPHS } from '../../theme/glyphs';

const STATUS_MARKERS: Readonly<Record<ChangedFile['status'], TextSpan>> = {
  added: { text: 'A ', role: 'good' },
  untracked: { text: '? ', role: 'good' },
  modified: { text: 'M ', role: 'attention' },
  deleted: { text: 'D ', role: 'failure' },
};

export function formatFileCount(count: number): string {
  return `${count} ${count === 1 ? 'file' : 'files'}`;
}

type TreeTabsProps = {
  readonly trees: readonly TreeReport[];
  readonly selectedPath: string;
  readonly width: number;
};

/** Leading tabs are dropped until the selected one fits. */
export function TreeTabs({ trees, selectedPath, width }: TreeTabsProps): ReactElement {
  const tabs = trees.map(({ path, branch, panes }): TextSpan => {
    const label = `${formatSingleLine(branch)} ${formatMentions(panes)}`.trim();
    return path === selectedPath
      ? { text: `[${label}]  `, role: 'accent', bold: true }
      : { text: ` ${label}   `, role: 'muted' };
  });
  const selectedIndex = trees.findIndex(({ path }) => path === selectedPath);
  const firstIndex = tabs.findIndex(
    (_, index) => index === selectedIndex || measureSpans(tabs.slice(index, selectedIndex + 1)) <= width,
  );
  return <Spans spans={tabs.slice(firstIndex)} />;
}

type FileRowProps = { readonly file: ChangedFile; readonly isContested: boolean; readonly width: number };

export function FileRow({ file: { path, status, lines }, isContested, width }: FileRowProps): ReactElement {
  const details: TextSpan[] = [
    { text: isContested ? ` ${GLYPHS.warning} contested` : '', role: 'failure', bold: true },
    { text: lines ? ` +${lines.added}` : '', role: 'good' },
    { text: lines ? ` -${lines.removed}` : '', role: 'failure' },
  ];
  return (
    <JustifiedRow
      left={[{ rank: 0, spans: [STATUS_MARKERS[status], { text: formatSingleLine(path) }] }]}
      right={[{ rank: 1, spans: details }]}
      width={width}
    />
  );
}
