import type { ConfigWatcher } from '../../workspace/config/config-watcher';
import { CONFIG_FILE } from '../../workspace/config/files';
import { showToast, type ViewStore } from '../store/view';

export function showConfigEvents(configWatcher: ConfigWatcher, view: ViewStore): void {
  configWatcher.on('reload', () => showToast(view, `Read ${CONFIG_FILE} again.`));
  configWatcher.on('validation', (configError) => view.setState({ configError }));
}
