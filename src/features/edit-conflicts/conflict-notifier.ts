import { basename } from 'node:path';
import { formatMentions, formatTruncatedList } from '../../lib/text/format';
import type { PaneRegistry } from '../../panes/pane-registry';
import { HUDDLE, HUMAN } from '../../workspace/pane-names';
import type { MessageService } from '../messages/delivery/message-service';
import type { EditConflict } from './conflict-detector';

/** Sends the messages about a conflict to the user and to the panes involved. */
export class ConflictNotifier {
  constructor(
    private readonly messageService: MessageService,
    private readonly paneRegistry: PaneRegistry,
  ) {}

  /** Returns the text that the user received. */
  reportConflict(conflict: EditConflict, paths: readonly string[]): string {
    const { candidateAuthors, treePath } = conflict.edit;
    const authorMentions = candidateAuthors.map(({ name }) => `@${name}`).join(' or ');
    let summary: string;
    if (conflict.kind === 'collision') {
      const { otherEditor } = conflict;
      const otherPane = this.paneRegistry.findById(otherEditor.paneId);
      const location =
        otherEditor.treePath === treePath
          ? 'in one folder'
          : `in the trees ${basename(otherEditor.treePath)} and ${basename(treePath)}`;
      summary = `Collision: @${otherPane?.name ?? otherEditor.paneName} and ${authorMentions} both changed ${formatTruncatedList(paths)}, ${location}.`;
      const advice =
        "Undo none of the other's work. If you will change it further, first agree who does what.";
      for (const pane of [otherPane, ...candidateAuthors])
        this.messageService.wakeAgent(pane, `${summary} ${advice}`);
    } else {
      const ownerMentions = formatMentions(conflict.owners.map(({ name }) => name));
      summary = `Ownership: ${authorMentions} changed ${formatTruncatedList(paths)}, which ${ownerMentions} owns.`;
      const advice = `If that was you, undo it or agree on it with ${ownerMentions}.`;
      for (const pane of candidateAuthors) this.messageService.wakeAgent(pane, `${summary} ${advice}`);
      for (const { pane } of conflict.owners) if (pane) this.messageService.sendNotice(pane, summary);
    }
    this.messageService.sendMessage({ from: HUDDLE, to: [HUMAN], text: summary });
    return summary;
  }
}
