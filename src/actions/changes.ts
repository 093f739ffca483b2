import * as z from 'zod';
import { formatPaneChanges, getTreeChanges } from '../features/worktrees/tree-changes';
import { getFileDiff } from '../lib/git/changes';
import { requireTree } from '../lib/git/working-tree';
import { ALL_CALLERS, defineAction, NO_ARGS, SCREEN_ONLY } from './action';
import { canReadChanges } from './authorization';

const TreeArguments = z.object({ tree: z.string() });

export const listWorkingTrees = defineAction({
  name: 'changes.trees',
  summary: 'List the working trees',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  run: ({ worktreeService }) => worktreeService.listTreeReports(),
});

export const listChanges = defineAction({
  name: 'changes.files',
  summary: "List a tree's changed files",
  callers: SCREEN_ONLY,
  /** With `allowApproximate`, a long list is approximate. */
  args: TreeArguments.extend({ allowApproximate: z.boolean().default(false) }),
  run({ editConflictService }, args) {
    const tree = requireTree(args.tree);
    return getTreeChanges(tree, editConflictService.listConflictingPaths(tree), args.allowApproximate);
  },
});

export const getDiff = defineAction({
  name: 'changes.diff',
  summary: "Show a file's diff",
  callers: SCREEN_ONLY,
  args: TreeArguments.extend({
    base: z.string().regex(/^[0-9a-f]+$/),
    path: z.string(),
    status: z.enum(['added', 'modified', 'deleted', 'untracked']),
  }),
  run: (_services, { tree, base, ...file }) => getFileDiff(requireTree(tree), base, file),
});

const readChanges = defineAction({
  name: 'changes.read',
  summary: "Read a pane's changes",
  callers: ['pane'],
  args: z.object({ pane: z.string(), path: z.string().optional().describe('Only files under this path') }),
  tool: {
    name: 'read_changes',
    description: "The diff of a pane's git working tree, with what is not yet committed.",
    isOffered: canReadChanges,
  },
  run: ({ paneRegistry }, { pane, path }) => formatPaneChanges(paneRegistry.requireByName(pane), path),
});

export const previewMerge = defineAction({
  name: 'changes.plan',
  summary: 'Show what a merge would do',
  callers: SCREEN_ONLY,
  args: TreeArguments,
  async run({ worktreeService, editConflictService }, { tree }) {
    const [plan] = await Promise.all([
      worktreeService.planMerge(requireTree(tree)),
      editConflictService.scanAllTrees(),
    ]);
    return plan;
  },
});

export const mergeTree = defineAction({
  name: 'changes.merge',
  summary: 'Merge a worktree',
  callers: SCREEN_ONLY,
  args: TreeArguments.extend({ content: z.string(), into: z.string() }),
  run: ({ worktreeService }, { tree, ...preview }, { caller }) =>
    worktreeService.mergeWorktree(requireTree(tree), preview, caller.terminal.env),
});

const listWorktrees = defineAction({
  name: 'worktree.list',
  summary: 'List the worktrees',
  callers: ALL_CALLERS,
  args: NO_ARGS,
  run: ({ worktreeService }) => worktreeService.listWorktrees(),
});

export const cleanWorktrees = defineAction({
  name: 'worktree.clean',
  summary: 'Remove the worktrees that hold no work',
  callers: ['screen', 'script'],
  /** `name` is a branch or a path. Without it, every worktree is tried. */
  args: z.object({ name: z.string().optional() }),
  keys: [],
  run: ({ worktreeService }, { name }, { caller }) =>
    worktreeService.cleanWorktrees(name, { isInteractive: caller.kind === 'screen' }),
});

export const changeActions = [
  listWorkingTrees,
  listChanges,
  getDiff,
  readChanges,
  previewMerge,
  mergeTree,
  listWorktrees,
  cleanWorktrees,
];
