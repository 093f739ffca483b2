import { type ComponentProps, type ReactElement, useState } from 'react';
import type { TreeReport } from '../../../features/worktrees/worktree-service';
import type { MergePlan } from '../../../lib/git/merge-plan';
import { formatTruncatedList } from '../../../lib/text/format';
import { Dialog } from '../../components/dialog';
import { DocumentView, measureDocument } from '../../components/document-view';
import { createPlainDocument } from '../../document/plain-document';
import { useContentWidth, useDialogArea } from '../../hooks/dialog-area';
import { useUi } from '../../hooks/ui-context';
import { useDocumentNavigation } from '../../hooks/use-document-navigation';
import { AgentPrompt, sendToAgent } from './agent-prompt';
import { formatFileCount } from './changes-rows';
import { formatConflictInstructions } from './review-messages';

const DIALOG_WIDTH = 80;

type MergePreviewProps = {
  readonly tree: TreeReport;
  readonly plan: MergePlan;
  readonly preferredName: string | undefined;
  onMerge(): unknown;
  onClose(): void;
};

function describeMerge({ branch, into, fileCount, uncommittedPaths, conflictingPaths }: MergePlan): string {
  if (conflictingPaths.length > 0)
    return `${branch} conflicts with ${into} in ${formatTruncatedList(conflictingPaths)}.\n\nNothing was merged, and both trees are as they were.`;
  const question = `Merge ${branch} into ${into}? That changes ${formatFileCount(fileCount)}, with no conflict.`;
  return uncommittedPaths.length > 0
    ? `${question}\n\nNot yet committed, and committed by this: ${formatTruncatedList(uncommittedPaths)}.`
    : question;
}

type TextDialogProps = Omit<ComponentProps<typeof Dialog>, 'width' | 'bodyHeight' | 'children'> & {
  readonly text: string;
};

/** A dialog that shows all of the untrusted `text`, scrolling if it must. */
export function TextDialog({ text, ...props }: TextDialogProps): ReactElement {
  const document = createPlainDocument(text, useContentWidth(DIALOG_WIDTH));
  const navigation = useDocumentNavigation(document);
  const bodyHeight = measureDocument(document, useDialogArea().size.rows);
  return (
    <Dialog {...props} width={DIALOG_WIDTH} bodyHeight={bodyHeight}>
      <DocumentView document={document} navigation={navigation} />
    </Dialog>
  );
}

/** Says what a merge would do, and offers to merge or to assign its conflicts to an agent. */
export function MergePreview({
  tree,
  plan,
  preferredName,
  onMerge,
  onClose,
}: MergePreviewProps): ReactElement {
  const ui = useUi();
  const [isPrompting, setIsPrompting] = useState(false);
  const hasConflicts = plan.conflictingPaths.length > 0;

  async function assignConflicts(name: string): Promise<void> {
    await sendToAgent(ui, name, formatConflictInstructions(plan, tree.path));
    onClose();
  }

  return (
    <TextDialog
      title={hasConflicts ? 'Conflict' : 'Merge'}
      text={describeMerge(plan)}
      keys={[
        hasConflicts
          ? { keys: ['h'], label: 'hand it to an agent', run: () => setIsPrompting(true) }
          : { keys: ['y'], label: 'merge', run: onMerge },
        { keys: ['escape', 'n'], label: 'back', run: onClose },
      ]}
      prompt={
        isPrompting && (
          <AgentPrompt
            tree={tree}
            preferredName={preferredName}
            label="Hand it to"
            submitLabel="send"
            onSubmit={assignConflicts}
            onCancel={() => setIsPrompting(false)}
          />
        )
      }
    />
  );
}
