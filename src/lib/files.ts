import {
  closeSync,
  existsSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';

const COMPARISON_CHUNK_BYTES = 1 << 20;

/** Whether `path` is a regular file. Reading a device or a FIFO could block forever. */
export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

export function isDirectory(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Resolves symbolic links, also in a path that does not exist. */
export function resolveRealPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(resolveRealPath(dirname(path)), basename(path));
}

/** Whether `path` is `directory` or lies below it. Both are absolute and resolved. */
export function isWithinDirectory(path: string, directory: string): boolean {
  return `${path}/`.startsWith(join(directory, '/'));
}

/** Undefined if `path` is not a readable regular file. */
export function readOptionalFile(path: string): string | undefined {
  try {
    return isFile(path) ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** A crash leaves either the old content or `content`. */
export function writeFileAtomically(path: string, content: string | Uint8Array): void {
  const temporaryPath = `${path}.tmp`;
  writeFileSync(temporaryPath, content);
  renameSync(temporaryPath, path);
}

/** Whether both paths are regular files with the same bytes, or symbolic links with the same target. */
export function hasSameContent(pathA: string, pathB: string): boolean {
  try {
    const [statsA, statsB] = [lstatSync(pathA), lstatSync(pathB)];
    if (statsA.isSymbolicLink() && statsB.isSymbolicLink())
      return readlinkSync(pathA) === readlinkSync(pathB);
    if (!statsA.isFile() || !statsB.isFile() || statsA.size !== statsB.size) return false;
    using descriptors = new DisposableStack();
    const createChunkReader = (path: string) => {
      const descriptor = descriptors.adopt(openSync(path, 'r'), closeSync);
      const buffer = Buffer.allocUnsafe(Math.min(statsA.size + 1, COMPARISON_CHUNK_BYTES));
      return () => buffer.subarray(0, readSync(descriptor, buffer));
    };
    const [readChunkA, readChunkB] = [createChunkReader(pathA), createChunkReader(pathB)];
    for (let chunk = readChunkA(); chunk.equals(readChunkB()); chunk = readChunkA())
      if (chunk.length === 0) return true;
    return false;
  } catch {
    // A missing or unreadable file equals nothing.
    return false;
  }
}

/** The ctime of `path`, or of its nearest existing ancestor if it was deleted. */
export function getChangeTime(path: string): number {
  return existsSync(path) ? lstatSync(path).ctimeMs : getChangeTime(dirname(path));
}
