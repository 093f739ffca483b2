// Lets the server open a client's terminal directly, as tmux does, so that input and frames need no relay.
import { closeSync, constants, fstatSync, openSync, readlinkSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { readProcessStat } from '../lib/processes';

/** A client's terminal. `identity` distinguishes it from a device with the same `path` in another container. */
export type TerminalDevice = { readonly path: string; readonly identity: string; readonly pid: number };

function getDeviceIdentity(fd: number): string {
  const { dev, ino, rdev } = fstatSync(fd);
  return `${dev}:${ino}:${rdev}`;
}

/** The pseudo-terminal on this process's standard input and output. Its path is available only on Linux. */
export function findOwnDevice(): TerminalDevice | undefined {
  try {
    const identity = getDeviceIdentity(0);
    if (identity !== getDeviceIdentity(1)) return undefined;
    return { path: readlinkSync('/proc/self/fd/0'), identity, pid: process.pid };
  } catch {
    return undefined;
  }
}

/**
 * Returns a paused stream, or undefined if the device is inaccessible, as after `su`. While the stream is open, the
 * client keeps the terminal in raw mode and must not read it.
 */
export function openDevice({ path, identity, pid }: TerminalDevice): ReadStream | undefined {
  if (!/^\/dev\/pts\/\d+$/.test(path)) return undefined;
  const openDescriptors: number[] = [];
  try {
    openDescriptors.push(openSync(path, constants.O_RDWR | constants.O_NOCTTY | constants.O_NONBLOCK));
    openDescriptors.push(openSync(`/proc/${pid}/stat`, 'r'));
    const [fd, statDescriptor] = openDescriptors as [number, number];
    const terminal = String(fstatSync(fd).rdev);
    function isClientInForeground(): boolean {
      const client = readProcessStat(statDescriptor);
      return client?.isForeground === true && client.terminal === terminal;
    }
    if (getDeviceIdentity(fd) !== identity || !isClientInForeground()) return undefined;
    const buffer = Buffer.allocUnsafe(4096);
    function callback(length: number): boolean {
      // Once the client is stopped or killed, input belongs to its shell and must not reach a pane.
      if (isClientInForeground()) stream.emit('data', buffer.subarray(0, length));
      else stream.destroy();
      return true;
    }
    // With `onread`, `pause` stops reading immediately. Unlike a WriteStream, a ReadStream never blocks on a
    // stalled terminal.
    const stream = new ReadStream(fd, { onread: { buffer, callback } });
    openDescriptors.pop();
    stream.once('close', () => closeSync(statDescriptor));
    return stream.on('error', () => {}).on('end', () => stream.destroy());
  } catch {
    return undefined;
  } finally {
    // libuv reopens the device for the stream, so the descriptor opened here is no longer needed.
    for (const fd of openDescriptors) closeSync(fd);
  }
}
