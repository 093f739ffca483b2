import type { AgentHost, DeliveryPayload, LaunchConfig } from '../contract';
import type { OpencodeClient } from './client';
import { OpencodeDialogManager } from './dialog-manager';
import type { OpencodeEvent, OpencodeEventEnvelope, OpencodePart } from './events';
import { OpencodeOutageTracker } from './outage-tracker';
import { OpencodePromptTracker } from './prompt-tracker';
import { arePlansReplies, OpencodeReplyHandler } from './reply-handler';
import { OpencodeSessionRegistry } from './session-registry';
import { OpencodeStepTracker } from './step-tracker';
import { OpencodeTui } from './tui';
import type { OpencodeView } from './tui-plugin';
import { createUsageRecord } from './usage';

export const MAX_PIGGYBACK_LENGTH = 256 * 1024;

/** Translates the events of opencode's server and TUI into calls on the host. */
export class OpencodeSessionController {
  readonly tui: OpencodeTui;
  readonly #sessions = new OpencodeSessionRegistry();
  readonly #steps = new OpencodeStepTracker();
  readonly #outage: OpencodeOutageTracker;
  readonly #prompts: OpencodePromptTracker;
  readonly #dialogs: OpencodeDialogManager;
  readonly #replies: OpencodeReplyHandler;

  constructor(
    private readonly launch: LaunchConfig,
    private readonly host: AgentHost,
    client: OpencodeClient,
  ) {
    this.tui = new OpencodeTui(host, client);
    this.#outage = new OpencodeOutageTracker(host);
    this.#prompts = new OpencodePromptTracker(host, client, this.#sessions);
    this.#dialogs = new OpencodeDialogManager(host, client, this.#sessions, this.#prompts);
    this.#replies = new OpencodeReplyHandler(host, this.tui, this.#prompts, arePlansReplies(launch.env));
  }

  async sendPayload({ text, authority }: DeliveryPayload): Promise<void> {
    const sessionId = await this.tui.ensureSession();
    const piggybackPayload = this.host.takePiggybackMessages(MAX_PIGGYBACK_LENGTH);
    const texts = piggybackPayload ? [text, piggybackPayload.text] : [text];
    await this.#prompts.postPrompt(sessionId, this.tui.view ?? {}, authority, ...texts);
  }

  handleView(view: OpencodeView): void {
    this.tui.updateView(view);
    if (!view.loading) this.#outage.handleModelSelection(view.model && JSON.stringify(view.model));
  }

  async handleEvent(envelope: OpencodeEventEnvelope): Promise<void> {
    const event = envelope.payload;
    this.#sessions.handleEvent(envelope);
    this.#outage.handleEvent(event);
    // Runs before the state update, because the next message is dispatched as soon as the pane is idle.
    await this.#prompts.handleEvent(event);
    const reply = this.#steps.handleEvent(event);
    if (reply && !this.#sessions.getSubagentName(reply.info.sessionID))
      this.#replies.handleFinalReply(reply.info, reply.text);
    await this.#dispatchEvent(event);
    const state = this.#sessions.isWorking ? 'working' : 'idle';
    this.host.setState('server', this.#dialogs.hasOpenDialog ? 'blocked' : state);
  }

  stop(): void {
    this.#outage.stop();
  }

  /** Called when the server is unreachable, since no answer can be posted. */
  closeDialogs(): void {
    this.#dialogs.closeMatching(() => true);
  }

  async #dispatchEvent({ type, properties }: OpencodeEvent): Promise<void> {
    switch (type) {
      case 'message.part.updated':
        return this.#handlePart(properties.part);
      case 'session.status':
      case 'server.instance.disposed':
        this.#dialogs.closeMatching((sessionId) => !this.#sessions.isBusy(sessionId));
        return this.host.reportMetadata({ subagents: this.#sessions.runningSubagents });
      case 'permission.asked':
        return this.tui.view?.approvesAll ? undefined : this.#dialogs.openPermission(properties);
      case 'question.asked': {
        const projectRoot =
          this.#steps.getLatestInSession(properties.sessionID)?.info.path.root ?? this.launch.cwd;
        return this.#dialogs.openQuestions(properties, projectRoot);
      }
      case 'permission.replied':
      case 'question.replied':
      case 'question.rejected':
        return this.#dialogs.closeDialog(properties.requestID);
      case 'file.edited':
        return this.host.recordEdit(properties.file);
    }
  }

  #handlePart(part: OpencodePart): void {
    const { sessionID: sessionId, messageID } = part;
    const step = this.#steps.getByMessageId(messageID)?.info;
    if (step && part.type === 'step-start') {
      this.#prompts.acknowledgePromptsThrough(sessionId, step.parentID);
    } else if (step && part.type === 'step-finish') {
      this.host.recordUsage([createUsageRecord(part.id, step.modelID, part)]);
    } else if (
      this.#sessions.getLastPrompt(sessionId)?.id === messageID &&
      !this.#sessions.getSubagentName(sessionId)
    ) {
      this.#replies.handlePromptPart(part);
      // Without the TUI plugin, the most recently prompted session is assumed to be the visible one.
      if (!this.tui.view) this.host.reportMetadata({ conversation: sessionId });
    }
  }
}
