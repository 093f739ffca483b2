import type { AgentHost, UsageRecord } from '../contract';

/** Telemetry arrives within a second of a response, unless a policy or proxy redirects it. */
const TELEMETRY_TIMEOUT_MS = 15_000;

/**
 * Records usage from telemetry, which is exact, or else from the transcripts. Never both, because their record keys
 * differ.
 */
export class ClaudeUsageTracker {
  #source: 'telemetry' | 'transcript' | undefined;
  #bufferedRecords: UsageRecord[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: AgentHost,
    hasUserTelemetry: boolean,
  ) {
    if (hasUserTelemetry) this.#fallBackToTranscript('your own telemetry settings are left alone');
    else host.reportMetadata({ metering: 'exact' });
  }

  get needsTranscripts(): boolean {
    return this.#source !== 'telemetry';
  }

  recordTelemetryUsage(records: readonly UsageRecord[]): void {
    if (this.#source === 'transcript') return;
    this.#source = 'telemetry';
    this.#bufferedRecords = [];
    clearTimeout(this.#timer);
    if (records.length > 0) this.host.recordUsage(records);
  }

  recordTranscriptUsage(records: readonly UsageRecord[]): void {
    if (records.length === 0 || this.#source === 'telemetry') return;
    if (this.#source === 'transcript') {
      this.host.recordUsage(records);
      return;
    }
    this.#bufferedRecords.push(...records);
    this.#timer ??= setTimeout(
      () => this.#fallBackToTranscript('its telemetry does not reach huddle'),
      TELEMETRY_TIMEOUT_MS,
    );
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  #fallBackToTranscript(reason: string): void {
    this.#source = 'transcript';
    this.host.reportMetadata({
      metering: { lowerBound: `${reason}, and the transcript omits titles and compaction` },
    });
    this.recordTranscriptUsage(this.#bufferedRecords.splice(0));
  }
}
