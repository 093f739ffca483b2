import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import type { AgentHost, Environment } from '../contract';
import { findEditRefusal, listPatchedFiles } from '../shared/edits';
import { getHomeDirectory } from '../shared/files';
import { getPluginPostSource, type PluginPost } from './plugin-post';

const EditRequest = z.object({
  directory: z.string(),
  filePath: z.string().optional(),
  patchText: z.string().default(''),
});

/** Serialised with `toString` and run inside opencode, so it must not reference any other value in this module. */
function createServerHooks(directory: string, post: PluginPost) {
  return {
    async 'tool.execute.before'({ tool }: { tool: string }, { args }: { args: z.input<typeof EditRequest> }) {
      if (!['edit', 'write', 'apply_patch'].includes(tool)) return;
      const { filePath, patchText } = args;
      const { refusal } = await post<{ refusal: string }>('/edit', { directory, filePath, patchText });
      if (refusal) throw new Error(refusal);
    },
    async 'shell.env'(_call: unknown, { env }: { env: object }) {
      Object.assign(env, await post('/shell-env', {}));
    },
  };
}

export function buildServerPluginSource(url: string): string {
  return [
    `const run = ${createServerHooks};`,
    `export default { id: "huddle", server: async ({ directory }) => run(directory, ${getPluginPostSource(url)}) };`,
  ].join('\n');
}

function listAncestors(directory: string): string[] {
  return dirname(directory) === directory ? [directory] : [directory, ...listAncestors(dirname(directory))];
}

/**
 * opencode installs its plugin package into each config directory in the background. Any server plugin makes
 * startup wait for that, which takes over a minute offline.
 */
export function isPluginPackageInstalled(projectDirectory: string, env: Environment): boolean {
  const home = getHomeDirectory(env);
  const configDirectories = [
    join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode'),
    ...(env.OPENCODE_CONFIG_DIR ? [resolve(projectDirectory, env.OPENCODE_CONFIG_DIR)] : []),
    ...[home, ...listAncestors(projectDirectory)]
      .map((directory) => join(directory, '.opencode'))
      .filter(existsSync),
  ];
  return configDirectories.every((directory) =>
    ['node_modules/@opencode-ai/plugin', 'package-lock.json'].every((name) =>
      existsSync(join(directory, name)),
    ),
  );
}

export function handleEditRequest(host: AgentHost, body: unknown): { refusal?: string } {
  const { directory, filePath, patchText } = EditRequest.parse(body);
  return {
    refusal: findEditRefusal(host, directory, [
      ...(filePath ? [filePath] : []),
      ...listPatchedFiles(patchText),
    ]),
  };
}

/**
 * Restores the user's config for shell commands, and clears the password, with which a command could approve its
 * own permission request.
 */
export function buildShellEnv({
  OPENCODE_CONFIG_CONTENT = '',
  OPENCODE_TUI_CONFIG = '',
}: Environment): Environment {
  return { OPENCODE_CONFIG_CONTENT, OPENCODE_TUI_CONFIG, OPENCODE_SERVER_PASSWORD: '' };
}
