import { EventEmitter } from 'node:events';
import { UserError } from '../../lib/errors';
import type { PaneRegistry } from '../../panes/pane-registry';
import { HUMAN } from '../../workspace/pane-names';
import type { MessageService } from '../messages/delivery/message-service';
import { getPaneAddress } from '../messages/message';
import { formatRequestId } from '../requests/request';
import type { RequestService } from '../requests/request-service';
import { computeFingerprint, describeFingerprintChange, type SignOffFingerprint } from './fingerprint';
import { formatSignOffRequest } from './format';
import { getSignOffRefusal } from './verification-report';
import type { VerificationService } from './verification-service';

/** Asks the human to sign off the final file. Emits `userRequest` for a request that the human started. */
export class SignOffService extends EventEmitter<{ userRequest: [requestLabel: string] }> {
  #pendingRequest: { readonly id: number; readonly fingerprint: SignOffFingerprint } | undefined;

  constructor(
    private readonly verification: VerificationService,
    private readonly requestService: RequestService,
    private readonly paneRegistry: PaneRegistry,
    private readonly messageService: MessageService,
  ) {
    super();
    verification.on('change', () => {
      const request = this.#pendingRequest;
      const isOpen = request && requestService.repository.get(request.id)?.state === 'open';
      if (request && (!isOpen || this.#getBlockingReason(request.fingerprint))) this.#withdrawRequest();
    });
  }

  /** Replaces any pending sign-off request, and returns the new one's label. */
  requestSignOff(isFromUser: boolean): string {
    const report = this.verification.refresh().report;
    const refusal = getSignOffRefusal(report);
    if (refusal) throw new UserError(`There can be no sign-off now: ${refusal}.`);
    this.#withdrawRequest();

    const fingerprint = computeFingerprint(report);
    const { final, ownerPaneId } = report.job;
    const owner = this.paneRegistry.findById(ownerPaneId);
    const spec = {
      kind: 'sign-off',
      title: final,
      text: formatSignOffRequest(report),
      format: 'markdown',
      choices: [{ id: 'sign', label: 'Sign off' }],
    } as const;
    const { id } = this.requestService.createRequest(owner ?? { id: '', name: HUMAN }, spec, (answer) => {
      if (answer.verdict === 'approve') this.#recordSignOff(id, fingerprint);
      if (answer.verdict === 'reject' && owner)
        this.messageService.sendMessage({
          from: HUMAN,
          to: [getPaneAddress(owner)],
          text: `I did not sign off ${final}. ${answer.note}`.trim(),
        });
    });
    this.#pendingRequest = { id, fingerprint };
    if (isFromUser) this.emit('userRequest', formatRequestId(id));
    return formatRequestId(id);
  }

  #getBlockingReason(fingerprint: SignOffFingerprint): string | undefined {
    const report = this.verification.report;
    return describeFingerprintChange(fingerprint, report) ?? getSignOffRefusal(report);
  }

  #recordSignOff(requestId: number, fingerprint: SignOffFingerprint): void {
    this.verification.updateRecord((record) => {
      const reason = this.#getBlockingReason(fingerprint);
      if (reason) throw new UserError(`Nothing was signed off: ${reason}.`);
      const by = this.requestService.repository.get(requestId)?.decisions.at(-1)?.userName ?? HUMAN;
      return { ...record, signOffs: [...record.signOffs, { ...fingerprint, by, at: Date.now() }] };
    });
  }

  #withdrawRequest(): void {
    const request = this.#pendingRequest;
    this.#pendingRequest = undefined;
    if (request) this.requestService.withdrawRequest(request.id);
  }
}
