import { Text } from 'ink';
import type { ReactElement } from 'react';
import { listPeerWorkspaces, switchToDirectory, switchToPeerWorkspace } from '../../actions/workspaces';
import type { PeerWorkspace } from '../../features/peers/status-files';
import { formatSingleLine } from '../../lib/text/escape-characters';
import { Picker } from '../components/picker';
import { JustifiedRow } from '../components/spans';
import { useSnapshot, useUi } from '../hooks/ui-context';
import { filterFuzzy } from '../text/fuzzy-filter';
import { GLYPHS } from '../theme/glyphs';

function WorkspaceRow({ workspace, width }: { workspace: PeerWorkspace; width: number }): ReactElement {
  const { paths, paneCount, requestCount, isRunning } = workspace;
  const requestLabel = requestCount > 0 ? ` ${GLYPHS.request} ${requestCount} needs you ` : '';
  const paneLabel = ` ${paneCount} ${paneCount === 1 ? 'pane' : 'panes'}${isRunning ? '' : ', stopped'}`;
  return (
    <JustifiedRow
      width={width}
      left={[
        { rank: 0, spans: [{ text: `${formatSingleLine(paths.name)}  `, bold: true }] },
        { rank: 3, spans: [{ text: formatSingleLine(paths.root), role: 'muted' }] },
      ]}
      right={[
        { rank: 1, spans: [{ text: requestLabel, role: 'attention', bold: true }] },
        { rank: 2, spans: [{ text: paneLabel, role: 'muted' }] },
      ]}
    />
  );
}

export function WorkspacesDialog(): ReactElement {
  const ui = useUi();
  const workspaceName = useSnapshot(({ workspace }) => workspace);

  /** A query that looks like a path is the only item. */
  async function findWorkspaces(query: string): Promise<(PeerWorkspace | string)[]> {
    const path = query.trim();
    if (/^[/~.]/.test(path)) return [path];
    return filterFuzzy(query, await ui.call(listPeerWorkspaces, {}), ({ paths }) => paths.name);
  }

  return (
    <Picker
      title={`Workspaces beside ${formatSingleLine(workspaceName)}`}
      subtitle="a name, or a folder's path"
      width={88}
      height={14}
      submitLabel="switch"
      findItems={findWorkspaces}
      getEmptyText={(query) =>
        `${query ? 'None matches' : 'There is no other yet'}. Type a path, such as ~/src/app, to open one.`
      }
      onChoose={(item) =>
        typeof item === 'string'
          ? ui.call(switchToDirectory, { path: item })
          : ui.call(switchToPeerWorkspace, { dataDirectory: item.paths.dataDirectory })
      }
      renderItem={(item, { width }) =>
        typeof item === 'string' ? (
          <Text wrap="truncate">
            Open the workspace of <Text bold>{formatSingleLine(item)}</Text>
          </Text>
        ) : (
          <WorkspaceRow workspace={item} width={width} />
        )
      }
    />
  );
}
