import { appendFileSync, renameSync, statSync } from 'node:fs';

const MAX_LOG_BYTES = 5_000_000;

/** Node's own errors quote the rejected data, which may be a secret or a message's text. */
function redactQuotedData(line: string): string {
  return line
    .replace(/Unexpected token [\s\S]*is not valid JSON|"[^\n]*" is not valid JSON/, 'It is not valid JSON')
    .replace(/(?<=\.) Received [\s\S]*?(?=\n +at |$)/, '');
}

/** Returns a function that appends timestamped lines to `path`. One rotated file is kept. */
export function createLogger(path: string): (line: string) => void {
  return (line) => {
    try {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES)
        renameSync(path, `${path}.1`);
      appendFileSync(path, `${new Date().toISOString()} ${redactQuotedData(line)}\n`, { mode: 0o600 });
    } catch {
      // A failure to log, as on a full disk, must not fail the caller.
    }
  };
}
