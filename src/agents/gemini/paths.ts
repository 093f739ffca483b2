import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../contract';
import { getHomeDirectory } from '../shared/files';

export function getUserDirectory(env: Environment): string {
  return join(env.GEMINI_CLI_HOME || getHomeDirectory(env), '.gemini');
}

export function listSettingsFiles(env: Environment, cwd: string): string[] {
  const systemDirectories = ['/etc/gemini-cli', '/Library/Application Support/GeminiCli'];
  return [
    ...[...systemDirectories, getUserDirectory(env), join(cwd, '.gemini')].map((directory) =>
      join(directory, 'settings.json'),
    ),
    ...systemDirectories.map((directory) => join(directory, 'system-defaults.json')),
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? '',
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH ?? '',
  ].filter(existsSync);
}

export function listDirectory(directory: string): string[] {
  return existsSync(directory) ? readdirSync(directory).map((name) => join(directory, name)) : [];
}

/** Gemini CLI deletes old conversations, and exits if `--resume` names a deleted one. */
export function isConversationStored(env: Environment, conversation: string): boolean {
  return listDirectory(join(getUserDirectory(env), 'tmp'))
    .flatMap((project) => listDirectory(join(project, 'chats')))
    .some((path) => path.endsWith(`-${conversation.slice(0, 8)}.jsonl`));
}
