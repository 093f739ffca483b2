import { expect, test, vi } from 'vitest';
import { ChangesDialog } from '../../../src/tui/dialogs/changes/changes-dialog';
import { createPaneSummary, KEYS, renderComponent } from '../../support/render-component';

const TREES = [
  { branch: 'main', path: '/shop', isMain: true, panes: [] },
  { branch: 'auth', path: '/auth', isMain: false, panes: ['api'] },
];
const FILES = Array.from({ length: 5000 }, (_, index) => ({ path: `file${index}.ts`, status: 'modified' }));
const MERGE_PLAN = {
  branch: 'auth',
  into: 'main',
  content: 'abc',
  uncommittedPaths: [],
  conflictingPaths: [],
  fileCount: 1,
};

const createDiff = (path) =>
  `@@ -1,40 +1,40 @@\n${' same\n'.repeat(40)}@@ -90 +90 @@\n-old ${path}\n+new ${path}\n`;

function openChanges({ drafts = new Map(), ...actions } = {}) {
  return renderComponent(<ChangesDialog subject="api" />, {
    snapshot: { panes: [createPaneSummary('api', { capabilities: { isAutonomous: true } })] },
    actions: {
      'changes.trees': () => TREES,
      'changes.files': ({ tree }) => ({
        base: 'abc',
        files: tree === '/auth' ? FILES : [],
        conflictingPaths: ['file1.ts'],
        isMerged: false,
        isApproximate: false,
      }),
      'changes.diff': ({ path }) => createDiff(path),
      'changes.plan': () => MERGE_PLAN,
      'draft.load': ({ key }) => drafts.get(key) ?? '',
      'draft.save': ({ key, text }) => void drafts.set(key, text),
      ...actions,
    },
  });
}

test("opens on the pane's tree, and Tab shows the next", async () => {
  const screen = await openChanges();
  expect(screen.getText()).toMatch(
    /5000 files to merge[\s\S]*\[auth @api\][\s\S]*❯ M file0.ts.*\n.*file1.ts +! contested/,
  );
  await screen.press(KEYS.tab);
  expect(screen.getText()).toMatch(/\[main\][\s\S]*No changes\./);
});

test('] moves to the next hunk and then into the next file, and { to the previous file', async () => {
  const screen = await openChanges();
  await screen.press(']');
  expect(screen.getText()).toMatch(/❯ @@ -90[\s\S]*\+new file0.ts/);
  await screen.press(']');
  expect(screen.getText()).toMatch(/M file1.ts[\s\S]*❯ @@ -1,40/);
  await screen.press('{');
  expect(screen.getText()).toContain('M file0.ts');
});

test('/ finds a file in the list and a line in the diff, and n the next match', async () => {
  const screen = await openChanges();
  await screen.press('/e432', KEYS.enter, 'n');
  expect(screen.getText()).toContain('❯ M file4320.ts');
  await screen.press(KEYS.enter, '/4320', KEYS.enter);
  expect(screen.getText()).toMatch(/❯ +90 -old file4320/);
  await screen.press('n');
  expect(screen.getText()).toMatch(/❯ +90 \+new file4320/);
  await screen.press('/absent', KEYS.enter);
  expect(screen.ui.errors).toEqual(['No match for "absent".']);
});

test('a comment is kept for its file until it is sent', async () => {
  const drafts = new Map();
  const first = await openChanges({ drafts });
  await first.press('cWhy', KEYS.escape, 'jc');
  expect(first.getText()).not.toContain('Why');
  first.unmount();

  const sendMessage = vi.fn(() => []);
  const second = await openChanges({ drafts, 'message.send': sendMessage });
  await second.press(KEYS.enter, KEYS.end, 'c so?', KEYS.enter, 'c');
  expect(sendMessage.mock.calls).toMatchObject([
    [{ line: '@api', body: 'About /auth/file0.ts, line 90, which reads "new file0.ts": Why so?' }],
  ]);
  expect(second.getText()).not.toContain('Why');
});

test('only the previewed content is merged, and a failure is shown whole', async () => {
  const merge = vi.fn(() => {
    throw new Error('The pre-commit hook failed:\nsecret in a.ts\nsecret in b.ts');
  });
  const screen = await openChanges({ 'changes.merge': merge });
  await screen.press('ym');
  expect(screen.getText()).toContain('Merge auth into main? That changes 1 file,');
  expect(merge).not.toHaveBeenCalled();
  await screen.press('y');
  expect(merge.mock.calls).toEqual([[{ tree: '/auth', content: 'abc', into: 'main' }]]);
  expect(screen.getText()).toMatch(/Merge failed[\s\S]*secret in a.ts.*\n.*secret in b.ts/);
  await screen.press(KEYS.escape);
  expect(screen.getText()).toContain('5000 files to merge');
});
