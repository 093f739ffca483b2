import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';

const SSHD = '/usr/sbin/sshd';
const CAN_RUN_SSHD = existsSync(SSHD) && (process.getuid() !== 0 || existsSync('/run/sshd'));

test.skipIf(!CAN_RUN_SSHD)(
  'over SSH, a cut connection harms no pane, and a copy reaches the terminal (needs sshd)',
  async () => {
    const sandbox = createSandbox();
    const [hostKey, userKey] = ['host', 'user'].map((name) => sandbox.getPath(`${name}-key`));
    for (const key of [hostKey, userKey])
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    const variables = Object.entries(sandbox.env).map(([name, value]) => `${name}=${value}`);
    const login = sandbox.installScript(
      'login-to-huddle',
      `cd ${sandbox.project}; exec env -i ${variables.join(' ')} SSH_TTY="$SSH_TTY" ${sandbox.installHuddle()}`,
    );
    const port = await findFreePort();
    const config = [
      `ListenAddress 127.0.0.1:${port}`,
      `HostKey ${hostKey}`,
      `AuthorizedKeysFile ${userKey}.pub`,
      `ForceCommand ${login}`,
      'StrictModes no',
      'PidFile none',
      'PermitUserRC no',
      'PasswordAuthentication no',
      'KbdInteractiveAuthentication no',
      `SetEnv HOME=${sandbox.home}`,
    ];
    const sshd = spawn(SSHD, ['-D', '-e', '-f', sandbox.writeFile('sshd_config', config.join('\n'))], {
      env: sandbox.env,
    });
    onTestFinished(() => void sshd.kill());
    expect(String(await once(sshd.stderr, 'data'))).toContain('Server listening');
    sshd.stderr.resume();
    const knownHosts = sandbox.writeFile(
      'known_hosts',
      `[127.0.0.1]:${port} ${readFileSync(`${hostKey}.pub`, 'utf8')}`,
    );
    const options = [
      '-F',
      'none',
      '-i',
      userKey,
      '-o',
      'IdentitiesOnly=yes',
      '-o',
      `UserKnownHostsFile=${knownHosts}`,
      '-o',
      'BatchMode=yes',
    ];
    const openSshSession = () =>
      sandbox.openTerminal(['ssh', '-t', '-p', `${port}`, ...options, `${userInfo().username}@127.0.0.1`]);
    await sandbox.startPanes('shell=sh');

    const first = openSshSession();
    await first.waitForText('1 shell');
    first.type(`word=kept-$((6*7)); echo set-$word${ENTER}`);
    await first.waitForText('set-kept-42');
    first.pty.kill('SIGKILL');
    await first.exited;

    const second = openSshSession();
    await second.waitForText('set-kept-42');
    second.type(`clear; echo $word${ENTER}`);
    await second.waitForText(/^.kept-42 /m);
    second.type('\x1b[<0;2;2M\x1b[<32;8;2M\x1b[<0;8;2m');
    await waitUntil(
      'the copy',
      () => second.output.includes(`\x1b]52;c;${btoa('kept-42')}`),
      () => second.getText(),
    );
  },
);

async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
