import { relative } from 'node:path';
import picomatch from 'picomatch';
import { toMainTreePath } from '../../lib/git/working-tree';
import { isUserShell } from '../../panes/is-user-shell';
import type { Pane } from '../../panes/pane';
import type { PaneRegistry } from '../../panes/pane-registry';
import type { PaneSpec } from '../../panes/pane-spec';
import { HUMAN } from '../../workspace/pane-names';

type OwnedPaths = NonNullable<PaneSpec['owns']>;
type PathMatcher = (path: string) => boolean;

/** `pane` is undefined for the user, and for a pane that has closed. */
export type FileOwner = { readonly name: string; readonly pane: Pane | undefined };

/** A file with exactly one owner, whatever the `owns` patterns say: a verification job's final file. */
export type ExclusiveFile = { readonly path: string; readonly owner: FileOwner };

/** A pattern also matches everything below a match. It is tried literally too, for names like `app/(auth)`. */
function createPatternMatcher(rawPatterns: readonly string[]): PathMatcher {
  const patterns = rawPatterns.map((pattern) => pattern.replace(/^\.(\/|$)|\/$/g, '') || '**');
  const options = { dot: true, nocase: process.platform === 'darwin' };
  const globMatchers = patterns.map((pattern) => picomatch([pattern, `${pattern}/**`], options));
  const prefixes = patterns.map((pattern) => `${pattern.replace(/\/\*\*$/, '')}/`);
  return (path) =>
    prefixes.some((prefix) => `${path}/`.startsWith(prefix)) || globMatchers.some((isMatch) => isMatch(path));
}

/** The returned matcher takes an absolute path in the main tree. */
function createOwnershipMatcher({ under, paths }: OwnedPaths): PathMatcher {
  const baseDirectory = toMainTreePath(under);
  const isIncluded = createPatternMatcher(paths.filter((path) => !path.startsWith('!')));
  const isExcluded = createPatternMatcher(
    paths.filter((path) => path.startsWith('!')).map((path) => path.slice(1)),
  );
  return (mainTreePath) => {
    const path = relative(baseDirectory, mainTreePath);
    return path !== '' && !`${path}/`.startsWith('../') && isIncluded(path) && !isExcluded(path);
  };
}

export class OwnerResolver {
  readonly #matchers = new WeakMap<OwnedPaths, PathMatcher>();

  constructor(
    private readonly paneRegistry: PaneRegistry,
    private readonly getExclusiveFile: () => ExclusiveFile | undefined,
  ) {}

  /** Empty if anyone may change the file. */
  getOwners(mainTreePath: string): FileOwner[] {
    const exclusiveFile = this.getExclusiveFile();
    if (exclusiveFile && mainTreePath === toMainTreePath(exclusiveFile.path)) return [exclusiveFile.owner];
    return this.paneRegistry.all.flatMap((pane) => {
      const { owns } = pane.record.spec;
      const isOwner = owns && this.#matchers.getOrInsertComputed(owns, createOwnershipMatcher)(mainTreePath);
      return isOwner ? { name: pane.name, pane } : [];
    });
  }
}

export function canModifyFile(pane: Pane, owners: readonly FileOwner[]): boolean {
  const isOwner = (owner: FileOwner): boolean =>
    owner.name === HUMAN ? isUserShell(pane) : owner.pane === pane;
  return owners.length === 0 || owners.some(isOwner);
}
