import { join } from 'node:path';
import { type ReactElement, useState } from 'react';
import type { TreeReport } from '../../../features/worktrees/worktree-service';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { Prompt } from '../../components/prompt';
import type { DiffLine } from '../../document/parse-diff';
import { useUi } from '../../hooks/ui-context';
import { useDraft } from '../../hooks/use-draft';
import { AgentPrompt, listAgentNames, sendToAgent } from './agent-prompt';
import { formatReviewComment } from './review-messages';

/** What was selected when the comment was started. A refresh does not change it. */
export type CommentTarget = {
  readonly tree: TreeReport;
  readonly path: string;
  readonly line: DiffLine | undefined;
};

type CommentPromptProps = {
  readonly target: CommentTarget;
  readonly preferredName: string | undefined;
  onClose(): void;
};

/** Asks for the recipient unless the tree has exactly one agent, then for the comment. Each file has its own draft. */
export function CommentPrompt({ target, preferredName, onClose }: CommentPromptProps): ReactElement | null {
  const ui = useUi();
  const path = join(target.tree.path, target.path);
  const draft = useDraft(`comment ${path}`);
  const [isSending, setIsSending] = useState(false);
  const [recipient, setRecipient] = useState(() => {
    const names = listAgentNames(ui, target.tree);
    return names.length === 1 ? names[0] : undefined;
  });

  async function sendComment(comment: string): Promise<void> {
    if (comment.trim() === '' || isSending) return;
    setIsSending(true);
    await sendToAgent(ui, recipient ?? '', formatReviewComment(path, target.line, comment)).finally(() =>
      setIsSending(false),
    );
    draft.save('');
    onClose();
  }

  if (recipient === undefined)
    return (
      <AgentPrompt
        tree={target.tree}
        preferredName={preferredName}
        label="Comment to"
        submitLabel="next"
        onSubmit={setRecipient}
        onCancel={onClose}
      />
    );
  if (draft.initialText === undefined) return null;
  return (
    <Prompt
      label={`To @${formatSingleLine(recipient)}`}
      submitLabel="send"
      initialText={draft.initialText}
      onChange={draft.save}
      onSubmit={sendComment}
      onCancel={onClose}
    />
  );
}
