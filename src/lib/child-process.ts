// The only module that starts child processes, so that none inherits a descriptor in `privateDescriptors`.
import {
  type ChildProcess,
  type ChildProcessByStdio,
  type IOType,
  type SpawnOptions,
  type SpawnSyncOptions,
  type SpawnSyncReturns,
  spawn,
  spawnSync,
} from 'node:child_process';
import { openSync } from 'node:fs';
import { devNull } from 'node:os';
import type { Readable, Writable } from 'node:stream';

export type { ChildProcess };
export type PipedChildProcess = ChildProcessByStdio<Writable, Readable, Readable>;

type Stdio = readonly (IOType | number)[];
type PipeStream<Mode, Stream> = Mode extends 'pipe' ? Stream : null;

/**
 * Open descriptors without close-on-exec, which Node cannot set: node-pty opens each pane's terminal that way.
 * A child that inherited one could type into the pane, and would keep it from hanging up when the server dies.
 */
export const privateDescriptors = new Set<number>();

let nullDescriptor: number | undefined;

/** Extends `stdio` so that the child has the null device in place of each private descriptor. */
function maskPrivateDescriptors(stdio: Stdio): (IOType | number)[] {
  const masked = [...stdio];
  for (const descriptor of privateDescriptors) {
    nullDescriptor ??= openSync(devNull, 'r');
    masked[descriptor] ??= nullDescriptor;
  }
  return Array.from(masked, (mode) => mode ?? 'ignore');
}

export function spawnChild<const Modes extends Stdio>(
  program: string,
  args: readonly string[],
  options: Omit<SpawnOptions, 'stdio'> & { readonly stdio: Modes },
) {
  return spawn(program, args, {
    ...options,
    stdio: maskPrivateDescriptors(options.stdio),
  }) as ChildProcessByStdio<
    PipeStream<Modes[0], Writable>,
    PipeStream<Modes[1], Readable>,
    PipeStream<Modes[2], Readable>
  >;
}

export type RunChildOptions = Pick<SpawnSyncOptions, 'cwd' | 'env' | 'timeout' | 'maxBuffer'>;
export type ChildOutput = { readonly stdout: string; readonly stderr: string };

/** A child that started and did not exit with 0. `status` is null if it was killed. */
export class ChildProcessError extends Error {
  readonly stdout: string;
  readonly stderr: string;

  constructor(
    message: string,
    readonly status: number | null,
    output: ChildOutput,
  ) {
    super(message);
    this.stdout = output.stdout;
    this.stderr = output.stderr;
  }
}

const DEFAULT_MAX_BUFFER_BYTES = 1024 * 1024;

/**
 * Runs `program` with empty input and collects its output, like `execFile`, which takes no `stdio`.
 * Rejects with a `ChildProcessError`, or with the system error if `program` cannot start.
 */
export function runChild(
  program: string,
  args: readonly string[],
  { timeout, maxBuffer = DEFAULT_MAX_BUFFER_BYTES, ...options }: RunChildOptions = {},
): Promise<ChildOutput> {
  return new Promise((resolve, reject) => {
    const child = spawnChild(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    let killReason: string | undefined;
    let byteCount = 0;

    function killChild(reason: string): void {
      killReason ??= reason;
      // A grandchild may hold the pipes open, which would delay `close`.
      child.stdout.destroy();
      child.stderr.destroy();
      child.kill();
    }

    function collectChunks(stream: Readable): Buffer[] {
      const chunks: Buffer[] = [];
      stream.on('data', (chunk: Buffer) => {
        byteCount += chunk.length;
        if (byteCount > maxBuffer) killChild(`wrote more than ${maxBuffer} bytes`);
        else chunks.push(chunk);
      });
      return chunks;
    }

    child.on('error', reject);
    if (child.pid === undefined) return;
    const stdoutChunks = collectChunks(child.stdout);
    const stderrChunks = collectChunks(child.stderr);
    const timer = timeout ? setTimeout(killChild, timeout, `timed out after ${timeout} ms`) : undefined;
    child.on('close', (status, signal) => {
      clearTimeout(timer);
      const output = {
        stdout: Buffer.concat(stdoutChunks).toString(),
        stderr: Buffer.concat(stderrChunks).toString(),
      };
      if (status === 0 && !killReason) return resolve(output);
      const reason = killReason ?? (signal ? `was killed by ${signal}` : `exited with status ${status}`);
      const message = `${[program, ...args].join(' ')} ${reason}\n${output.stderr}`.trim();
      reject(new ChildProcessError(message, killReason ? null : status, output));
    });
  });
}

/** Blocks until `program` exits. A failure is in the result's `status` or `error`, and is not thrown. */
export function runChildSync(
  program: string,
  args: readonly string[],
  options: RunChildOptions = {},
): SpawnSyncReturns<string> {
  const stdio = maskPrivateDescriptors(['ignore', 'pipe', 'pipe']);
  return spawnSync(program, args, { ...options, encoding: 'utf8', stdio });
}
