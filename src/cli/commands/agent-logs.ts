import { AGENTS } from '../../agents';
import { sumLogUsage } from '../../features/usage/sum-log-usage';
import type { ModelTotals } from '../../features/usage/usage-totals';
import { UsageError } from '../../lib/errors';
import { BINDABLE_ACTION_NAMES } from '../../tui/actions/bindings';
import { loadSettings } from '../../workspace/config/load-settings';
import { resolveWorkspacePaths } from '../../workspace/paths';

/** Kept in its own module, so that other commands do not load the agent adapters. */
export function sumModelUsageInLogs(kind: string, paths: readonly string[]): Promise<ModelTotals[]> {
  const readers = AGENTS.filter((agent) => agent.readUsageLog);
  const readLog = readers.find((agent) => agent.kind === kind)?.readUsageLog;
  if (!readLog) {
    const kinds = readers.map((agent) => agent.kind).join(', ');
    throw new UsageError(`huddle cannot read the logs of "${kind}": use one of ${kinds}.`);
  }
  return sumLogUsage(
    readLog,
    paths,
    loadSettings(resolveWorkspacePaths(process.cwd()).configDirectory, BINDABLE_ACTION_NAMES).prices,
  );
}
