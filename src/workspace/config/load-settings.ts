import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../lib/errors';
import { findClosestMatch, parseYaml, type YamlFile, type YamlPath } from '../../lib/text/yaml-file';
import { CONFIG_FILE, listThemeNames, THEME_DIRECTORY } from './files';
import { Settings } from './settings';
import { completeTheme, THEMES, type Theme, ThemeFile } from './theme';

type ConfigFile = YamlFile<Pick<Settings, 'prefix' | 'keys' | 'directKeys'>>;

function checkKeys(
  { value, createError }: ConfigFile,
  section: 'keys' | 'directKeys',
  names: readonly string[],
): void {
  const owners = new Map(value.prefix.map((key) => [key, 'the prefix']));
  for (const [name, keys] of Object.entries(value[section])) {
    if (!names.includes(name)) {
      const suggestion = findClosestMatch(name, names);
      const hint = suggestion ? `Did you mean "${suggestion}"?` : 'The palette shows the names.';
      throw createError([section, name], `there is no such action. ${hint}`);
    }
    for (const key of keys) {
      if (owners.has(key))
        throw createError([section, name], `${key} is already the key of ${owners.get(key)}.`);
      owners.set(key, name);
    }
  }
}

/** The user's own theme of that name, or else the built-in one. */
function loadTheme(
  configDirectory: string,
  name: string,
  { createError }: ConfigFile,
  path: YamlPath,
): Theme {
  const availableNames = listThemeNames(configDirectory);
  if (!availableNames.includes(name))
    throw createError(path, `there is no theme "${name}". There are: ${availableNames.join(', ')}.`);
  const customThemePath = join(THEME_DIRECTORY, `${name}.json`);
  if (!existsSync(join(configDirectory, customThemePath))) return THEMES[name as keyof typeof THEMES];
  return completeTheme(
    parseYaml(customThemePath, readFileSync(join(configDirectory, customThemePath)), ThemeFile).value,
  );
}

function readConfig(path: string) {
  if (existsSync(path)) return parseYaml(CONFIG_FILE, readFileSync(path), Settings);
  return {
    value: Settings.parse({}),
    createError: (_path: YamlPath, message: string) => new UsageError(message),
  };
}

/** Reads the user's config and the themes that it names. Throws at the first error, with its line. */
export function loadSettings(configDirectory: string, bindableActionNames: readonly string[]): Settings {
  const config = readConfig(join(configDirectory, CONFIG_FILE));
  checkKeys(config, 'keys', bindableActionNames);
  checkKeys(config, 'directKeys', bindableActionNames);
  const { theme } = config.value;
  const loadThemeForBackground = (background: 'dark' | 'light'): Theme =>
    typeof theme === 'string'
      ? loadTheme(configDirectory, theme, config, ['theme'])
      : loadTheme(configDirectory, theme[background], config, ['theme', background]);
  return {
    ...config.value,
    theme: { dark: loadThemeForBackground('dark'), light: loadThemeForBackground('light') },
  };
}
