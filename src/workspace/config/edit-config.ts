import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { UserError } from '../../lib/errors';
import { CONFIG_FILE } from './files';

const CONFIG_TEMPLATE = `# huddle reads this file again whenever it changes.
# prefix: ctrl+a
# theme: { dark: ember, light: paper }
# notify: both        # or bell, desktop, off
# keys:               # after the prefix; the palette shows the actions' names
#   zoom: [z, Z]
# directKeys:         # without the prefix
#   focus.needy: alt+j
`;

/** The content of `file`, or a commented template if it does not exist. */
export function readConfigText(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8') : CONFIG_TEMPLATE;
}

/** Sets `theme` and keeps the file's comments. Without `themeName`, the theme follows the terminal's background. */
export function setConfigTheme(configDirectory: string, themeName: string | undefined): void {
  const file = join(configDirectory, CONFIG_FILE);
  const config = parseDocument(readConfigText(file));
  const [syntaxError] = config.errors;
  if (syntaxError) throw new UserError(`Fix ${CONFIG_FILE} first: ${syntaxError.message}`);
  config.set('theme', themeName ?? config.createNode({ dark: 'dark', light: 'light' }, { flow: true }));
  writeFileSync(file, config.toString());
}
