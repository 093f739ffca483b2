import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRealAgent } from '../agents/support/real-agent';
import { claude } from '../agents/vendors/claude';
import { codex } from '../agents/vendors/codex';
import { createSandbox, ROOT } from '../support/sandbox';
import { ENTER } from '../support/user-terminal';

const PLAN =
  '# Login page\n\n1. Add `src/login/form.tsx`.\n2. Add `POST /session`, limited to 5 tries a minute.\n3. `npm test` passes.';
const QUESTION = 'There are two tables, users and accounts. Which holds the passwords?';

test("renders the README's screenshot of the real CLIs against a mock model", async () => {
  const sandbox = createSandbox();
  sandbox.project = join(sandbox.home, 'shop');
  mkdirSync(sandbox.project);
  const planner = await createRealAgent(sandbox, claude, 'planner', { isPlanMode: true });
  const builder = await createRealAgent(sandbox, codex, 'builder');
  planner.model.replyTo('plan the login page', { plan: PLAN }, { say: 'The plan is with the builder.' });
  planner.model.replyTo(QUESTION, { say: '@builder Use accounts. Leave users as it is.' });
  builder.model.replyTo('I approved this plan', { say: `The form is done.\n\n@planner ${QUESTION}` });
  builder.model.replyTo('Use accounts', { say: 'Both steps are built, on the accounts table.' });
  const screen = sandbox.openHuddle(
    ['up', planner.paneArgument, `${builder.paneArgument} -c 'tui.status_line=[]'`],
    {
      cols: 150,
      rows: 38,
    },
  );
  await screen.waitForText(/idle.*idle/);
  await screen.sendFromComposer('@planner plan the login page');
  await screen.waitForText('needs you');
  screen.typeAfterPrefix('a');
  await screen.waitForText('f forward');
  screen.type(`fbuilder${ENTER}`);
  await screen.closeQueue();
  await screen.waitForText('Both steps are built');
  await sandbox.runHuddle(['send', '@reviewer have a look']);
  await screen.waitForText('1 undelivered');
  await screen.waitForText(/idle.*idle/);
  await screen.waitForTextToDisappear('to @builder: delivered');

  expect(screen.getText()).not.toContain(sandbox.rootDirectory);
  writeFileSync(join(ROOT, 'docs/huddle.svg'), screen.renderSvg());
});
