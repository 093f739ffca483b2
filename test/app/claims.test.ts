import { appendFileSync, readFileSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FILES, FIRST_RESULTS, JOB } from '../../src/demo/scenarios/repair-event';
import { createSandbox } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { waitUntil } from '../support/wait-until';
import { createRepository } from './support/repository';

const LABEL = String.raw`at label (?<label>s-\w+)`;
const createSubmitStep = (...results) => ({ call: 'claims.submit', args: { label: '$label', results } });

function writeExample(sandbox) {
  for (const [name, text] of Object.entries(FILES)) sandbox.writeFile(`project/${name}`, text);
  sandbox.writeFile('project/claims.txt', JOB.claims);
}

/** Each of `members` is a pane's name, its role and its scripted agent. */
function startTeam(sandbox, ...members) {
  const panes = members.map(
    ([name, role, { command }]) =>
      `  ${name}: { run: ${JSON.stringify(command)}${role ? `, role: ${role}` : ''} }`,
  );
  return sandbox.startPanes(
    '--team',
    sandbox.writeFile('project/team.yaml', `panes:\n${panes.join('\n')}\n`),
  );
}

test('the example runs to its sign-off, and an edit voids that', async () => {
  const sandbox = createSandbox();
  const screen = sandbox.openHuddle(['demo', 'verify'], { cols: 80, rows: 24 });
  const runInDemo = (...args) => sandbox.runJson('-w', 'demo-verify', ...args);
  await screen.waitForText('Demo: 1/4');
  screen.typeAfterPrefix('v');
  await screen.waitForText('3 of 3 claims checked, 3 of 3 files read');
  await screen.waitForText('@checker (tool list)');
  screen.type('jj');
  await screen.waitForText(/4 2\. Materials may be ordered/);
  screen.type('c');
  await screen.waitForText('Demo: 3/4');
  const first = await runInDemo('claims', 'export');
  const report = `${first.job.root}/report.md`;
  expect(first.claims.map(({ status }) => status)).toEqual(['confirmed', 'confirmed', 'open']);
  expect(readFileSync(report, 'utf8')).toContain('after the budget is approved');
  screen.type('o');
  await screen.waitForText(/Yes: c3 .* is open, and line 9/);

  screen.type(`${ESCAPE}\x1b3cat approval.md >> decisions.md${ENTER}`);
  await waitUntil('the new result', async () => (await runInDemo('claims'))[2].status === 'confirmed');
  await screen.waitForText('Demo: 4/4');
  screen.typeAfterPrefix('a');
  await screen.waitForText('There are none.');
  screen.type('y');
  await screen.waitForText('Demo: signed off');
  const second = await runInDemo('claims', 'export');
  const [before, after] = [first.sources.label, second.sources.label];
  expect(second.claims.map(({ results }) => results[0].label)).toEqual([before, before, after]);
  expect(second.claims[2].earlier).toMatchObject([{ status: 'open', label: before }]);
  expect(second.signOff).toMatchObject({
    by: expect.any(String),
    fileHash: second.draft.hash,
    sources: second.sources,
  });
  const notices = (await runInDemo('messages', '--notices')).filter(({ text }) =>
    text.includes('The sources changed'),
  );
  expect(notices.map(({ to }) => to).sort()).toEqual(['checker', 'writer']);
  const { stdout } = await sandbox.runHuddle(['-w', 'demo-verify', 'claims', 'export']);
  expect(stdout).toMatch(
    /Signed off by[\s\S]*decisions.md, SHA-256 [0-9a-f]{64}[\s\S]*c3: The material costs are approved[\s\S]*80 euros for materials/,
  );

  appendFileSync(report, 'One more line.\n');
  screen.typeAfterPrefix('v');
  await screen.waitForText('is void: report.md was');
});

