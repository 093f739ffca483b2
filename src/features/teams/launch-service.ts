import { EventEmitter } from 'node:events';
import type { Environment } from '../../agents/contract';
import { describeError } from '../../lib/errors';
import { formatMentions } from '../../lib/text/format';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { PaneSpec } from '../../panes/pane-spec';
import type { PaneSupervisor } from '../../panes/pane-supervisor';
import type { Size } from '../../terminal/model/terminal-view';
import { SCRIPT } from '../../workspace/pane-names';
import type { MessageRepository } from '../messages/delivery/message-repository';
import type { MessageService } from '../messages/delivery/message-service';
import { getPaneAddress } from '../messages/message';
import { formatRequestId } from '../requests/request';
import type { RequestService } from '../requests/request-service';
import { formatPaneCommand } from './format';

export type PaneLaunchOptions = {
  readonly env: Environment;
  /** The size of the terminal that is about to attach. */
  readonly size?: Size;
  /** Set if a pane asks. Nothing starts until the human approves its request. */
  readonly requester?: Pane;
  readonly shouldFocus?: boolean;
};

/** `request` is the label of the request that was created instead of opening `panes`. */
export type PaneLaunchResult = { readonly panes: readonly Pane[]; readonly request?: string };

/** Opens panes, or asks the human to, and sends each new pane its first prompt. */
export class LaunchService extends EventEmitter<{ promptFailure: [pane: Pane, error: unknown] }> {
  constructor(
    private readonly paneSupervisor: PaneSupervisor,
    private readonly paneRegistry: PaneRegistry,
    private readonly requestService: RequestService,
    private readonly messageService: MessageService,
    private readonly messageRepository: MessageRepository,
  ) {
    super();
  }

  /** Call after the stored panes are loaded, so that their prompts are not sent again. */
  start(): void {
    this.paneRegistry.on('add', (pane) => {
      const requester = this.paneRegistry.findById(pane.record.spec.openedBy);
      const talksToIds = requester?.record.talksToIds;
      if (talksToIds) requester.updateRecord({ talksToIds: [...talksToIds, pane.id] });
      this.#sendFirstPrompt(pane, requester);
    });
  }

  async openPanes(
    specs: readonly PaneSpec[],
    { env, size, requester, shouldFocus }: PaneLaunchOptions,
  ): Promise<PaneLaunchResult> {
    if (requester)
      return { panes: [], request: specs.length > 0 ? this.requestPanes(requester, specs) : undefined };
    if (size) this.paneRegistry.suggestScreenSize(size);
    const panes = await this.paneSupervisor.openPanes(specs, env);
    if (shouldFocus) this.paneRegistry.requestFocus(panes[0]);
    await this.paneSupervisor.restorePanes(env);
    return { panes };
  }

  /** Creates a request that shows the exact commands of `specs`, and returns its label. */
  requestPanes(requester: Pane, specs: readonly PaneSpec[]): string {
    const { requestService, messageService, paneSupervisor } = this;
    paneSupervisor.validateNames(specs);
    const names = formatMentions(specs.map(({ name }) => name));
    const requestSpec = {
      kind: 'teammate',
      title: `Start ${names}`,
      text: specs.map((spec) => this.#formatPaneSpec(spec)).join('\n\n'),
      format: 'text',
      choices: [{ id: 'open', label: 'Start it' }],
    } as const;
    const request = requestService.createRequest(requester, requestSpec, async (answer) => {
      if (answer.verdict === 'reject')
        messageService.sendNotice(requester, `The human did not start ${names}. ${answer.note}`);
      if (answer.verdict !== 'approve') return;
      try {
        // Uses the environment that `requester` started with, because the human cannot review its caller's variables.
        await paneSupervisor.openPanes(specs, requester.env ?? {});
        messageService.sendNotice(requester, `The human started ${names}.`);
      } catch (error) {
        messageService.sendNotice(requester, `${names} could not start. ${describeError(error)}`);
        throw error;
      }
    });
    return formatRequestId(request.id);
  }

  #formatPaneSpec({ name, run, cwd, env, openedBy, ...otherSettings }: PaneSpec): string {
    const settings = {
      command: formatPaneCommand({ run, env }),
      directory: cwd,
      ...otherSettings,
      openedBy: this.paneRegistry.findById(openedBy)?.name,
    };
    const lines = Object.entries(settings).flatMap(([key, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value);
      // Indents continuation lines, so that a value cannot pass for another setting.
      return value === undefined ? [] : `  ${key}: ${text.replaceAll('\n', '\n    ')}`;
    });
    return [`@${name}`, ...lines].join('\n');
  }

  /** The prompt never has the user's authority, because anyone can write a team file. */
  #sendFirstPrompt(pane: Pane, requester: Pane | undefined): void {
    const { prompt } = pane.record.spec;
    if (!prompt?.trim()) return;
    try {
      this.messageRepository.runTransaction(() => {
        const messages = this.messageService.sendMessage({
          from: requester ?? SCRIPT,
          to: [getPaneAddress(pane)],
          text: prompt,
        });
        // It bypasses the pane's inbound policy, which has the same author.
        for (const { id } of messages) this.messageRepository.updateMessage(id, { isReleased: true });
      });
    } catch (error) {
      this.emit('promptFailure', pane, error);
    }
  }
}
