import { test } from 'vitest';
import which from 'which';
import { createSandbox } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';

const CLEAR_LINE = '\x15';

/** Each shell, with the line that the docs give for its start-up file. */
const SHELLS = [
  ['bash', ['--norc'], 'eval "$(huddle completion bash)"'],
  ['zsh', ['-f'], 'eval "$(huddle completion zsh)"'],
  ['fish', ['--no-config'], 'huddle completion fish | source'],
];

test.for(SHELLS)(
  '%s completes commands, options, their values, files and the names of panes',
  async ([name, flags, setupCommand], { skip }) => {
    const program = which.sync(name, { nothrow: true });
    if (!program) skip(`needs ${name}`);
    const sandbox = createSandbox();
    sandbox.installHuddle();
    sandbox.writeFile('project/my-team.yaml');
    sandbox.writeFile('project/building.txt');
    await sandbox.startPanes('builder=sh', 'tests=sh');
    await sandbox.runJson('-w', 'other', 'up', '--detach', 'elsewhere=sh');
    const shell = sandbox.openTerminal([program, ...flags]);
    shell.type(`${setupCommand}; printf 'ready-%s\\n' 42${ENTER}`);
    await shell.waitForText('ready-42');

    // The trailing "end" shows that the shell has completed the line, and not only suggested it.
    for (const [typed, line] of [
      ['capt\tbui\t--hi\t', 'capture builder --history'],
      ['send @te\t', 'send @tests'],
      ["send '@te\t", "send '@tests'"],
      ['-w other capture el\t', '-w other capture elsewhere'],
      ['--workspace=other capture el\t', '--workspace=other capture elsewhere'],
      ['task ass\tt1 bu\t', 'task assign t1 builder'],
      ['task claim t1 --as te\t', 'task claim t1 --as tests'],
      ['usage --by mo\t', 'usage --by model'],
      ['up --team my-\t', 'up --team my-team.yaml'],
      ['claims import bu\t', 'claims import building.txt'],
      ['completion fi\t', 'completion fish'],
    ]) {
      shell.type(`${CLEAR_LINE}huddle ${typed}end`);
      await shell.waitForText(`huddle ${line} end`);
    }
  },
);