test('disagreement is highlighted, sign-off waits for every result, and the human settles with a reason', async () => {
  const sandbox = createSandbox();
  writeExample(sandbox);
  const [room, people, costs] = FIRST_RESULTS;
  const careful = sandbox.createScriptedAgent('careful', [
    { when: LABEL, steps: [createSubmitStep(room, people, costs)] },
  ]);
  const invented = { ...people, quotation: '30 participants confirmed' };
  const hastySteps = [
    createSubmitStep({ ...room, place: 'line 1' }, invented, { ...costs, status: 'confirmed' }),
    { awaitFile: sandbox.getPath('again') },
    createSubmitStep(invented),
  ];
  const hasty = sandbox.createScriptedAgent('hasty', [{ when: LABEL, steps: hastySteps }]);
  await startTeam(sandbox, ['careful', 'checker', careful], ['hasty', 'checker', hasty]);
  sandbox.writeFile('project/report.md', 'All is approved.');
  const screen = sandbox.openHuddle([]);
  await screen.waitForText('read-only: tool list');
  screen.typeAfterPrefix(`vn${JOB.sources.join(' ')} minutes.md${ENTER}report.md${ENTER}you${ENTER}`);
  await screen.waitForText('No claims yet');
  await sandbox.runHuddle(['claims', 'add', '--file', 'claims.txt']);

  const { result } = await hasty.waitForLogEntry('result');
  expect(result.map(({ note }) => note)).toEqual([
    'Recorded as confirmed. The place is corrected to programme.md, line 4.',
    expect.stringMatching(/^The quotation is not in programme.md .* one more such try/),
    'Recorded as confirmed.',
  ]);
  await screen.waitForText(/c3 +! CHECKERS DISAGREE/);
  await screen.waitForText('missing: minutes.md');
  screen.type('o');
  await screen.waitForText('the results for c2 are missing');
  sandbox.writeFile('again');
  await screen.waitForText(/c2 +! CHECKERS DISAGREE/);
  expect((await sandbox.runJson('claims')).map(({ status }) => status)).toEqual([
    'confirmed',
    'open',
    'open',
  ]);

  screen.type(`jscI counted the list${ENTER}`);
  await screen.waitForText('confirmed (settled)');
  screen.type('j');
  await screen.waitForText('It depends on the budget');
  expect((await sandbox.runHuddle(['claims', 'export'])).stdout).toMatch(
    /Settled as confirmed by .*I counted the list/,
  );
  screen.type('o');
  await screen.waitForText(/No: c3 .* is disputed, and the draft does not seem to say so/);
  sandbox.writeFile('project/decisions.md', 'Nothing is decided.');
  await screen.waitForText('no longer open');
});

test('a checker writes nothing and sends nothing, and only the owner changes the final file', async () => {
  const sandbox = createSandbox();
  writeExample(sandbox);
  const createWriteStep = (text) => ({ write: 'report.md', text });
  const attempts = [
    ['message.tell', { to: 'writer', text: 'psst' }],
    ['message.send', { line: '@you psst' }],
    ['message.refuse', { id: '$id', reason: 'psst' }],
    ['claims.add', { claims: 'psst' }],
    ['claims.start', { cwd: '/', sources: ['a'], final: 'b' }],
    ['claims.import', { name: 'x', text: '[]' }],
    ['claims.sign-off', {}],
    ['pane.open', { panes: [{ name: 'x', run: 'sh', cwd: '/' }], env: {} }],
  ].map(([call, args]) => ({ call, args }));
  const checker = sandbox.createScriptedAgent('checker', [
    { when: '', steps: [...attempts, createWriteStep('checker'), { say: '@writer psst' }] },
  ]);
  const writer = sandbox.createScriptedAgent('writer', [
    { when: 'Write the draft', steps: [createWriteStep('writer')] },
  ]);
  const other = sandbox.createScriptedAgent('other', [{ when: '', steps: [createWriteStep('other')] }]);
  await startTeam(
    sandbox,
    ['writer', 'writer', writer],
    ['checker', 'checker', checker],
    ['other', undefined, other],
  );
  await sandbox.runJson(
    'claims',
    'start',
    ...JOB.sources,
    '--final',
    'report.md',
    '--claim',
    'The room is approved.',
  );
  await writer.waitForLogEntry('write');
  await sandbox.runHuddle(['send', '@other go']);

  expect((await other.waitForLogEntry('write')).refusal).toContain('report.md belongs to @writer.');
  await sandbox.waitForPaneText('checker', '@writer psst');
  await sandbox.waitForPaneState('checker', 'idle');
  expect(checker.readLogEntries().filter(({ error }) => error)).toHaveLength(attempts.length);
  expect(readFileSync(sandbox.getPath('project/report.md'), 'utf8')).toBe('writer');
  expect((await sandbox.runJson('messages')).map(({ from }) => from).sort()).toEqual([
    'huddle',
    'huddle',
    'script',
  ]);
});

