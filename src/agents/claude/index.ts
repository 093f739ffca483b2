import { startPassthrough } from '../command/passthrough';
import type { AgentAdapter } from '../contract';
import { CODING_AGENT_CAPABILITIES } from '../contract';
import { buildArgv, isInteractive, isSubcommand, parseCommandLine } from './command-line';
import { restrictToReadOnly } from './launch';
import { startSession } from './session';
import { readUsageLog } from './usage';

export const claude: AgentAdapter = {
  kind: 'claude',
  title: 'Claude Code',
  capabilities: CODING_AGENT_CAPABILITIES,
  program: 'claude',
  planArguments: '--permission-mode plan',
  requirements: {
    testedVersion: '2.1.361',
    helpArguments: ['--help'],
    flags: [
      '--plugin-dir',
      '--mcp-config',
      '--allowedTools',
      '--append-system-prompt',
      '--system-prompt-snapshot',
      '--settings',
      '--name',
      '--resume',
    ],
  },
  startSession(launch, host) {
    const commandLine = parseCommandLine(launch.argv);
    if (isInteractive(commandLine)) return startSession(launch, host, commandLine);
    const argv =
      launch.readOnly && !isSubcommand(commandLine)
        ? buildArgv(restrictToReadOnly(commandLine), [])
        : launch.argv;
    return startPassthrough({ ...launch, argv }, host);
  },
  readUsageLog,
};
