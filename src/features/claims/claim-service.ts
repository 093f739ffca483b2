import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { UsageError, UserError } from '../../lib/errors';
import { isDirectory } from '../../lib/files';
import type { PaneRegistry } from '../../panes/pane-registry';
import { HUDDLE, HUMAN, isHumanAddress } from '../../workspace/pane-names';
import type { MessageService } from '../messages/delivery/message-service';
import type { Message } from '../messages/message';
import { type Claim, findSourceState, type Settlement } from './claim';
import { parseClaimList } from './claim-list';
import type { ClaimSummary } from './claim-summary';
import { formatCorrection, formatMarkdownExport } from './format';
import { isChecker, isWriter } from './job-roles';
import type { SnapshotStore } from './snapshot-store';
import { appendClaims, findClaim } from './submissions';
import type { VerificationReport } from './verification-report';
import type { VerificationService } from './verification-service';

/** `sources` and `final` are relative to `cwd`. `claims` has one claim on each line. */
export type JobDefinition = {
  readonly cwd: string;
  readonly sources: readonly string[];
  readonly final: string;
  readonly owner?: string;
  readonly claims: string;
  /** Archives the current job's claims and results. */
  readonly anew: boolean;
};

/** The operations of the human and the writer on a job and its claims. */
export class ClaimService {
  constructor(
    private readonly verification: VerificationService,
    private readonly snapshotStore: SnapshotStore,
    private readonly paneRegistry: PaneRegistry,
    private readonly messageService: MessageService,
  ) {}

  defineJob({ cwd, sources, final, owner, claims, anew: isNew }: JobDefinition): VerificationReport {
    const { verification, paneRegistry } = this;
    const ownerName =
      owner ?? paneRegistry.all.find((pane) => isWriter(pane, verification.job))?.name ?? HUMAN;
    const ownerPane = isHumanAddress(ownerName) ? undefined : paneRegistry.requireByName(ownerName);
    if (ownerPane?.record.spec.readOnly)
      throw new UsageError(`@${ownerPane.name} is read-only, and cannot own the final file.`);
    const root = (!isNew && verification.job?.root) || cwd;
    const toRootRelative = (path: string): string => relative(root, resolve(cwd, path)) || '.';
    const pattern = sources.find((source) => /[*?]/.test(source) && !existsSync(resolve(cwd, source)));
    if (pattern) throw new UsageError(`${pattern} is a pattern: name its files, or their directory.`);
    if (isDirectory(resolve(cwd, final)))
      throw new UsageError(`${final} is a directory: name one final file.`);
    const paths = { root, sources: sources.map(toRootRelative), final: toRootRelative(final) };
    if (paths.sources.includes(paths.final))
      throw new UsageError(`${final} cannot be both a source and the final file.`);
    const job = { ...paths, owner: ownerPane?.name ?? HUMAN, ownerPaneId: ownerPane?.id };
    verification.setJob(job, parseClaimList(claims), isNew);
    return verification.report;
  }

  /** Returns the claims in `claimList` that are new. */
  addClaims(claimList: string): Claim[] {
    const texts = parseClaimList(claimList);
    if (texts.length === 0) throw new UsageError('"claims" contains no claim: write one on each line.');
    const previousCount = this.verification.record.claims.length;
    this.verification.updateRecord((record) => appendClaims(record, texts));
    return this.verification.record.claims.slice(previousCount);
  }

  exportReport(): { findings: VerificationReport; markdown: string } {
    const { report } = this.verification.refresh();
    return { findings: report, markdown: formatMarkdownExport(report) };
  }

  /** Returns the data of the claims view, or undefined if there is no job. Reads no live file. */
  getClaimsView() {
    if (!this.verification.job) return undefined;
    const { report, record, draft } = this.verification;
    return {
      findings: report,
      draft: draft?.text,
      checkers: this.paneRegistry.all
        .filter(isChecker)
        .map(({ name, metadata }) => ({ name, confinement: metadata.confinement })),
      getSourceLines: (label: string, fileName: string): readonly string[] => {
        const hash = findSourceState(record, label)?.files[fileName]?.hash;
        return hash ? this.snapshotStore.getText(hash).lines : [];
      },
    };
  }

  settleClaim(decision: Omit<Settlement, 'at'>): void {
    const settlement = { ...decision, claim: this.#requireClaim(decision.claim).id, at: Date.now() };
    this.verification.updateRecord((record) => ({
      ...record,
      settlements: [...record.settlements, settlement],
    }));
  }

  /** The message is from huddle, without the user's authority, because most of its text is the checkers'. */
  sendCorrection(claimIdOrText: string): Promise<Message[]> {
    const claim = this.#requireClaim(claimIdOrText);
    const report = this.verification.report;
    const { owner, ownerPaneId, final } = report.job;
    if (owner === HUMAN) throw new UserError(`You own ${final}: correct it in your editor.`);
    return this.messageService.sendAndGetStatus({
      from: HUDDLE,
      to: [{ name: owner, paneId: ownerPaneId }],
      text: formatCorrection(claim, report),
    });
  }

  #requireClaim(idOrText: string): ClaimSummary {
    const claimId = findClaim(this.verification.refresh().record, idOrText)?.id;
    const claim = this.verification.report.claims.find(({ id }) => id === claimId);
    if (!claim) throw new UserError(`There is no claim ${idOrText}.`);
    return claim;
  }
}
