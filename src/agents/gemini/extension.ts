import { join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import { SECRET_VARIABLE, SOCKET_VARIABLE } from '../../ipc/handshake';
import type { Environment, LaunchConfig } from '../contract';
import { buildHookCommand, buildMcpServerConfig } from '../shared/bridge';
import { writePrivateFile } from '../shared/files';
import { MAX_TIMER_MS } from '../shared/outage-tracker';
import { EXTENSION_NAME } from './command-line';
import { escapeContextFile } from './escaping';
import { EDITING_TOOLS, PLANS_VARIABLE } from './hooks';
import { getUserDirectory } from './paths';

function buildHooksConfig(launch: LaunchConfig, env: object): object {
  const command = `exec ${buildHookCommand(launch, PLANS_VARIABLE)}`;
  const buildHookEntries = (tools?: readonly string[]): object[] => [
    {
      matcher: tools && `^(${tools.join('|')})$`,
      // The Notification hook blocks until the user has answered the previous dialog.
      hooks: [{ type: 'command', name: EXTENSION_NAME, command, env, timeout: MAX_TIMER_MS }],
    },
  ];
  return {
    SessionStart: buildHookEntries(),
    BeforeAgent: buildHookEntries(),
    AfterAgent: buildHookEntries(),
    Notification: buildHookEntries(),
    BeforeTool: buildHookEntries(
      launch.readOnly ? undefined : [...EDITING_TOOLS, 'exit_plan_mode', 'ask_user'],
    ),
    AfterTool: buildHookEntries([...EDITING_TOOLS, 'invoke_agent', 'exit_plan_mode']),
  };
}

/**
 * The returned source runs in Gemini CLI's process, and adds `extensionDirectory` to the listing of
 * `extensionsDirectory`. It then restores NODE_OPTIONS, so that a nested gemini does not load the extension.
 */
function buildPreloadSource(
  extensionsDirectory: string,
  extensionDirectory: string,
  userNodeOptions: string | undefined,
): string {
  return `import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
const [directory, entry, options] = ${JSON.stringify([extensionsDirectory, relative(extensionsDirectory, extensionDirectory), userNodeOptions])};
const { existsSync, promises: { readdir } } = fs;
fs.existsSync = (path) => path === directory || existsSync(path);
fs.promises.readdir = async (path, ...rest) => {
  if (path !== directory || rest.length > 0) return readdir(path, ...rest);
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
  return [...(existsSync(path) ? await readdir(path) : []), entry];
};
syncBuiltinESMExports();
`;
}

/**
 * Writes this pane's extension, and returns the environment in which Gemini CLI loads it. No flag accepts hooks or
 * an MCP server. A substitute home directory of symbolic links would lose logins and settings, because Gemini CLI
 * saves them by atomic rename.
 */
export function installExtension(launch: LaunchConfig): Environment {
  const { env, dataDirectory } = launch;
  const extensionDirectory = join(dataDirectory, EXTENSION_NAME);
  // Passed explicitly, because Gemini CLI strips inherited variables that look like secrets.
  const paneEnv = { [SOCKET_VARIABLE]: env[SOCKET_VARIABLE], [SECRET_VARIABLE]: env[SECRET_VARIABLE] };
  const mcpServers = { [EXTENSION_NAME]: { ...buildMcpServerConfig(launch), env: paneEnv } };
  writePrivateFile(extensionDirectory, 'gemini-extension.json', {
    name: EXTENSION_NAME,
    version,
    mcpServers,
  });
  writePrivateFile(extensionDirectory, 'hooks/hooks.json', { hooks: buildHooksConfig(launch, paneEnv) });
  // An MCP server's instructions would miss a conversation that opens before the server connects.
  writePrivateFile(extensionDirectory, 'GEMINI.md', escapeContextFile(launch.briefing));

  const source = buildPreloadSource(
    join(getUserDirectory(env), 'extensions'),
    extensionDirectory,
    env.NODE_OPTIONS,
  );
  const preloadPath = writePrivateFile(dataDirectory, 'gemini-preload.mjs', source);
  // Gemini CLI passes NODE_OPTIONS to its container sandbox, where the preload file does not exist.
  const loader = `await import(${JSON.stringify(pathToFileURL(preloadPath))}).catch(() => {})`;
  const option = `--import=data:text/javascript,${encodeURIComponent(loader)}`;
  return { ...env, NODE_OPTIONS: [env.NODE_OPTIONS, option].filter(Boolean).join(' ') };
}
