import { basename } from 'node:path';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import { listPaneCommands } from '../../../actions/panes';
import { listTeamChoices, previewTeam } from '../../../actions/team';
import { switchToDemo } from '../../../demo/actions';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { Dialog } from '../../components/dialog';
import { List } from '../../components/list';
import { Spans } from '../../components/spans';
import { usePrompt } from '../../components/use-prompt';
import { useSnapshot, useUi } from '../../hooks/ui-context';
import { useActionResult } from '../../hooks/use-action-result';
import { createStepHint } from '../../hooks/use-navigation-keys';
import { PaneForm } from './pane-form';
import { TeamReview, type TeamReviewProps } from './team-review';

const TITLE_WIDTH = 18;
const MAX_DIGIT_KEY = 9;

type LauncherEntry = { readonly title: string; readonly detail: string; choose(): unknown };

type LauncherPage =
  | { readonly kind: 'pane'; readonly baseName: string; readonly command: string }
  | ({ readonly kind: 'team' } & Omit<TeamReviewProps, 'onBack'>);

function getProgramName(command: string): string {
  return /([\w-]+)(\.\w+)?(\s|$)/.exec(command)?.[1] ?? 'pane';
}

/** Lists what can be started. A choice leads to a second page. */
export function LauncherDialog(): ReactElement | null {
  const ui = useUi();
  const hasPanes = useSnapshot(({ panes }) => panes.length > 0);
  const { data: offers = [], isLoading: isLoadingOffers } = useActionResult(
    listPaneCommands,
    {},
    { isLive: false },
  );
  const { data: teams, isLoading: isLoadingTeams } = useActionResult(listTeamChoices, {}, { isLive: false });
  const [selectedIndex, setSelectedIndex] = useState(0);
  const [page, setPage] = useState<LauncherPage>();
  const { prompt, openPrompt, closePrompt } = usePrompt();
  const teamFile = teams?.file;

  async function reviewTeam(source: string, isChosenByUser = true): Promise<void> {
    setPage({ kind: 'team', source, isChosenByUser, team: await ui.call(previewTeam, { source }) });
  }

  const offerTeamFile = useEffectEvent(
    (file: string) => hasPanes || reviewTeam(file, false).catch(ui.showError),
  );
  useEffect(() => {
    if (teamFile) offerTeamFile(teamFile);
  }, [teamFile]);

  if (isLoadingOffers || isLoadingTeams) return null;
  const goBack = (): void => setPage(undefined);
  if (page?.kind === 'team') return <TeamReview {...page} onBack={goBack} />;
  if (page?.kind === 'pane') return <PaneForm {...page} roles={teams?.roles ?? []} onBack={goBack} />;

  function submitCommand(command: string): void {
    closePrompt();
    setPage({ kind: 'pane', baseName: getProgramName(command), command });
  }

  const entries: LauncherEntry[] = [
    ...offers.map(({ name, title, run }) => ({
      title,
      detail: run,
      choose: () => setPage({ kind: 'pane', baseName: name, command: run }),
    })),
    {
      title: 'Another command',
      detail: 'any program, with its flags',
      choose: () => openPrompt({ label: 'Command', submitLabel: 'next', onSubmit: submitCommand }),
    },
    { title: 'Demo', detail: 'scripted agents; needs no account', choose: () => ui.call(switchToDemo, {}) },
    ...(teamFile
      ? [{ title: basename(teamFile), detail: "this folder's team", choose: () => reviewTeam(teamFile) }]
      : []),
    ...(teams?.templates ?? []).map(({ name, summary }) => ({
      title: `Team: ${name}`,
      detail: summary,
      choose: () => reviewTeam(name),
    })),
  ];

  function chooseEntry(index: number): unknown {
    setSelectedIndex(index);
    return entries[index]?.choose();
  }

  return (
    <Dialog
      title={hasPanes ? 'New pane' : 'huddle: what shall run first?'}
      width={76}
      bodyHeight={entries.length}
      prompt={prompt}
      keys={[
        { keys: ['enter'], label: 'choose', run: () => chooseEntry(selectedIndex) },
        { keys: entries.map((_, index) => `${index + 1}`), run: (digit) => chooseEntry(Number(digit) - 1) },
        createStepHint('select'),
      ]}
    >
      <List
        items={entries}
        selectedIndex={selectedIndex}
        onSelect={setSelectedIndex}
        onClick={chooseEntry}
        renderItem={({ title, detail }, { index }) => (
          <Spans
            spans={[
              { text: `${index < MAX_DIGIT_KEY ? index + 1 : ' '} `, role: 'accent' },
              { text: formatSingleLine(title).padEnd(TITLE_WIDTH), bold: true },
              { text: formatSingleLine(detail), role: 'muted' },
            ]}
          />
        )}
      />
    </Dialog>
  );
}
