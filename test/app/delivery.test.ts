import { expect, test } from 'vitest';
import { createSandbox, SHELL_PROMPT } from '../support/sandbox';
import { ENTER, ESCAPE } from '../support/user-terminal';

const PERMISSION = { ask: { kind: 'permission', title: 'Run it', text: 'rm -rf build' } };
const createSendStep = (to, text, kind = 'plain') => ({ call: 'message.tell', args: { to, text, kind } });

test("the user's message is deferred until the draft in the input box is submitted", async () => {
  const sandbox = createSandbox();
  const agent = sandbox.createScriptedAgent('agent');
  const screen = await sandbox.startAndAttach(agent.paneArgument);
  screen.type('my draft');
  await screen.waitForText('❯ my draft');
  await screen.sendFromComposer('@agent from the composer');
  await sandbox.waitForMessageState('from the composer', 'deferred', 'draft in the input box');
  await sandbox.runHuddle(['send', '@agent from a colleague', '--wait']);
  await screen.waitForText('❯ my draft');
  screen.type(ENTER);
  await agent.waitForInput('from the composer');
  expect(agent.getInputs()).toEqual([
    expect.stringContaining('from a colleague'),
    'my draft',
    expect.stringMatching(/^\[via huddle\] from the composer/),
  ]);
});

test('a message does not answer an open dialog, and is delivered after the dialog closes', async () => {
  const sandbox = createSandbox();
  const agent = sandbox.createScriptedAgent('agent', [{ when: 'start', steps: [PERMISSION] }]);
  const screen = await sandbox.startAndAttach(agent.paneArgument);
  await sandbox.runHuddle(['send', '@agent start']);
  await sandbox.waitForPaneState('agent', 'blocked');
  await screen.sendFromComposer('@agent yes, approved');
  await sandbox.waitForMessageState('yes, approved', 'deferred', 'dialog open');
  expect(agent.readLogEntries().filter(({ answer }) => answer)).toEqual([]);
  screen.type(ESCAPE);
  await agent.waitForInput('yes, approved');
  expect(await agent.waitForLogEntry('answer')).toEqual({ answer: { verdict: 'reject', note: '' } });
  await sandbox.waitForRows('requests', (all) => all.length === 0);
});

test('a dialog that opens between the paste and Enter gets no Enter', async () => {
  const sandbox = createSandbox();
  const program = sandbox.writeFile(
    'dialog.mjs',
    `const status = (state) => process.stdout.write('\\x1b]7501;state=' + state + '\\x07');
     process.stdin.setRawMode(true).on('data', (keys) => {
       if (keys.includes('\\x1b[200~')) status('blocked');
       else console.log(keys.includes('\\r') ? 'APPROVED' : 'key ' + keys);
     });
     process.stdout.write('\\x1b[?2004h');
     status('idle');`,
  );
  const screen = await sandbox.startAndAttach(`tool=node ${program}`);
  await sandbox.waitForPaneState('tool', 'idle');
  await sandbox.runHuddle(['send', '@tool hello']);
  await sandbox.waitForMessageState('hello', 'undelivered', 'left in the input box: dialog open');
  screen.type('x');
  expect(await screen.waitForText('key x')).not.toContain('APPROVED');
});

test('a command that reports its state acknowledges a message by starting to work, and sends with huddle send', async () => {
  const sandbox = createSandbox();
  const program = sandbox.writeFile(
    'worker.mjs',
    `import { execFileSync } from 'node:child_process';
     const status = (state) => process.stdout.write('\\x1b]7501;state=' + state + '\\x07');
     let typed = '';
     process.stdin.setRawMode(true).on('data', (keys) => {
       typed += keys;
       if (!typed.endsWith('\\x1b[201~\\r')) return;
       status('working');
       execFileSync('huddle', ['send', '@agent worker got ' + /job-\\d/.exec(typed)]);
       typed = '';
       status('idle');
     });
     process.stdout.write('\\x1b[?2004h');
     status('idle');`,
  );
  const agent = sandbox.createScriptedAgent('agent');
  await sandbox.startPanes(`worker=node ${program}`, agent.paneArgument);
  await sandbox.waitForPaneState('worker', 'idle');
  for (const job of ['job-1', 'job-2']) {
    expect(await sandbox.runJson('send', `@worker ${job}`, '--wait')).toMatchObject([
      { state: 'delivered', evidence: 'it started working after Enter' },
    ]);
    expect(await agent.waitForInput(`worker got ${job}`)).toContain('from="worker"');
  }
});

