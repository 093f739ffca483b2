import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createRealAgent } from '../agents/support/real-agent';
import { claude } from '../agents/vendors/claude';
import { createSandbox, ROOT } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';

/** The oldest version that `engines` allows, and the one that runs the tests. */
const SUPPORTED_NODE_VERSIONS = ['26.0.0', process.versions.node];
const UNSUPPORTED_NODE_VERSION = '20.20.2';
/** Root runs huddle as `nobody`, since root's permissions would hide permission errors. */
const USER = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};

const installDirectory = realpathSync(mkdtempSync(join(tmpdir(), 'huddle install ')));

function runNpm(cwd, ...args) {
  // A compiler that always fails shows that none is needed.
  const inheritedVariables = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|NODE_ENV)/.test(name),
  );
  const env = { ...Object.fromEntries(inheritedVariables), CC: 'false', CXX: 'false' };
  mkdirSync(cwd, { recursive: true });
  execFileSync('npm', args, { cwd, env, stdio: 'pipe' });
}

beforeAll(() => {
  chmodSync(installDirectory, 0o755);
  runNpm(ROOT, 'pack', '--ignore-scripts', '--pack-destination', installDirectory);
  const tarball = readdirSync(installDirectory).find((name) => name.endsWith('.tgz'));
  runNpm(
    installDirectory,
    'install',
    '--global',
    '--prefix',
    join(installDirectory, 'packed'),
    `./${tarball}`,
  );
  runNpm(
    installDirectory,
    'install',
    '--global',
    '--install-links',
    '--prefix',
    join(installDirectory, 'cloned'),
    `git+${pathToFileURL(ROOT)}`,
  );
  for (const version of [...SUPPORTED_NODE_VERSIONS, UNSUPPORTED_NODE_VERSION])
    runNpm(join(installDirectory, version), 'install', '--prefix', '.', `node@${version}`);
});

afterAll(() => rmSync(installDirectory, { recursive: true, force: true }));

const getInstalledCommand = (source, version) => [
  join(installDirectory, version, 'node_modules/node/bin/node'),
  join(installDirectory, source, 'bin/huddle'),
];

test('an older Node is refused by name', async () => {
  const { status, stderr } = await createSandbox({
    huddle: getInstalledCommand('packed', UNSUPPORTED_NODE_VERSION),
  }).runHuddle(['ls']);
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/needs Node 26 or later, and .* is v20\.20\.2/),
  ]);
});

test.each([
  ...SUPPORTED_NODE_VERSIONS.map((version) => ['packed', version]),
  ['cloned', SUPPORTED_NODE_VERSIONS[0]],
])('a %s install runs the demo, a theme, a template and a real agent on Node %s', async (source, version) => {
  const sandbox = createSandbox({ huddle: getInstalledCommand(source, version), user: USER });
  const agent = await createRealAgent(sandbox, claude, 'agent');
  sandbox.writeFile('huddle/config.yaml', 'theme: light\n');
  sandbox.chownToUser();

  const screen = sandbox.openHuddle(['demo']);
  await screen.waitForText(/idle[\s\S]*idle/);
  await screen.sendFromComposer('@planner plan the login page');
  await screen.waitForText('a plan needs you');
  screen.typeAfterPrefix('a');
  await screen.waitForText('Let people sign in');
  screen.type(`fbuilder${ENTER}`);
  await screen.waitForText('1 declined');
  await expect
    .poll(() => screen.renderSvg())
    .toContain(JSON.parse(readFileSync(join(ROOT, 'themes/light.json'), 'utf8')).colors.surface);

  expect((await sandbox.runHuddle(['init', 'pair'])).status).toBe(0);
  await sandbox.startPanes(agent.paneArgument);
  agent.model.replyTo('hello', { huddle: 'list_panes', args: {} });
  expect(await sandbox.runJson('send', '@agent hello', '--wait')).toMatchObject([{ state: 'delivered' }]);
  await agent.waitForInput('@agent: claude');
});
