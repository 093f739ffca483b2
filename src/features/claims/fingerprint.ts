import { hash } from 'node:crypto';
import type { SignOff } from './claim';
import type { VerificationReport } from './verification-report';

/** Identifies everything that a sign-off approves: the final file, the sources and each claim's status. */
export type SignOffFingerprint = Pick<SignOff, 'fileHash' | 'sources' | 'findingsHash'>;

export function computeFingerprint({ draft, sources, claims }: VerificationReport): SignOffFingerprint {
  const findingsHash = hash('sha256', JSON.stringify(claims.map(({ id, status }) => [id, status])));
  return { fileHash: draft?.hash ?? '', sources, findingsHash };
}

/** Returns what differs between `fingerprint` and `report`, or undefined if nothing does. */
export function describeFingerprintChange(
  fingerprint: SignOffFingerprint,
  report: VerificationReport,
): string | undefined {
  const current = computeFingerprint(report);
  if (current.fileHash !== fingerprint.fileHash) return `${report.job.final} was edited`;
  if (current.sources.label !== fingerprint.sources.label) return 'a source changed';
  return current.findingsHash === fingerprint.findingsHash
    ? undefined
    : 'the claims or their results changed';
}
