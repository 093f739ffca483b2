import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { THEMES } from './theme';

export const CONFIG_FILE = 'config.yaml';
export const THEME_DIRECTORY = 'themes';

/** The built-in themes, then the user's own. */
export function listThemeNames(configDirectory: string): string[] {
  const themeDirectory = join(configDirectory, THEME_DIRECTORY);
  const files = existsSync(themeDirectory)
    ? readdirSync(themeDirectory).filter((file) => /(?<!\.schema)\.json$/.test(file))
    : [];
  return [...new Set([...Object.keys(THEMES), ...files.map((file) => basename(file, '.json'))])];
}
