import { basename } from 'node:path';
import { type ReactElement, useMemo } from 'react';
import { openTeam } from '../../../actions/team';
import { formatPaneCommand } from '../../../features/teams/format';
import type { Team } from '../../../features/teams/team-file';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { Dialog } from '../../components/dialog';
import { ScrollView } from '../../components/scroll-view';
import { createScrollLines, type SpanLine } from '../../components/span-lines';
import { useContentWidth } from '../../hooks/dialog-area';
import { useUi } from '../../hooks/ui-context';
import { createStepHint } from '../../hooks/use-navigation-keys';
import { wrapPlainText } from '../../text/wrap';

const DIALOG_WIDTH = 100;
const LABEL_WIDTH = 14;

function layOutSection(
  title: string,
  subtitle: string,
  values: Record<string, string | false | undefined>,
  width: number,
): SpanLine[] {
  const lines = Object.entries(values).flatMap(([label, value]) =>
    (value ? wrapPlainText(value.trim(), width - LABEL_WIDTH) : []).map(
      (text, index): SpanLine => [
        { text: `  ${index === 0 ? label : ''}`.padEnd(LABEL_WIDTH), role: 'muted' },
        { text },
      ],
    ),
  );
  const heading: SpanLine = [
    { text: title, role: 'accent', bold: true },
    { text: `  ${formatSingleLine(subtitle)}`, role: 'muted' },
  ];
  return lines.length > 0 ? [heading, ...lines] : [];
}

/** Lists every command in full. The set-up is included because it also runs for worktrees that are opened later. */
function layOutTeam(
  { panes, settings: { worktrees } }: Team,
  currentDirectory: string,
  width: number,
): SpanLine[] {
  const setup = { copies: worktrees?.copy?.join(', '), 'runs first': worktrees?.setup };
  return [
    ...layOutSection('Each new worktree', '', setup, width),
    ...panes.flatMap((spec) => {
      const { name, role = '', cwd, worktree, prompt } = spec;
      const values = {
        runs: formatPaneCommand(spec),
        folder: cwd !== currentDirectory && cwd,
        worktree: worktree?.name,
        prompt,
      };
      return layOutSection(`@${name}`, role, values, width);
    }),
  ];
}

export type TeamReviewProps = {
  readonly team: Team;
  /** A team file's path, or a template's name. */
  readonly source: string;
  /** If huddle found the team by itself, only `y` starts it, since Enter is pressed too easily. */
  readonly isChosenByUser: boolean;
  onBack(): void;
};

export function TeamReview({ team, source, isChosenByUser, onBack }: TeamReviewProps): ReactElement {
  const ui = useUi();
  const { cwd, env } = ui.getTerminal();
  const width = useContentWidth(DIALOG_WIDTH);
  const lines = useMemo(() => layOutTeam(team, cwd, width), [team, cwd, width]);

  function startTeam(): Promise<unknown> {
    ui.closeDialog();
    return ui.call(openTeam, { source, cwd, env, digest: team.digest, panes: [] });
  }

  return (
    <Dialog
      title={`Start ${formatSingleLine(basename(source))}?`}
      subtitle="it runs these commands as you"
      width={DIALOG_WIDTH}
      bodyHeight={lines.length}
      keys={[
        { keys: isChosenByUser ? ['y', 'enter'] : ['y'], label: 'start the team', run: startTeam },
        { keys: ['n', 'escape'], label: 'not now', run: onBack },
        createStepHint('scroll'),
      ]}
    >
      <ScrollView lines={createScrollLines(lines)} />
    </Dialog>
  );
}
