import type { ReactElement } from 'react';
import { sendLine } from '../../../actions/messages';
import type { TreeReport } from '../../../features/worktrees/worktree-service';
import { Prompt, type PromptProps } from '../../components/prompt';
import { type UiContext, useUi } from '../../hooks/ui-context';
import { showMessageToast } from '../../store/view';

type AgentPromptProps = Pick<PromptProps, 'label' | 'submitLabel' | 'onSubmit' | 'onCancel'> & {
  readonly tree: TreeReport;
  /** Suggested if it works in `tree`. */
  readonly preferredName: string | undefined;
};

/** Returns the agents' names, or only those that work in `tree`. */
export function listAgentNames({ snapshot }: UiContext, tree?: TreeReport): string[] {
  return snapshot
    .getState()
    .panes.filter(
      ({ name, capabilities }) => capabilities.isAutonomous && (tree?.panes.includes(name) ?? true),
    )
    .map(({ name }) => name);
}

export async function sendToAgent(ui: UiContext, name: string, body: string): Promise<void> {
  showMessageToast(ui.view, await ui.call(sendLine, { line: `@${name}`, body }));
}

/** Asks for an agent's name, with one from `tree` filled in. */
export function AgentPrompt({ tree, preferredName, onSubmit, ...props }: AgentPromptProps): ReactElement {
  const ui = useUi();
  const treeAgents = listAgentNames(ui, tree);
  return (
    <Prompt
      {...props}
      names={listAgentNames(ui)}
      initialText={treeAgents.find((name) => name === preferredName) ?? treeAgents[0]}
      onSubmit={(text) => onSubmit(text.trim().replace(/^@/, ''))}
    />
  );
}
