// The few C library calls for which Node has no API, through `node:ffi`.
import type { Socket } from 'node:net';

/** The same number on Linux and macOS. */
const RLIMIT_RSS = 5;
/** Linux only. */
const SOL_SOCKET = 1;
const SO_PEERCRED = 17;

function openLibc() {
  const { emitWarning } = process;
  // Loading `node:ffi` prints an ExperimentalWarning, which must not reach a command's output.
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule('node:ffi').dlopen(null, {
      getrlimit: { arguments: ['i32', 'buffer'], return: 'i32' },
      setrlimit: { arguments: ['i32', 'buffer'], return: 'i32' },
      tcgetpgrp: { arguments: ['i32'], return: 'i32' },
      getsockopt: { arguments: ['i32', 'i32', 'i32', 'buffer', 'buffer'], return: 'i32' },
    });
  } catch {
    return null; // This build of Node has no FFI.
  } finally {
    process.emitWarning = emitWarning;
  }
}

let libc: ReturnType<typeof openLibc> | undefined;

function loadLibc() {
  if (libc === undefined) libc = openLibc();
  return libc?.functions;
}

export function isLibcAvailable(): boolean {
  return loadLibc() !== undefined;
}

/** A `struct rlimit`, in bytes. */
export type ResourceLimit = { readonly soft: bigint; readonly hard: bigint };

export function getResidentSetLimit(): ResourceLimit | undefined {
  const fields = new BigUint64Array(2);
  if (loadLibc()?.getrlimit(RLIMIT_RSS, Buffer.from(fields.buffer)) !== 0) return undefined;
  const [soft = 0n, hard = 0n] = fields;
  return { soft, hard };
}

/** Does nothing if `soft` exceeds the hard limit. */
export function setResidentSetLimit({ soft, hard }: ResourceLimit): void {
  loadLibc()?.setrlimit(RLIMIT_RSS, Buffer.from(BigUint64Array.of(soft, hard).buffer));
}

/** The foreground process group of the pseudo-terminal whose master is `fd`. */
export function getForegroundGroup(fd: number): number | undefined {
  return loadLibc()?.tcgetpgrp(fd);
}

/**
 * The process that connected `socket`, as the kernel recorded it, in this process's pid namespace. Undefined
 * outside Linux, and for a peer that this namespace cannot see.
 */
export function getPeerPid(socket: Socket): number | undefined {
  const fd = (socket as { _handle?: { fd: number } })._handle?.fd;
  if (process.platform !== 'linux' || fd === undefined) return undefined;
  // A `struct ucred`: pid, uid and gid.
  const credentials = Buffer.from(new ArrayBuffer(12));
  const length = Buffer.from(Uint32Array.of(credentials.length).buffer);
  const status = loadLibc()?.getsockopt(fd, SOL_SOCKET, SO_PEERCRED, credentials, length);
  return (status === 0 && new Int32Array(credentials.buffer)[0]) || undefined;
}
