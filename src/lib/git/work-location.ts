import { runGitSync } from './git';
import { findWorkingTree, isLinkedTree } from './working-tree';

/**
 * Tells a reader at `readerCwd`, by default in the main tree, where the work in `cwd` is. Undefined if both
 * are in one tree. It is synchronous, so that messages keep their order.
 */
export function describeWorkLocation(cwd: string, readerCwd?: string): string | undefined {
  const tree = findWorkingTree(cwd);
  const readerTree = readerCwd === undefined ? undefined : findWorkingTree(readerCwd);
  if (
    !tree ||
    (readerTree?.mainTopLevel === tree.mainTopLevel
      ? readerTree.topLevel === tree.topLevel
      : !isLinkedTree(tree))
  )
    return undefined;
  const output = runGitSync(tree.topLevel, ['rev-parse', 'HEAD', '--abbrev-ref', 'HEAD']);
  if (output === undefined) return undefined;
  const [commit = '', branch] = output.split('\n');
  return `(Written on the branch ${branch}, at commit ${commit.slice(0, 10)}, in ${tree.topLevel}. Anything uncommitted is only in that folder.)`;
}
