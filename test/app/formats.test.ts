import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { SnapshotStore } from '../../src/features/claims/snapshot-store';
import { verificationCodec } from '../../src/features/claims/verification-codec';
import { VerificationService } from '../../src/features/claims/verification-service';
import { messageCodec } from '../../src/features/messages/message-codec';
import { requestCodec } from '../../src/features/requests/request-codec';
import { TaskBoard } from '../../src/features/tasks/task-board';
import { TaskRepository } from '../../src/features/tasks/task-repository';
import { TaskService } from '../../src/features/tasks/task-service';
import { paneCodec } from '../../src/panes/pane-codec';
import { PaneRegistry } from '../../src/panes/pane-registry';
import { openCollection } from '../../src/storage/collection';
import { Database } from '../../src/storage/database';
import { arrangementCodec } from '../../src/tui/store/arrangement-codec';
import { createSandbox, ROOT } from '../support/sandbox';

// NAME.sql is a dump of a workspace whose server was killed. NAME.json has its files, and what each command
// printed for it. Release 0.1.0 wrote `1`. Commit 4475024 wrote `1-full`, which uses every collection and field.
// The reason and time of a message that waits for a running pane are left out, since a restart changes them.
function restoreSample(name) {
  const sandbox = createSandbox();
  const readSample = (extension) =>
    readFileSync(join(ROOT, `test/app/formats/${name}.${extension}`), 'utf8').replaceAll(
      '/sandbox',
      sandbox.rootDirectory,
    );
  const { files, printed: expectedOutputs } = JSON.parse(readSample('json'));
  for (const directory of ['huddle/cards', 'huddle/workspaces/sample'])
    mkdirSync(sandbox.getPath(directory), { recursive: true, mode: 0o700 });
  for (const [path, text] of Object.entries(files)) sandbox.writeFile(path, text);
  const databasePath = sandbox.getPath('huddle/workspaces/sample/huddle.db');
  using connection = new DatabaseSync(databasePath);
  connection.exec(readSample('sql'));
  return { sandbox, databasePath, expectedOutputs };
}

async function expectOutputs({ sandbox, expectedOutputs }) {
  for (const [command, expected] of Object.entries(expectedOutputs))
    expect(await sandbox.runJson('-w', 'sample', ...command.split(' ')), command).toMatchObject(expected);
}

test('a workspace of release 0.1.0 loads completely', async () => {
  const sample = restoreSample('1');
  await expectOutputs(sample);
  const screen = sample.sandbox.openHuddle(['-w', 'sample']);
  await screen.waitForText(/1 planner[\s\S]*2 builder[\s\S]*3 shell/);
  await screen.waitForText(/1 undelivered.*1 deferred.*1 declined/);
  screen.typeAfterPrefix('m');
  await screen.waitForText('@builder half a thought');
});

test('a workspace of format 1 that uses every field loads completely', async () => {
  const sample = restoreSample('1-full');
  await expectOutputs(sample);
  const screen = sample.sandbox.openHuddle(['-w', 'sample']);
  await screen.waitForText(/3 shell.*zoomed/);
  screen.typeAfterPrefix('m');
  await screen.waitForText('@builder half a thought');
});

test("format 1's task owners, job owner and checkers are bound to their panes, so they survive a rename", () => {
  const { sandbox, databasePath } = restoreSample('1-full');
  const database = new Database(databasePath);
  const paneRegistry = new PaneRegistry(openCollection(database, 'panes', paneCodec));
  paneRegistry.loadStoredPanes();
  const taskBoard = new TaskBoard(new TaskRepository(database), paneRegistry, undefined);
  const records = openCollection(database, 'claims', verificationCodec);
  const verification = new VerificationService(
    records,
    new SnapshotStore(sandbox.getPath('sources')),
    paneRegistry,
  );
  taskBoard.start();
  verification.start();
  for (const name of ['builder', 'writer', 'checker'])
    paneRegistry.renamePane(paneRegistry.requireByName(name), `new-${name}`);

  expect(new TaskService(taskBoard, paneRegistry).listAllTasks()).toMatchObject([
    { owner: 'new-builder' },
    { owner: 'ci' },
    { owner: null },
  ]);
  expect(verification.report.job.owner).toBe('new-writer');
  expect(verification.report.claims[0].results).toMatchObject([{ checker: 'new-checker' }]);
  database.close();
});

test.each([
  ['message', messageCodec, 'messages'],
  ['request', requestCodec, 'requests'],
  ['pane', paneCodec, "documents WHERE collection = 'panes'"],
  ['verification', verificationCodec, "documents WHERE collection = 'claims'"],
  ['arrangement', arrangementCodec, "documents WHERE collection = 'view'"],
])('a stored %s keeps every key when it is read and written again', (_name, codec, source) => {
  const database = new Database(restoreSample('1-full').databasePath);
  const documents = database.all(`SELECT data FROM ${source}`).map(({ data }) => JSON.parse(data));
  database.close();
  expect(documents).not.toEqual([]);
  expect(documents.map((document) => codec.encode(codec.decode(document)))).toEqual(documents);
});
