import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { createSandbox } from '../support/sandbox';

test('doctor reports each problem with its fix', async () => {
  const sandbox = createSandbox();
  expect(await sandbox.runHuddle(['doctor'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/note +agents +none is on PATH\n +Remedy: install/),
  });
  sandbox.installScript('claude', 'echo "1.0.3 (Claude Code)"');
  sandbox.writeFile('huddle/config.yaml', 'hops: 3\nthem: light\n');
  const { status, stdout } = await sandbox.runHuddle(['doctor']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/problem +config +\S*config.yaml:2:1: .*Did you mean "theme"/);
  expect(stdout).toMatch(/problem +Claude Code +1.0.3 lacks .*\n +Remedy: install version \d/);
  expect(stdout).toMatch(/ok +Codex +not installed/);
});

test("doctor reports a server's refusal as one problem and runs its other checks", async () => {
  const sandbox = createSandbox();
  const path = sandbox.getPath('old.sock');
  const server = createServer((socket) => socket.end('{"error":"Another version runs it."}\n').resume());
  await once(server.listen(path), 'listening');
  const { status, stdout } = await sandbox.runHuddle(['doctor'], { env: { HUDDLE_SOCKET: path } });
  server.close();
  expect(status).toBe(1);
  expect(stdout).toMatch(/ok +config[\s\S]*problem +workspace +Another version runs it/);
});
