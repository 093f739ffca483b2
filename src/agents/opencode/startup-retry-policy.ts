// All opencode processes share one database, and each migrates it at startup without a lock. When several start
// concurrently, as after an install or upgrade, all but one exit without side effects.
import { describeError } from '../../lib/errors';

const DATABASE_RACE_ERROR = /database is locked|Failed query/;
/** Enough for the last of many concurrent starts to succeed. */
const MAX_RETRIES = 7;
const MAX_OUTPUT_LENGTH = 16_384;

/** Decides from the output of a failed start whether to retry. */
export class StartupRetryPolicy {
  #outputTail = '';
  #remainingRetries = MAX_RETRIES;

  recordOutput(text: string): void {
    this.#outputTail = (this.#outputTail + text).slice(-MAX_OUTPUT_LENGTH);
  }

  consumeRetry(): boolean {
    const hasLostRace = DATABASE_RACE_ERROR.test(this.#outputTail);
    this.#outputTail = '';
    return hasLostRace && this.#remainingRetries-- > 0;
  }
}

/** Applies the retry policy to an opencode subcommand. */
export function runWithStartupRetries<Result>(
  run: () => Promise<Result>,
  retryPolicy = new StartupRetryPolicy(),
): Promise<Result> {
  return run().catch((error) => {
    retryPolicy.recordOutput(describeError(error));
    if (!retryPolicy.consumeRetry()) throw error;
    return runWithStartupRetries(run, retryPolicy);
  });
}
