import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { UserError } from '../../lib/errors';
import { isDirectory, isFile, writeFileAtomically } from '../../lib/files';
import { runGitSync } from '../../lib/git/git';
import { findWorkingTree } from '../../lib/git/working-tree';
import { resolveFinalPath, type SourceFile, type SourceState, type VerificationJob } from './claim';
import type { DraftFile } from './draft';
import { type IndexedText, indexText } from './quotation';

const MAX_FILE_COUNT = 5000;
const MAX_FILE_BYTES = 20_000_000;
/**
 * Bounds the cache of indexed texts. The cache matters because a quotation that is not in its cited file is
 * searched for in every source.
 */
const MAX_CACHED_CHARACTERS = 20_000_000;

function computeSha256(content: string | Uint8Array): string {
  return hash('sha256', content);
}

/**
 * Lists the files that git does not ignore. Outside a repository, and in an ignored directory, lists those that are
 * not hidden.
 */
function listFilesRecursively(directory: string): string[] {
  const listing =
    findWorkingTree(directory) &&
    runGitSync(directory, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  // In a submodule that is not checked out, git lists only the directory itself.
  const names = listing?.split('\0').filter((name) => name !== '' && name !== './') ?? [];
  return (names.length > 0 ? names : readdirSync(directory).filter((name) => !name.startsWith('.')))
    .map((name) => join(directory, name))
    .filter(existsSync)
    .flatMap((path) => (lstatSync(path).isDirectory() ? listFilesRecursively(path) : path));
}

/** Content-addressed copies of the sources, so that a label always resolves to the same text. */
export class SnapshotStore {
  readonly #fileCache = new Map<string, { readonly statSignature: string; readonly file: SourceFile }>();
  readonly #textCache = new Map<string, IndexedText>();
  #cachedCharacterCount = 0;

  constructor(private readonly directory: string) {}

  takeSnapshot({ root, sources, final }: VerificationJob): SourceState {
    const paths = sources
      .map((source) => resolve(root, source))
      .flatMap((path) => (isDirectory(path) ? listFilesRecursively(path) : path));
    const names = [...new Set(paths.map((path) => relative(root, path)))]
      .filter((name) => name !== final)
      .sort();
    if (names.length > MAX_FILE_COUNT)
      throw new UserError(
        `The sources are ${names.length} files, and a job holds ${MAX_FILE_COUNT}: name fewer.`,
      );
    const files = Object.fromEntries(names.map((name) => [name, this.#snapshotFile(resolve(root, name))]));
    return {
      label: `s-${computeSha256(JSON.stringify(names.map((name) => [name, files[name]?.hash]))).slice(0, 6)}`,
      files,
    };
  }

  getText(hash: string): IndexedText {
    const cachedText = this.#textCache.get(hash);
    if (cachedText) return cachedText;
    const text = indexText(new TextDecoder().decode(readFileSync(join(this.directory, hash))));
    if (this.#cachedCharacterCount > MAX_CACHED_CHARACTERS) {
      this.#textCache.clear();
      this.#cachedCharacterCount = 0;
    }
    this.#cachedCharacterCount += text.normalizedText.length;
    this.#textCache.set(hash, text);
    return text;
  }

  #snapshotFile(path: string): SourceFile {
    let bytes: Buffer;
    let statSignature: string;
    try {
      const stats = statSync(path, { bigint: true });
      statSignature = [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
      const cached = this.#fileCache.get(path);
      if (cached?.statSignature === statSignature) return cached.file;
      if (!stats.isFile()) return { gap: 'not a plain file' };
      if (stats.size > MAX_FILE_BYTES) return { gap: `over ${MAX_FILE_BYTES / 1e6} MB` };
      bytes = readFileSync(path);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      return { gap: code === 'ENOENT' ? 'missing' : `unreadable (${code})` };
    }
    const file =
      isUtf8(bytes) && !bytes.includes(0) ? { hash: this.#storeContent(bytes) } : { gap: 'not UTF-8 text' };
    this.#fileCache.set(path, { statSignature, file });
    return file;
  }

  #storeContent(bytes: Buffer): string {
    const hash = computeSha256(bytes);
    const path = join(this.directory, hash);
    if (existsSync(path)) return hash;
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    writeFileAtomically(path, bytes);
    return hash;
  }
}

export function readDraft(job: VerificationJob): DraftFile | undefined {
  const path = resolveFinalPath(job);
  if (!isFile(path)) return undefined;
  const bytes = readFileSync(path);
  return { hash: computeSha256(bytes), text: new TextDecoder().decode(bytes) };
}