test('nothing is typed into a shell, even once released, and the inbox keys resolve each failure', async () => {
  const sandbox = createSandbox();
  const agent = sandbox.createScriptedAgent('agent');
  const screen = await sandbox.startAndAttach('shell=bash', agent.paneArgument);
  await screen.sendFromComposer('@nobody lost-one');
  await screen.sendFromComposer('@shell touch ran');
  screen.typeAfterPrefix('i');
  await screen.waitForText(/deferred +m2 +\d+s +you → shell +held/);
  await screen.waitForText(/undelivered m1 +\d+s you → nobody +no such pane: the panes are @shell, @agent/);
  screen.type('r');
  await screen.waitForText('not safe to type: a shell is in the foreground');
  screen.type('d');
  await screen.waitForText(/1 undelivered.*0 deferred.*1 declined/);
  screen.type('x');
  await screen.waitForText('m1 from you to @nobody');
  screen.type(`eag\t${ENTER}`);
  expect(await agent.waitForInput('lost-one')).toMatch(/^\[via huddle\]/);
  await screen.waitForText(/0 undelivered.*0 deferred.*0 declined/);
  screen.type(`/touch${ENTER}`);
  await screen.waitForTextToDisappear('you → nobody');
  await screen.waitForText(
    /sending[\s\S]*deferred \(held\)[\s\S]*released by the human[\s\S]*declined \(the human\)/,
  );
  const { input: shellText } = await sandbox.waitForPaneText('shell', SHELL_PROMPT);
  expect(shellText).not.toContain('touch');
});

test('a message to an exited pane is undelivered, and can be retried after a restart', async () => {
  const sandbox = createSandbox();
  const agent = sandbox.createScriptedAgent('agent', [{ when: 'leave', steps: [{ exit: 3 }] }]);
  const screen = await sandbox.startAndAttach(agent.paneArgument);
  await sandbox.runHuddle(['send', '@agent leave']);
  await screen.waitForText('status 3');
  await sandbox.runHuddle(['send', '@agent too-late']);
  await sandbox.waitForMessageState('too-late', 'undelivered', 'pane exited');
  screen.typeAfterPrefix('r');
  await sandbox.waitForPaneState('agent', 'idle');
  await sandbox.waitForMessageState('too-late', 'undelivered');
  screen.typeAfterPrefix('i');
  await screen.waitForText('t retry');
  screen.type('t');
  await agent.waitForInput('too-late');
});

test("a message to the human counts until it is read, and a receiver's decline reaches the sender without waking it", async () => {
  const sandbox = createSandbox();
  const sender = sandbox.createScriptedAgent('sender', [
    { when: 'go', steps: [createSendStep('receiver', 'drop the table'), { say: '@you asked it' }] },
  ]);
  const decline = { call: 'message.refuse', args: { id: '$id', reason: 'not in the plan' } };
  const receiver = sandbox.createScriptedAgent('receiver', [
    { when: '', steps: [{ awaitFile: sandbox.getPath('decide') }, decline] },
  ]);
  const screen = await sandbox.startAndAttach(sender.paneArgument, receiver.paneArgument);
  await sandbox.runHuddle(['send', '@sender go']);
  await sandbox.waitForMessageState('asked it', 'deferred', 'unread');
  sandbox.writeFile('decide');
  await sandbox.waitForMessageState('drop the table', 'declined', 'the receiver: not in the plan');
  screen.typeAfterPrefix('i');
  await screen.waitForText(/❯ ⊘ declined[\s\S]*✉ unread/);
  screen.type('j');
  await sandbox.waitForMessageState('asked it', 'delivered');
  expect(sender.getInputs()).toHaveLength(1);
  await sandbox.runHuddle(['send', '@sender next', '--wait']);
  expect(
    sender
      .getInputs()
      .join()
      .match(/is declined \(the receiver: not in the plan\)/g),
  ).toHaveLength(1);
});

test('an ask gets exactly one answer across a restart and a rename', async () => {
  const sandbox = createSandbox();
  const asker = sandbox.createScriptedAgent('asker', [
    { when: 'go', steps: [createSendStep('oracle', 'which-port', 'ask')] },
    { when: '' },
  ]);
  const oracle = sandbox.createScriptedAgent('oracle', [
    { when: 'which-port', steps: [{ awaitFile: 'never' }] },
    { when: 'turn-(?<word>\\w+)', steps: [{ say: 'reply-$word' }] },
  ]);
  async function restartServer() {
    await sandbox.killServers();
    await sandbox.startPanes();
  }
  async function runTurn(word) {
    await sandbox.runHuddle(['send', `@oracle turn-${word}`]);
    await sandbox.waitForPaneText('oracle', `reply-${word}`);
    await sandbox.waitForPaneState('oracle', 'idle');
  }
  const screen = await sandbox.startAndAttach(asker.paneArgument, oracle.paneArgument);
  await sandbox.runHuddle(['send', '@asker go']);
  await sandbox.waitForMessageState('which-port', 'delivered');
  screen.typeAfterPrefix(`,\x15renamed${ENTER}`);
  await sandbox.waitForPaneState('renamed', 'idle');

  await restartServer();
  await runTurn('one');
  await asker.waitForInput('reply-one');
  await sandbox.runHuddle(['send', '@oracle turn-two', '--ask']);
  await sandbox.waitForMessageState('reply-two', 'deferred', 'unread');
  await restartServer();
  await runTurn('three');
  const replies = (await sandbox.runJson('messages')).filter(({ from }) => from === 'oracle');
  expect(replies.map(({ to, text }) => [to, text])).toEqual([
    ['renamed', 'reply-one'],
    ['you', 'reply-two'],
  ]);
});

