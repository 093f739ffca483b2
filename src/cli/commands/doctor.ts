import { formatSingleLine } from '../../lib/text/escape-characters';
import { getLogPath } from '../../workspace/paths';
import { resolveTargetPaths } from '../client/server-client';
import { printJson } from '../io/print';
import { addPrintingCommand, type CommandRegistrar, getOptions } from './command-helpers';
import { readWorkspaceStatus } from './panes';

export const registerDoctorCommand: CommandRegistrar = (program) => {
  addPrintingCommand(program, 'doctor', 'check the terminal, git, the config and the agents').action(
    async (_options, command) => {
      const options = getOptions(command);
      const paths = resolveTargetPaths(options);
      const { runDoctorChecks } = await import('./doctor-checks');
      const checks = await runDoctorChecks(paths, () => readWorkspaceStatus(options));
      if (checks.some(({ level }) => level === 'problem')) process.exitCode = 1;
      if (options.json) return printJson(checks);
      for (const { level, topic, finding, remedy } of checks) {
        console.log(`${level.padEnd(8)} ${topic.padEnd(12)} ${formatSingleLine(finding)}`);
        if (remedy) console.log(`${' '.repeat(22)}Remedy: ${remedy}.`);
      }
      console.log(
        `\nFor a bug report, attach ${getLogPath(paths)}. It holds no secrets and no message text.`,
      );
    },
  );
};
