import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Socket } from 'node:net';
import { findOwnDevice } from '../../ipc/device';
import type { AttachRequest, EncodedLeaveNotification } from '../../ipc/rpc';
import type { FileLocation } from '../../lib/editor-command';
import { describeError, UsageError, UserError } from '../../lib/errors';
import { scheduleV8Tuning } from '../../lib/runtime/v8-tuning';
import type { Size } from '../../terminal/model/terminal-view';
import { TERMINAL_RESTORE, TERMINAL_SETUP } from '../../tui/renderer/terminal-modes';
import { workspacePathsCodec } from '../../workspace/paths-codec';
import { ExternalEditor, openInEditor } from './external-editor';
import { connectOrStartWorkspace, getEnvironment, type ServerClient } from './server-client';

const { stdin, stdout } = process;
const SIGNAL_EXIT_STATUSES = { SIGHUP: 129, SIGINT: 130, SIGQUIT: 131, SIGTERM: 143 };
const TERMINAL_RELEASE_TIMEOUT_MS = 500;
const SERVER_LOST_MESSAGE = 'The huddle server went away. Run huddle to restore the workspace.';

export function hasTerminal(): boolean {
  return Boolean(stdin.isTTY && stdout.isTTY);
}

export function requireTerminal(): void {
  if (hasTerminal()) return;
  throw new UsageError('huddle needs a terminal. To start panes without one, use huddle up --detach.');
}

export function getTerminalSize(): Size {
  return { cols: stdout.columns || 80, rows: stdout.rows || 24 };
}

/**
 * Enters raw mode and the alternate screen. Returns an idempotent function that restores both, which also runs at
 * exit.
 */
function acquireTerminal(): () => void {
  let isRestored = false;
  function restoreTerminal(): void {
    if (isRestored) return;
    isRestored = true;
    process.off('exit', restoreTerminal);
    stdout.write(TERMINAL_RESTORE);
    stdin.setRawMode(false);
  }
  process.on('exit', restoreTerminal);
  stdin.setRawMode(true);
  stdout.write(TERMINAL_SETUP);
  return restoreTerminal;
}

/**
 * Relays bytes between the terminal and `stream`, and returns a function that stops it. A server that opens the
 * device itself sends nothing, so standard input is read only after the first data.
 */
function startRelay(stream: Socket): () => void {
  const forwardInput = (keys: Buffer): void => void stream.write(keys);
  const forwardOutput = (frame: Buffer): void => void stdout.write(frame);
  const startReadingInput = (): void => void stdin.on('data', forwardInput).resume();
  stream.once('data', startReadingInput).on('data', forwardOutput).resume();
  return () => {
    stream.off('data', startReadingInput).off('data', forwardOutput);
    stdin.off('data', forwardInput).pause();
  };
}

/** The alternate screen would otherwise hide the version mismatch notice. */
async function waitForEnter(): Promise<void> {
  stdout.write('Press Enter to attach to it as it is. ');
  await once(stdin.resume(), 'data');
  stdin.pause();
}

async function runAttachment(client: ServerClient): Promise<EncodedLeaveNotification> {
  if (client.versionMismatch) await waitForEnter();
  const { rpc } = client;
  const leaveNotification = new Promise<EncodedLeaveNotification>((resolve) =>
    rpc.onNotification('leave', resolve),
  );
  const attachParams: AttachRequest = {
    size: getTerminalSize(),
    env: getEnvironment(),
    cwd: process.cwd(),
    device: findOwnDevice(),
  };
  const attachToken = await client.request<string>('attach', attachParams);
  requireTerminal();
  let restoreTerminal = acquireTerminal();
  const editor = new ExternalEditor();
  const onExit = (): void => {
    restoreTerminal();
    editor.keepUnconfirmedFiles();
  };
  const stream = await client.connectScreen(attachToken).catch((error) => {
    restoreTerminal();
    throw error;
  });
  if (!stream) {
    restoreTerminal();
    throw new UserError(SERVER_LOST_MESSAGE);
  }
  process.on('exit', onExit);
  stream.once('close', () => editor.stopConfirming());

  let stopRelaying = startRelay(stream);
  let pendingEdit: Promise<unknown> | undefined;
  const sendResize = (): void => void rpc.sendNotification('resize', getTerminalSize()).catch(() => {});
  stdout.on('resize', sendResize);
  const reportEditFailure = (notice: string): void =>
    void rpc.sendNotification('editFailed', { notice }).catch(() => {});
  /** Gives the terminal to an editor until `runEditor` settles. */
  const suspendScreen = (runEditor: () => Promise<unknown>): Promise<unknown> => {
    stopRelaying();
    restoreTerminal();
    pendingEdit = runEditor().finally(() => {
      pendingEdit = undefined;
      restoreTerminal = acquireTerminal();
      stopRelaying = startRelay(stream);
    });
    return pendingEdit;
  };
  rpc.onRequest('edit', ({ text }: { text: string }) =>
    suspendScreen(() => editor.edit(text, reportEditFailure)),
  );
  rpc.onRequest('openFile', (location: FileLocation) =>
    suspendScreen(() => openInEditor(location).catch((error) => reportEditFailure(describeError(error)))),
  );
  for (const [signal, status] of Object.entries(SIGNAL_EXIT_STATUSES)) {
    process.removeAllListeners(signal).on(signal, () => {
      // The editor shares the terminal, so a SIGINT is meant for the editor.
      if (pendingEdit && signal === 'SIGINT') return;
      const exit = (): void => process.exit(status);
      // The server closes `stream` once it has released the terminal.
      stream.end().once('close', exit);
      setTimeout(exit, TERMINAL_RELEASE_TIMEOUT_MS);
    });
  }

  // The `leave` notification may still be queued when `stream` closes.
  const streamClosed = new Promise<void>((resolve) => stream.once('close', () => setTimeout(resolve, 50)));
  const leave = await Promise.race([leaveNotification, streamClosed]);
  if (leave && !leave.isShutdown) editor.confirmReturnedFiles();
  editor.stopConfirming();
  await pendingEdit?.catch(() => {});
  stdout.off('resize', sendResize);
  stopRelaying();
  process.off('exit', onExit);
  onExit();
  stream.removeAllListeners('close').destroy();
  if (!leave) throw new UserError(SERVER_LOST_MESSAGE);
  if (leave.isFailure) throw new UserError(leave.message);
  return leave;
}

/** Displays the workspace in this terminal until the user detaches, following any switch to another workspace. */
export async function attachTerminal(initialClient: ServerClient): Promise<void> {
  // An error on these streams means that the terminal has closed.
  for (const stream of [stdin, stdout]) stream.on('error', () => process.exit(SIGNAL_EXIT_STATUSES.SIGHUP));
  stdin.on('end', () => process.exit(SIGNAL_EXIT_STATUSES.SIGHUP));
  scheduleV8Tuning();
  let client = initialClient;
  for (;;) {
    const { message, next, demo } = await runAttachment(client).finally(() => client.close());
    if (!next) return console.log(message);
    // New panes start in this process's working directory.
    if (existsSync(next.root)) process.chdir(next.root);
    client = await connectOrStartWorkspace(workspacePathsCodec.decode(next), { willAttach: true });
    if (demo) await client.call('demo.start', { env: getEnvironment() });
  }
}
