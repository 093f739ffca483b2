import { parse } from 'shell-quote';
import { defineJob } from '../../../actions/claims';
import { UserError } from '../../../lib/errors';
import { quoteShellWords } from '../../../lib/text/shell-quoting';
import { HUMAN } from '../../../workspace/pane-names';
import type { PromptControls } from '../../components/use-prompt';
import type { UiContext } from '../../hooks/ui-context';
import type { ClaimsView } from './claim-layout';

/** Splits `text` as a shell would, but expands nothing. */
function parsePathList(text: string): string[] {
  try {
    const words = parse(text, (name) => `$${name}`);
    return words.map((word) => (typeof word === 'string' ? word : String(Object.values(word).at(-1))));
  } catch {
    // The parser throws on an unclosed `${`.
    throw new UserError('Put a name with a $ in single quotes.');
  }
}

/** Asks in turn for a job's sources, final file and owner. Each prompt starts with the value in `job`. */
export function promptForJob(
  ui: UiContext,
  { openPrompt, closePrompt }: PromptControls,
  job: ClaimsView['findings']['job'] | undefined,
): void {
  function promptForOwner(sources: string[], final: string): void {
    openPrompt({
      label: 'Its owner (the writer)',
      submitLabel: 'start',
      initialText: job?.owner,
      names: [...ui.snapshot.getState().panes.map(({ name }) => name), HUMAN],
      async onSubmit(owner) {
        const cwd = job?.root ?? ui.getTerminal().cwd;
        await ui.call(defineJob, { cwd, sources, final, owner: owner.trim() || undefined });
        closePrompt();
      },
    });
  }

  function promptForFinalFile(sources: string[]): void {
    if (sources.length === 0) return;
    openPrompt({
      label: 'Final file',
      submitLabel: 'next',
      initialText: job?.final,
      onSubmit: (final) => final.trim() !== '' && promptForOwner(sources, final.trim()),
    });
  }

  openPrompt({
    label: 'Source files and folders',
    submitLabel: 'next',
    initialText: quoteShellWords(...(job?.sources ?? [])),
    onSubmit: (text) => promptForFinalFile(parsePathList(text)),
  });
}