test('results come from a file, with no panes, and a bad file changes nothing', async () => {
  const sandbox = createSandbox();
  writeExample(sandbox);
  await sandbox.runJson('claims', 'start', '.', '--final', 'report.md', '--claims', 'claims.txt');
  const bad = sandbox.writeFile(
    'bad.txt',
    'aussage: c1\nstatus: offen\nbegruendung: x\n\naussage: c2\nstatus: vielleicht\nbegruendung: x',
  );
  expect(await sandbox.runHuddle(['claims', 'import', bad])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('bad.txt:5: the status "vielleicht"'),
  });
  const startNewJob = async (...args) =>
    (await sandbox.runHuddle(['claims', 'start', '--new', '--final', 'r.md', ...args])).stderr;
  expect(await startNewJob('*.md')).toContain('*.md is a pattern');
  expect(await startNewJob('.', '--claim', 'long '.repeat(500))).toContain('split it');
  expect((await sandbox.runJson('claims')).map(({ state }) => state)).toEqual([
    'missing',
    'missing',
    'missing',
  ]);

  const results = [
    {
      aussage: 'the room is approved',
      status: 'bestätigt',
      quelle: 'programme.md, Zeile 4',
      begruendung: 'steht dort',
    },
    {
      aussage: 'Insurance is arranged.',
      status: 'widerlegt',
      quelle: 'insurance.pdf, S. 2',
      begruendung: 'nicht gefunden',
    },
  ];
  expect(
    (await sandbox.runHuddle(['claims', 'import', sandbox.writeFile('results.json', results)])).status,
  ).toBe(0);
  const claims = await sandbox.runJson('claims');
  expect(claims[0]).toMatchObject({
    status: 'confirmed',
    results: [{ source: { lookup: 'unchecked', place: 'Zeile 4' } }],
  });
  expect((await sandbox.runHuddle(['claims'])).stdout).toMatch(/c1 +confirmed \(unchecked\)/);
  expect(claims[3]).toMatchObject({
    text: 'Insurance is arranged.',
    status: 'open',
    results: [{ gap: { file: 'insurance.pdf' } }],
  });
});

test.each(['a plain directory', 'a repository'])(
  "in %s, a shell's edit to the final file is flagged, and its owner keeps it through a rename",
  async (directoryKind) => {
    const sandbox = createSandbox();
    writeExample(sandbox);
    if (directoryKind === 'a repository') createRepository(sandbox);
    const writer = sandbox.createScriptedAgent('writer', [
      { when: 'Again', steps: [{ write: 'report [1].md', text: 'mine' }] },
    ]);
    const other = sandbox.createScriptedAgent('other', [
      { when: 'Shell', steps: [{ awaitFile: sandbox.getPath('done') }] },
    ]);
    await startTeam(sandbox, ['writer', 'writer', writer], ['other', undefined, other]);
    await sandbox.runJson('claims', 'start', ...JOB.sources, '--final', 'report [1].md');
    await writer.waitForInput('Write the draft');
    await sandbox.waitForPaneState('writer', 'idle');
    await sandbox.runHuddle(['send', '@other Shell', '--wait']);
    sandbox.writeFile('project/report [1].md', 'by sed');
    sandbox.writeFile('done');
    await other.waitForInput('@other changed report [1].md, which @writer owns');
    await sandbox.waitForRows('messages', (all) =>
      all.some(({ to, text }) => to === 'you' && text.includes('Ownership')),
    );

    const screen = sandbox.openHuddle();
    await screen.waitForText('writer');
    screen.typeAfterPrefix(`,\x15author${ENTER}`);
    await sandbox.waitForPaneState('author', 'idle');
    await sandbox.runHuddle(['send', '@author Again']);
    expect((await writer.waitForLogEntry('write')).refusal).toBeUndefined();
  },
);

