import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { UserError } from '../lib/errors';
import { readConfigText, setConfigTheme } from '../workspace/config/edit-config';
import { CONFIG_FILE, listThemeNames } from '../workspace/config/files';
import { withEditBackup } from '../workspace/edit-files';
import { defineAction, NO_ARGS, SCREEN_ONLY } from './action';

const editConfig = defineAction({
  name: 'config.edit',
  summary: 'Edit the settings and keys',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  keys: [],
  async run({ paths }, _args, { caller }) {
    const file = join(paths.configDirectory, CONFIG_FILE);
    const edited = await caller.terminal.editText(readConfigText(file));
    if (edited === undefined) throw new UserError(`The editor failed, so ${file} is as it was.`);
    withEditBackup(edited, () => writeFileSync(file, edited));
  },
});

export const listThemes = defineAction({
  name: 'theme.list',
  summary: 'List the themes',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  run: ({ paths }) => listThemeNames(paths.configDirectory),
});

export const setTheme = defineAction({
  name: 'theme.use',
  summary: 'Put a theme into the config',
  callers: SCREEN_ONLY,
  /** Without a name, the theme follows the terminal's background. */
  args: z.object({ name: z.string().optional() }),
  run: ({ paths }, { name }) => setConfigTheme(paths.configDirectory, name),
});

export const configActions = [editConfig, listThemes, setTheme];
