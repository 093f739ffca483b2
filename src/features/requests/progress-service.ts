import { formatSingleLine } from '../../lib/text/escape-characters';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { Collection } from '../../storage/collection';
import { HUMAN } from '../../workspace/pane-names';
import type { MessageRepository } from '../messages/delivery/message-repository';
import type { MessageService } from '../messages/delivery/message-service';
import {
  formatMessageId,
  getPaneAddress,
  isInFlight,
  isPassiveMessage,
  type Message,
} from '../messages/message';
import { createMessageReport, formatMessageSummary } from '../messages/message-report';
import { canSendMessage } from '../messages/recipients';
import { type BuilderReport, formatProgress, type ProgressFields } from './builder-reports';
import { formatRequestId, type Request } from './request';
import type { RequestService } from './request-service';

const REPORT_BADGE = 'report';
const MAX_BADGE_CHARACTERS = 24;
/** An agent can act on a plan before its receipt for that plan arrives. */
const RECEIPT_TIMEOUT_MS = 3000;

/** Stores builders' progress and blocker reports, and shows each as a badge until the pane's next input. */
export class ProgressService {
  constructor(
    private readonly builderReports: Pick<Collection<BuilderReport>, 'put'>,
    private readonly requestService: RequestService,
    private readonly messageRepository: MessageRepository,
    private readonly messageService: MessageService,
    private readonly paneRegistry: PaneRegistry,
  ) {
    paneRegistry.on('add', (pane) => pane.keyboard.on('prompt', () => this.#clearBadge(pane)));
    messageRepository.table.on('change', (message, previous) => {
      const isNewlyDelivered = message.status.state === 'delivered' && previous?.status.state !== 'delivered';
      if (isNewlyDelivered && !isPassiveMessage(message))
        this.#clearBadge(paneRegistry.findById(message.to.paneId));
    });
  }

  /** Sends the blocker to the plan's author, or to the human if the author is unreachable. Returns the tool result. */
  async reportBlocker(builder: Pane, blocker: string, progress: ProgressFields): Promise<string> {
    const text = `${blocker}\n${formatProgress(progress)}`.trim();
    const plan = await this.#saveReport(builder, 'blocker', text);
    const author = this.paneRegistry.findById(plan?.pane.id);
    const isAuthorReachable =
      author && author !== builder && !author.hasExited && canSendMessage(builder, getPaneAddress(author));
    const heading = plan ? `Blocker in plan ${formatRequestId(plan.id)}, "${plan.title}"` : 'Blocker';
    builder.setBadge(REPORT_BADGE, 'blocker');
    const messages = await this.messageService.sendAndGetStatus(
      {
        from: builder,
        to: [isAuthorReachable ? getPaneAddress(author) : HUMAN],
        text: `${heading}: ${text}`,
      },
      { awaitReceipt: true },
    );
    const summaries = messages
      .map((message) => formatMessageSummary(createMessageReport(message)))
      .join('\n');
    return `${summaries}. An answer arrives by itself: go on with what does not depend on it, or end your turn.`;
  }

  /** Stores the report with the builder's plan, or sends it to the human if it has none. Returns the tool result. */
  async reportProgress(builder: Pane, progress: ProgressFields & { readonly done: string }): Promise<string> {
    const text = formatProgress(progress);
    const plan = await this.#saveReport(builder, 'progress', text);
    if (!plan) this.messageService.sendMessage({ from: builder, to: [HUMAN], text });
    const ellipsis = progress.done.length > MAX_BADGE_CHARACTERS ? '...' : '';
    builder.setBadge(
      REPORT_BADGE,
      `done: ${formatSingleLine(progress.done, MAX_BADGE_CHARACTERS)}${ellipsis}`,
    );
    return plan ? `Recorded with plan ${formatRequestId(plan.id)}.` : "It is in the user's inbox.";
  }

  /** Stores a report with the last plan that was delivered to `builder`, and returns that plan. */
  async #saveReport(builder: Pane, kind: BuilderReport['kind'], text: string): Promise<Request | undefined> {
    const { table } = this.messageRepository;
    const isPlanInFlight = (message: Message): boolean => message.kind === 'plan' && isInFlight(message);
    await table.waitUntil(
      () => !table.listUnsettled(builder.id).some(isPlanInFlight),
      AbortSignal.timeout(RECEIPT_TIMEOUT_MS),
    );
    const planMessage = table.getLastDeliveredPlan(builder.id);
    if (!planMessage) return undefined;
    this.builderReports.put(formatMessageId(planMessage.id), { kind, text, at: Date.now() });
    return this.requestService.repository.findPlanByMessage(planMessage.threadId);
  }

  #clearBadge(pane: Pane | undefined): void {
    if (pane?.badges.has(REPORT_BADGE)) pane.setBadge(REPORT_BADGE, undefined);
  }
}
