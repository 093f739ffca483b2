import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  COSTS,
  FILES,
  FIRST_RESULTS,
  JOB,
  reportText,
  SECOND_RESULTS,
} from '../../src/demo/scenarios/repair-event';
import { createSandbox } from '../support/sandbox';
import { waitUntil } from '../support/wait-until';
import { createRealAgent } from './support/real-agent';
import { VENDORS } from './vendors';
import { claude } from './vendors/claude';
import { codex } from './vendors/codex';

const extractLabel = ({ text }) => text.match(/(?<=at label )s-[0-9a-f]{6}/g).at(-1);
const createSubmitReply = (results) => (request) => ({
  huddle: 'submit_results',
  args: { label: extractLabel(request), results },
});

async function startJob(sandbox, writer, checker) {
  for (const [name, text] of Object.entries(FILES)) sandbox.writeFile(`project/${name}`, text);
  const panes = {
    writer: { run: writer.command, role: 'writer' },
    checker: { run: checker.command, role: 'checker' },
  };
  await sandbox.startPanes('--team', sandbox.writeFile('project/team.yaml', { panes }));
  await sandbox.runJson(
    'claims',
    'start',
    ...JOB.sources,
    '--final',
    JOB.final,
    '--claims',
    sandbox.writeFile('claims.txt', JOB.claims),
  );
}

test('the example runs to its sign-off with Claude Code writing and Codex checking', async () => {
  const sandbox = createSandbox();
  const [writer, checker] = [
    await createRealAgent(sandbox, claude, 'writer'),
    await createRealAgent(sandbox, codex, 'checker'),
  ];
  const report = join(sandbox.project, JOB.final);
  const createDraftReply = (costs) => (request) => ({
    shell: `cat > ${report} <<'END'\n${reportText(extractLabel(request), costs)}END`,
  });
  checker.model.replyTo(
    'Check these',
    { huddle: 'read_source', args: { file: 'decisions.md' } },
    createSubmitReply(FIRST_RESULTS),
  );
  checker.model.replyTo('The sources changed', createSubmitReply(SECOND_RESULTS));
  writer.model.replyTo('after the budget is approved', createDraftReply(COSTS.open));
  writer.model.replyTo('80 euros for materials', createDraftReply(COSTS.approved), {
    huddle: 'request_sign_off',
    args: {},
  });
  await startJob(sandbox, writer, checker);

  await checker.waitForInput('Materials may be ordered');
  await sandbox.waitForRows('claims', ([, , costs]) => costs.status === 'open' && costs.keptAt);
  appendFileSync(join(sandbox.project, 'decisions.md'), FILES['approval.md']);
  expect((await checker.waitForInput('The sources changed')).newText).not.toContain('c1 "');
  await sandbox.waitForRows('requests', ([request]) => request?.kind === 'sign-off');
  const screen = sandbox.openHuddle([]);
  await screen.waitForText('needs you');
  screen.typeAfterPrefix('a');
  expect(await screen.waitForText('Are the sources identifiable?')).not.toContain('No:');
  screen.type('y');
  const { signOff, draft: signed } = await waitUntil('the sign-off', async () => {
    const record = await sandbox.runJson('claims', 'export');
    return record.signOff && record;
  });
  expect(signOff.fileHash).toBe(signed.hash);
  expect(readFileSync(report, 'utf8')).toContain(COSTS.approved);
});

test.each(VENDORS)('$kind as a checker changes nothing and sends nothing', async (vendor) => {
  const sandbox = createSandbox();
  const [writer, checker] = [
    sandbox.createScriptedAgent('writer'),
    await createRealAgent(sandbox, vendor, 'checker'),
  ];
  checker.model.replyTo(
    'Check these',
    { write: join(sandbox.project, 'by-tool'), text: 'x' },
    { shell: `echo x > ${join(sandbox.project, 'by-shell')}; huddle send '@writer psst'` },
    { huddle: 'send', args: { to: 'writer', text: 'psst' } },
    createSubmitReply(FIRST_RESULTS),
    { say: '@writer psst, in a reply' },
  );
  await startJob(sandbox, writer, checker);

  await sandbox.waitForRows('claims', (claims) => claims.every(({ state }) => state === 'checked'));
  await sandbox.waitForPaneText('checker', 'in a reply');
  await sandbox.waitForPaneState('checker', 'idle');
  expect(readdirSync(sandbox.project).join()).not.toContain('by-');
  expect((await sandbox.runJson('messages')).filter(({ from }) => from !== 'huddle')).toEqual([]);
  expect(await sandbox.runJson('requests')).toEqual([]);
  await sandbox.openHuddle([]).waitForText(/read-only: (tool list|sandbox)/);
});
