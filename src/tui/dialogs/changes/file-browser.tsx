import { Box } from 'ink';
import { type ReactElement, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { UserError } from '../../../lib/errors';
import type { ChangedFile } from '../../../lib/git/changes';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { Dialog } from '../../components/dialog';
import { Divider } from '../../components/divider';
import { CURSOR_WIDTH, DocumentView } from '../../components/document-view';
import { List } from '../../components/list';
import { Paragraph } from '../../components/paragraph';
import { Prompt } from '../../components/prompt';
import { createDiffDocument } from '../../document/diff-document';
import { createSearchPattern, type SearchDirection } from '../../document/document-position';
import type { DiffLine } from '../../document/parse-diff';
import type { Landmark } from '../../document/text-document';
import { useContentWidth, useDialogArea } from '../../hooks/dialog-area';
import type { KeyBinding } from '../../hooks/input-dispatcher';
import { createLandmarkKeys, useDocumentNavigation } from '../../hooks/use-document-navigation';
import { createStepHint } from '../../hooks/use-navigation-keys';
import { GLYPHS } from '../../theme/glyphs';
import { FileRow, formatFileCount, TreeTabs } from './changes-rows';
import { type ChangesState, type ChangesStore, getSelectedFile } from './changes-store';
import { CommentPrompt, type CommentTarget } from './comment-prompt';

const DIALOG_WIDTH = 160;
/** The borders, the tabs, three dividers and the key hints. */
const CHROME_HEIGHT = 7;
const MAX_LIST_SHARE = 0.3;
const NO_LINES: readonly DiffLine[] = [];

type FileBrowserProps = {
  readonly store: ChangesStore;
  readonly preferredName: string | undefined;
  /** Describes the git operation in progress. */
  readonly activity: string | undefined;
  readonly treeKeys: readonly KeyBinding[];
};

function formatSummary({ tree, changes }: ChangesState): string | undefined {
  if (!tree || !changes) return undefined;
  const fileCount = formatFileCount(changes.files.length);
  if (changes.isApproximate) return `checking ${fileCount}`;
  return `${fileCount} ${tree.isMain ? 'uncommitted' : changes.isMerged ? 'already merged' : 'to merge'}`;
}

function getEmptyText({ trees, tree, changes }: ChangesState): string {
  if (trees && !tree) return 'This folder is not in a git repository: run git init to see changes here.';
  if (!trees || !changes) return `Reading${GLYPHS.ellipsis}`;
  return `No changes. ${trees.length > 1 ? 'Tab shows the next tree.' : 'Edits show here when a turn ends, or when you press r.'}`;
}

/** A tree's changed files above the selected file's diff. The keys move in one of the two. */
export function FileBrowser({ store, preferredName, activity, treeKeys }: FileBrowserProps): ReactElement {
  const state = useStore(store);
  const { trees, tree, changes, fileIndex, diff } = state;
  const files = changes?.files ?? [];
  const file = getSelectedFile(state);
  const width = useContentWidth(DIALOG_WIDTH);
  const screenHeight = useDialogArea().size.rows;
  const [diffTreePath, setDiffTreePath] = useState<string>();
  const [prompt, setPrompt] = useState<'search' | CommentTarget>();
  const [lastQuery, setLastQuery] = useState('');
  const isInDiff = file !== undefined && diffTreePath === tree?.path;

  const lines = diff && diff.path === file?.path ? diff.lines : NO_LINES;
  const document = useMemo(
    () => createDiffDocument(lines, width - CURSOR_WIDTH, diff?.path),
    [lines, width, diff?.path],
  );
  const navigation = useDocumentNavigation(document, `${tree?.path}/${file?.path}`);

  function search(query: string, direction: SearchDirection): void {
    setPrompt(undefined);
    setLastQuery(query);
    if (isInDiff || query === '') {
      navigation.search(query, direction);
      return;
    }
    const pattern = createSearchPattern(query);
    const matches = files.flatMap(({ path }, index) => (path.search(pattern) >= 0 ? index : []));
    const matchIndex =
      direction > 0
        ? (matches.find((index) => index > fileIndex) ?? matches[0])
        : (matches.findLast((index) => index < fileIndex) ?? matches.at(-1));
    if (matchIndex === undefined) throw new UserError(`No file matches "${formatSingleLine(query, 60)}".`);
    store.selectFile(matchIndex);
  }

  /** Beyond a file's first or last hunk, it continues in the adjacent file. */
  function goToLandmark(landmark: Landmark, direction: SearchDirection): void {
    if (landmark === 'hunk') setDiffTreePath(tree?.path);
    if (landmark === 'file' || !navigation.goToLandmark(landmark, direction))
      store.selectFile(fileIndex + direction);
  }

  function startComment(): void {
    const line = isInDiff ? lines[navigation.position.blockIndex] : undefined;
    if (tree && file) setPrompt({ tree, path: file.path, line });
  }

  const fileKeys = [
    createStepHint(isInDiff ? 'line' : 'file'),
    isInDiff
      ? { keys: ['escape', 'left'], label: 'files', run: () => setDiffTreePath(undefined) }
      : { keys: ['enter', 'right'], label: 'read', run: () => setDiffTreePath(tree?.path) },
    ...createLandmarkKeys(goToLandmark, isInDiff),
    { keys: ['/'], label: isInDiff ? 'search' : 'find a file', run: () => setPrompt('search') },
    {
      keys: ['n', 'N'],
      keyLabel: 'n/N',
      label: lastQuery ? 'match' : undefined,
      run: (key: string) => search(lastQuery, key === 'n' ? 1 : -1),
    },
    { keys: ['c'], label: 'comment', run: startComment },
  ];
  const closePrompt = (): void => setPrompt(undefined);
  const maxListHeight = Math.max(1, Math.ceil((screenHeight - CHROME_HEIGHT) * MAX_LIST_SHARE));
  const renderFile = (item: ChangedFile, rowWidth: number): ReactElement => (
    <FileRow
      file={item}
      isContested={changes?.conflictingPaths.includes(item.path) ?? false}
      width={rowWidth}
    />
  );

  return (
    <Dialog
      title="Changes"
      subtitle={activity ? `${activity}${GLYPHS.ellipsis}` : formatSummary(state)}
      width={DIALOG_WIDTH}
      height={screenHeight}
      keys={[...(file ? fileKeys : []), ...treeKeys]}
      prompt={
        prompt === 'search' ? (
          <Prompt
            label={isInDiff ? 'Search' : 'Find a file'}
            submitLabel="find"
            onSubmit={(query) => search(query, 1)}
            onCancel={closePrompt}
          />
        ) : (
          prompt && <CommentPrompt target={prompt} preferredName={preferredName} onClose={closePrompt} />
        )
      }
    >
      {trees && tree && (
        <Box flexDirection="column" flexShrink={0}>
          <TreeTabs trees={trees} selectedPath={tree.path} width={width} />
          <Divider />
        </Box>
      )}
      {file ? (
        <>
          {isInDiff ? (
            <Box paddingLeft={CURSOR_WIDTH} flexShrink={0}>
              {renderFile(file, width - CURSOR_WIDTH)}
            </Box>
          ) : (
            <List
              items={files}
              selectedIndex={fileIndex}
              onSelect={store.selectFile}
              height={Math.min(files.length, maxListHeight)}
              renderItem={(item, row) => renderFile(item, row.width)}
            />
          )}
          <Divider />
          <DocumentView
            document={document}
            navigation={navigation}
            cursor={isInDiff ? 'visible' : 'hidden'}
            navigationKeys={isInDiff ? 'all' : 'none'}
          />
        </>
      ) : (
        <Paragraph color="muted">{getEmptyText(state)}</Paragraph>
      )}
    </Dialog>
  );
}