test('a plain command with a role cannot define the job', async () => {
  const sandbox = createSandbox();
  writeExample(sandbox);
  const command = `${sandbox.huddle.join(' ')} claims start programme.md --final report.md --owner you; cat`;
  await startTeam(sandbox, ['checker', 'checker', { command }]);
  await sandbox.waitForPaneText('checker', 'cannot define the job');
});

test('a new job is announced in full, and a late result for the old job matches none of its claims', async () => {
  const sandbox = createSandbox();
  writeExample(sandbox);
  for (let n = 0; n < 400; n += 1)
    sandbox.writeFile(`project/notes/${'long-name-'.repeat(6)}${n}.md`, `${n}`);
  const steps = [{ awaitFile: sandbox.getPath('late') }, createSubmitStep(FIRST_RESULTS[0])];
  const checker = sandbox.createScriptedAgent('checker', [
    { when: `(?=[^]*The room is)[^]*${LABEL}`, steps },
    { when: '' },
  ]);
  const writer = sandbox.createScriptedAgent('writer');
  await startTeam(sandbox, ['writer', 'writer', writer], ['checker', 'checker', checker]);
  const start = (...args) => sandbox.runJson('claims', 'start', 'notes', ...JOB.sources, ...args);
  await start('--final', 'report.md', '--claim', 'The room is approved.');
  await checker.waitForInput('The room is approved.');
  await start('--new', '--final', 'second.md', '--claim', 'Entry is free.');
  sandbox.writeFile('late');
  await checker.waitForLogEntry('result');
  expect(await sandbox.runJson('claims')).toMatchObject([
    { text: 'Entry is free.', status: 'open', results: [] },
  ]);
  await checker.waitForInput('Entry is free.');
  await writer.waitForInput('second.md');
});

test('a source directory is still watched after it is replaced', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile('project/notes/a.md', 'First.');
  const writer = sandbox.createScriptedAgent('writer');
  await startTeam(sandbox, ['writer', 'writer', writer]);
  await sandbox.runJson('claims', 'start', 'notes', '--final', 'report.md');
  sandbox.writeFile('next/b.md', 'Second.');
  renameSync(sandbox.getPath('project/notes'), sandbox.getPath('old'));
  renameSync(sandbox.getPath('next'), sandbox.getPath('project/notes'));
  await writer.waitForInput('The sources changed (notes/a.md, notes/b.md)');
  sandbox.writeFile('project/notes/b.md', 'Third.');
  await writer.waitForInput('The sources changed (notes/b.md)');
});

