import { quoteShellWords } from '../../lib/text/shell-quoting';
import type { PaneSpec } from '../../panes/pane-spec';

/** Formats a pane's command with its environment variables, which can also change what it does. */
export function formatPaneCommand({ run, env = {} }: Pick<PaneSpec, 'run' | 'env'>): string {
  return [...Object.entries(env).map(([key, value]) => `${key}=${quoteShellWords(value)}`), run].join(' ');
}