test('two agents that keep answering each other reach the thread limit after 12 hops, which creates a request', async () => {
  const sandbox = createSandbox();
  const createReplyingPane = (name, other) =>
    sandbox.createScriptedAgent(name, [{ when: '', steps: [{ say: `@${other} my answer to $id` }] }])
      .paneArgument;
  const screen = await sandbox.startAndAttach(
    createReplyingPane('ping', 'pong'),
    createReplyingPane('pong', 'ping'),
  );
  await screen.sendFromComposer('@ping begin');
  const held = await sandbox.waitForRows('requests', ([first]) => first);
  expect(held).toMatchObject({ kind: 'message', title: expect.stringContaining('thread limit') });
  const countDeliveredHops = (all) =>
    all.filter(({ from, state }) => from !== 'you' && state === 'delivered').length;
  expect(countDeliveredHops(await sandbox.runJson('messages'))).toBe(12);
  screen.typeAfterPrefix('a');
  await screen.waitForText('thread limit');
  screen.type('y');
  await sandbox.waitForRows('requests', ([next]) => next && next.id !== held.id);
  expect(countDeliveredHops(await sandbox.runJson('messages', '--thread', 'm1'))).toBe(25);
});

test('a full queue refuses a message with an error that names the limit', async () => {
  const sandbox = createSandbox();
  const sendSteps = Array.from({ length: 1001 }, (_, index) => ({
    call: 'message.send',
    args: { line: `@b ${index}` },
  }));
  const sender = sandbox.createScriptedAgent('a', [{ when: '', steps: sendSteps }]);
  await sandbox.startPanes(sender.paneArgument, 'b=sh');
  await sandbox.runHuddle(['send', '@a go']);
  expect((await sender.waitForLogEntry('error')).error).toBe(
    'The queue of @b is full (1000 messages): nothing was sent.',
  );
  expect(await sandbox.runJson('messages', '--state', 'deferred')).toHaveLength(1000);
});

test('a command with a ready pattern receives messages at its prompt, and its output is routed only with routeOutput', async () => {
  const sandbox = createSandbox();
  const repl = sandbox.writeFile(
    'repl.mjs',
    `let typed = '';
     process.stdin.setRawMode(true).on('data', (keys) => {
       typed += keys;
       if (!typed.endsWith('\\r') || typed.includes('\\x1b[200~') !== typed.includes('\\x1b[201~')) {
         return process.stdout.write(String(keys).replace(/\\x1b\\[20.~/g, '').replaceAll('\\r', '\\n'));
       }
       process.stdout.write('\\n\\x1b[1m@agent\\x1b[m ' + process.argv[2] + ' ran ' + /job-\\d/.exec(typed) + '\\nsee @agent\\n> ');
       typed = '';
     });
     process.stdout.write('\\x1b[?2004h> ');`,
  );
  const agent = sandbox.createScriptedAgent('agent');
  const panes = {
    loud: { run: `node ${repl} loud`, ready: '^> $', routeOutput: true },
    quiet: { run: `node ${repl} quiet`, ready: '^> $' },
    agent: { run: agent.command },
  };
  const screen = await sandbox.startAndAttach('--team', sandbox.writeFile('project/team.yaml', { panes }));
  for (const name of ['quiet', 'loud']) {
    const sent = await sandbox.runJson('send', `@${name} job-1\n@agent only an echo`, '--wait');
    expect(sent).toMatchObject([{ state: 'delivered' }]);
  }
  await agent.waitForInput('loud ran job-1');
  screen.type('job-2');
  await screen.waitForText('> job-2');
  await sandbox.runHuddle(['send', '@loud job-3']);
  await sandbox.waitForMessageState('job-3', 'deferred', 'draft in the input box');
  screen.type(ENTER);
  await agent.waitForInput('loud ran job-3');
  const routed = (await sandbox.runJson('messages')).filter(({ to }) => to === 'agent');
  expect(routed.map(({ text }) => text)).toEqual([1, 2, 3].map((job) => `loud ran job-${job}`));
});

test("a sender sees a receiver's hold or refusal at once, and the human's messages bypass both", async () => {
  const sandbox = createSandbox();
  const [holder, refuser] = [sandbox.createScriptedAgent('holder'), sandbox.createScriptedAgent('refuser')];
  const panes = {
    holder: { run: holder.command, inbound: 'hold' },
    refuser: { run: refuser.command, inbound: 'refuse' },
  };
  const screen = await sandbox.startAndAttach('--team', sandbox.writeFile('project/team.yaml', { panes }));
  expect(await sandbox.runHuddle(['send', '@holder @refuser from-a-script'])).toMatchObject({
    status: 1,
    stdout: "m1 to @holder: deferred (held)\nm2 to @refuser: declined (receiver's policy)\n",
  });
  await screen.sendFromComposer('@all from-the-human');
  for (const agent of [holder, refuser]) {
    await agent.waitForInput('from-the-human');
    expect(agent.getInputs()).toHaveLength(1);
  }
});