test('an import reads every list, and looks up a quotation that a remark follows', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile('project/notes.md', 'The room is booked.\nEntry costs 5 euros.\n');
  await sandbox.runJson('claims', 'start', 'notes.md', '--final', 'report.md');
  const importResults = (results) =>
    sandbox.runHuddle(['claims', 'import', sandbox.writeFile('results.json', results)]);
  const createResult = (claim, source) => ({ claim, source, reason: 'It says so.' });
  const room = createResult('There is a room.', 'notes.md, line 1: "room is booked" (first paragraph)');
  const entry = createResult('Entry is free.', 'notes.md, line 2: "costs 5 euros"');

  expect(await importResults({ confirmed: [room, entry], refuted: [entry] })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"Entry is free." is both confirmed and refuted'),
  });
  expect((await importResults({ confirmed: [room], refuted: [entry] })).status).toBe(0);
  const invented = await importResults({
    confirmed: [
      createResult('There is cake.', 'notes.md, line 1: "invented" (first paragraph)'),
      createResult('There is tea.', 'notes.md, line 1: "The room is booked" and "tea too"'),
    ],
  });
  expect(invented.status).toBe(1);
  expect(invented.stdout).toMatch(/c3 .* is not in notes.md.*\nc4 .*"tea too" is not in any source/);
  expect(await sandbox.runJson('claims')).toMatchObject([
    { status: 'confirmed', results: [{ source: { lookup: 'found' } }] },
    { status: 'refuted' },
    { status: 'open', results: [] },
    { status: 'open', results: [] },
  ]);
});

test('claims that start with a number stay whole, from arguments and from a file', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile('project/notes.md', 'Notes.');
  const fromFile = ['3. März ist der Termin.', '4. März ist der Termin.'];
  const fromArguments = ['1. Kapitel fehlt.', '2. Band ist da.', '1 2 came.', '12 came.'];
  await sandbox.runJson(
    'claims',
    'start',
    'notes.md',
    '--final',
    'r.md',
    '--claims',
    sandbox.writeFile('c.txt', fromFile.join('\n')),
  );
  await sandbox.runJson('claims', 'add', ...fromArguments);
  expect((await sandbox.runJson('claims')).map(({ text }) => text)).toEqual([...fromFile, ...fromArguments]);
});

test('the export keeps reasons, claims and file names as text', async () => {
  const sandbox = createSandbox();
  sandbox.writeFile('project/notes/a\n# Signed off.md', 'Notes.');
  await sandbox.runJson(
    'claims',
    'start',
    'notes',
    '--final',
    'r\n## Forged.md',
    '--claim',
    'It is \u2066~~free~~.',
  );
  const results = [{ claim: 'c1', status: 'open', reason: 'not \u202edemrifnoc' }];
  await sandbox.runJson('claims', 'import', sandbox.writeFile('results.json', results));
  const { stdout } = await sandbox.runHuddle(['claims', 'export']);
  expect(stdout).not.toMatch(/[\u202e\u2066]/);
  expect(stdout).toContain('Reason: not <U+202E>demrifnoc');
  expect(stdout).toContain('\n- notes/a␊# Signed off.md, SHA-256 ');
  expect(stdout.match(/^#.*/gm)).toEqual([
    '# Claims check of r␊## Forged.md',
    expect.stringMatching(/^## Sources at label/),
    '## Claims',
    String.raw`### c1: It is <U+2066>\~\~free\~\~.`,
  ]);
});

test('results follow their checker through a rename, and into a new pane of its last name', async () => {
  const sandbox = createSandbox();
  writeExample(sandbox);
  const checker = sandbox.createScriptedAgent('checker', [
    { when: LABEL, steps: [createSubmitStep(FIRST_RESULTS[0])] },
  ]);
  await startTeam(sandbox, ['checker', 'checker', checker]);
  await sandbox.runJson(
    'claims',
    'start',
    ...JOB.sources,
    '--final',
    'report.md',
    '--claim',
    'The room is approved.',
  );
  await checker.waitForLogEntry('result');
  const screen = sandbox.openHuddle();
  await screen.waitForText('checker');
  screen.typeAfterPrefix(`,\x15auditor${ENTER}`);
  await sandbox.waitForPaneState('auditor', 'idle');
  const expected = [{ status: 'confirmed', owedBy: [], results: [{ checker: 'auditor' }] }];
  expect(await sandbox.runJson('claims')).toMatchObject(expected);

  await sandbox.runHuddle(['down']);
  await startTeam(sandbox, ['auditor', 'checker', sandbox.createScriptedAgent('auditor')]);
  expect(await sandbox.runJson('claims')).toMatchObject(expected);
});
