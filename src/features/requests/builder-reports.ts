import { createObjectCodec } from '../../storage/codec';
import { type Collection, openCollection } from '../../storage/collection';
import type { Database } from '../../storage/database';
import type { StoredPlanReport } from '../../storage/schemas/request';

/** A builder's latest report on one plan. */
export type BuilderReport = {
  readonly kind: 'blocker' | 'progress';
  readonly text: string;
  readonly at: number;
};

export type ProgressFields = { readonly done?: string; readonly read?: string; readonly missing?: string };

const builderReportCodec = createObjectCodec<BuilderReport, StoredPlanReport>({
  kind: 'kind',
  text: 'text',
  at: 'at',
});

/** Keyed by the label of the message that carried the plan. */
export function openBuilderReports(database: Database): Collection<BuilderReport> {
  return openCollection(database, 'reports', builderReportCodec);
}

export function formatProgress({ done, read, missing }: ProgressFields): string {
  const parts = Object.entries({ Done: done, Read: read, Missing: missing });
  return parts.flatMap(([label, text]) => (text ? `${label}: ${text}` : [])).join('\n');
}
