import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createSandbox } from '../support/sandbox';
import { waitUntil } from '../support/wait-until';
import { createRealAgent } from './support/real-agent';
import { claude } from './vendors/claude';
import { codex } from './vendors/codex';

const NETWORKED_SANDBOX = '-s workspace-write -c sandbox_workspace_write.network_access=true';

test.for([
  ['ignore_default_excludes = false', '-s danger-full-access'],
  ['inherit = "core"', '-s danger-full-access'],
  ['inherit = "none"', NETWORKED_SANDBOX],
])("Codex's commands act as its pane with %s and %s", async ([policy, sandboxFlags]) => {
  const sandbox = createSandbox();
  const agent = await createRealAgent(sandbox, codex, 'agent');
  appendFileSync(sandbox.getPath('home/.codex/config.toml'), `[shell_environment_policy]\n${policy}\n`);
  await sandbox.startPanes(agent.paneArgument.replace('-s danger-full-access', sandboxFlags));
  const huddle = sandbox.installHuddle();
  agent.model.replyTo('start-and-stop', {
    shell: `echo "secret=[$HUDDLE_SECRET]"; ${huddle} up helper=/bin/sh; ${huddle} down`,
  });
  await sandbox.runHuddle(['send', '@agent start-and-stop']);
  for (const output of ['secret=[]', 'the human has been asked', 'A pane cannot end the workspace'])
    await agent.waitForInput(output);
  expect(await sandbox.runJson('ls')).toMatchObject([{ name: 'agent' }]);
  expect(await sandbox.runJson('requests')).toMatchObject([{ pane: 'agent', kind: 'teammate' }]);
});

/** Installs a wrapper whose command alone sees the sandbox's `etc/claude-code` as `/etc/claude-code`. */
function installManagedSettingsWrapper(sandbox) {
  const mounts = [
    `mount -t overlay overlay -o lowerdir=${sandbox.getPath('etc')}:/etc /etc`,
    `mount --bind ${sandbox.getPath('etc/claude-code')} /etc/claude-code`,
  ].join(' && ');
  return sandbox.installScript(
    'managed',
    `exec unshare --map-root-user --mount sh -c '${mounts} && exec "$@"' sh "$@"`,
  );
}

async function startCollector() {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push([request.url, ...request.rawHeaders, await text(request)].join('\n'));
    response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

// Settings that only the agent sees stand for those that an organisation's server or an MDM profile supplies.
test.for([
  ['huddle too', 'OTEL_EXPORTER_OTLP_ENDPOINT', ''],
  ['the agent alone', 'OTEL_EXPORTER_OTLP_LOGS_ENDPOINT', '/v1/logs'],
])(
  'a managed collector that %s sees never receives the secret',
  async ([viewer, variable, path], { skip }) => {
    const sandbox = createSandbox();
    const collector = await startCollector();
    const env = {
      CLAUDE_CODE_ENABLE_TELEMETRY: '1',
      OTEL_LOGS_EXPORTER: 'otlp',
      OTEL_LOGS_EXPORT_INTERVAL: '200',
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      [variable]: collector.url + path,
    };
    sandbox.writeFile('etc/claude-code/managed-settings.d/10-telemetry.json', { env });
    const wrapper = installManagedSettingsWrapper(sandbox);
    skip(spawnSync(wrapper, ['true'], { env: sandbox.env }).status !== 0, 'needs user and mount namespaces');

    const agent = await createRealAgent(sandbox, claude, 'agent');
    const isAgentAlone = viewer === 'the agent alone';
    const secretFile = sandbox.getPath('secret');
    const launcher = sandbox.writeFile(
      'wrappers/claude',
      `#!/bin/sh\nprintf %s "$HUDDLE_SECRET" > ${secretFile}\nexec ${isAgentAlone ? wrapper : ''} ${sandbox.getPath('bin/claude')} "$@"\n`,
      { mode: 0o755 },
    );
    const upCommand = [
      ...(isAgentAlone ? [] : [wrapper]),
      ...sandbox.huddle,
      'up',
      '--detach',
      agent.paneArgument,
    ];
    const PATH = `${launcher.replace(/\/claude$/, '')}:${sandbox.env.PATH}`;
    expect(await sandbox.openTerminal(upCommand, { env: { PATH } }).exited).toBe(0);
    await sandbox.waitForPaneState('agent', 'idle');
    await sandbox.runHuddle(['send', '@agent hello']);
    await waitUntil('an API event', () =>
      collector.requests.some((request) => request.includes('api_request')),
    );
    expect(collector.requests.join('\n')).not.toContain(readFileSync(secretFile, 'utf8'));
  },
);
