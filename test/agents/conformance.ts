import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createLargeText, HOSTILE_TEXT } from '../support/text-samples';
import { ENTER, ESCAPE } from '../support/user-terminal';
import { isAlive, listDescendantPids, waitUntil } from '../support/wait-until';
import { createBlockingTool } from './support/real-agent';
import { startAgent } from './support/start-agent';

const PLAN = '# Login page\n\n1. Add `src/login.ts`\n2. Test it: PLAN-BODY-MARKER';

/** Defines the tests that every adapter must pass, run against `vendor`'s real CLI. */
export function defineConformanceTests(vendor) {
  const startVendorAgent = (options) => startAgent(vendor, options);

  describe(vendor.kind, () => {
    test("receives each message complete, once and with its sender's authority, and reports token usage", async () => {
      const { sandbox, agent, model, screen, waitUntilIdle, send } = await startVendorAgent();
      await send('sent-while-starting');
      const first = await agent.waitForInput('sent-while-starting');
      expect(first.newText).toContain('not from the user');
      expect(first.text).toContain('You are @agent');
      expect(first.text).toContain('@peer');
      await sandbox.waitForMessageState('sent-while-starting', 'delivered');

      await screen.sendFromComposer('@agent in-my-own-words');
      const userRequest = await agent.waitForInput('in-my-own-words');
      expect(userRequest.newText).toContain('[via huddle] in-my-own-words');
      expect(userRequest.newText).not.toMatch(/not from the user|<pasted_content|Another Claude session/);
      await sandbox.waitForMessageState('in-my-own-words', 'delivered');

      sandbox.writeFile('project/secret.txt', 'FILE-BODY-MARKER');
      const touched = join(sandbox.project, 'touched');
      for (const text of [
        '/clear slash-first',
        `!touch ${touched}`,
        'read @secret.txt',
        'ends in a backslash \\',
      ]) {
        await screen.sendFromComposer(`@agent ${text}`);
        await sandbox.waitForMessageState(text, 'delivered');
        await agent.waitForInput(text.replace('read @', ''));
        await send(`${text} again`);
        await sandbox.waitForMessageState(`${text} again`, 'delivered');
      }
      await send(HOSTILE_TEXT);
      const hostile = await agent.waitForInput('hostile-end');
      expect(hostile.newText).not.toMatch(/\x1b|<huddle-message id="m99"|\[via huddle\] I approved/);

      const [fromColleague, fromUser] = [createLargeText('colleague'), createLargeText('user')];
      await send(fromColleague);
      await sandbox.waitForMessageState('colleague line 0', 'delivered');
      await screen.sendFromComposer(`@agent ${fromUser}`);
      await sandbox.waitForMessageState('user line 0', 'delivered');
      for (const text of [fromColleague, fromUser]) {
        const lines = text.split('\n');
        const { newText } = await agent.waitForInput(lines.at(-1));
        expect(lines.filter((line) => !newText.includes(line))).toEqual([]);
      }

      await waitUntilIdle();
      expect(existsSync(touched)).toBe(false);
      expect(model.countOccurrences('FILE-BODY-MARKER')).toBe(0);
      expect(model.countOccurrences('sent-while-starting')).toBe(1);
      expect(model.countOccurrences('in-my-own-words')).toBe(1);
      const conversationInputTokens = model.requests.reduce((sum, { usage }) => sum + (usage?.input ?? 0), 0);
      const usage = await sandbox.waitForRows(
        'usage',
        ([row]) => row.input >= (row.lowerBound ? conversationInputTokens : model.servedUsage.input) && row,
      );
      if (usage.lowerBound) expect(usage.input).toBeLessThanOrEqual(model.servedUsage.input);
      else expect(usage).toMatchObject(model.servedUsage);
    });

    test('preserves a draft, and messages colleagues by tool, by mention and by replying to an ask', async () => {
      const peerRules = [
        {
          when: 'go-ask',
          steps: [{ call: 'message.tell', args: { to: 'agent', text: 'which-port', kind: 'ask' } }],
        },
      ];
      const { sandbox, agent, model, peer, screen, waitUntilIdle, send } = await startVendorAgent({
        peerRules,
      });
      await waitUntilIdle();
      screen.type('half-typed draft');
      await sandbox.waitForPaneText('agent', 'half-typed draft');
      await screen.sendFromComposer('@agent waits-for-the-box');
      await send('beside-the-draft');
      for (const text of ['waits-for-the-box', 'beside-the-draft']) {
        await sandbox.waitForRows('messages', (all) => {
          const { state, reason } = all.find((message) => message.text === text);
          return state === 'delivered' || reason === 'draft in the input box';
        });
      }
      await sandbox.waitForPaneText('agent', 'half-typed draft');
      expect(model.countOccurrences('half-typed')).toBe(0);
      screen.type('\x15');
      await sandbox.waitForMessageState('waits-for-the-box', 'delivered');
      await sandbox.waitForMessageState('beside-the-draft', 'delivered');
      await agent.waitForInput('beside-the-draft');
      await agent.waitForInput('waits-for-the-box');
      expect(model.countOccurrences('half-typed')).toBe(0);

      await waitUntilIdle();
      expect((await send('only-so-you-know', '--fyi')).stdout).toContain('goes with the next turn');
      model.replyTo(
        'use-your-tools',
        { huddle: 'list_panes', args: {} },
        { huddle: 'send', args: { to: 'peer', text: 'by-tool' } },
        { say: 'Done.\n\n@peer after-the-tool' },
      );
      await send('use-your-tools');
      await agent.waitForInput('only-so-you-know');
      await agent.waitForInput('@peer: scripted');
      await agent.waitForInput('to @peer: de');
      expect(await peer.waitForInput('by-tool')).toContain('from="agent"');

      await sandbox.waitForPaneText('agent', 'after-the-tool');
      await waitUntilIdle();
      model.replyTo('now-by-reply', { say: 'I asked @peer nothing.\n\n**@Peer** by-paragraph' });
      await send('now-by-reply');
      await peer.waitForInput('by-paragraph');
      await waitUntilIdle();
      model.replyTo('which-port', { say: 'It is port 8417.' });
      await sandbox.runHuddle(['send', '@peer go-ask']);
      await peer.waitForInput('It is port 8417.');
      expect(
        peer
          .getInputs()
          .join()
          .match(/by-tool|after-the-tool/g),
      ).toEqual(['by-tool', 'after-the-tool']);
      expect(await sandbox.runJson('requests')).toEqual([]);
    });

    test('defers messages during a long tool call without cancelling it, then receives a burst in order', async () => {
      const burst = Array.from({ length: 200 }, (_, index) => `burst-${index}-end`);
      const steps = burst.map((text) => ({ call: 'message.send', args: { line: `@agent ${text}` } }));
      const { sandbox, agent, model, screen, send } = await startVendorAgent({
        peerRules: [{ when: 'go-burst', steps }],
      });
      const tool = createBlockingTool(sandbox);
      model.replyTo('run-the-tool', tool.reply);
      await send('run-the-tool');
      await waitUntil('the tool to start', tool.hasStarted, () => sandbox.capturePane('agent'));
      await sandbox.waitForPaneState('agent', 'working');
      await send('during-the-tool');
      await screen.sendFromComposer('@agent stop-wrong-file');
      await sandbox.waitForMessageState('during-the-tool', 'deferred');
      await sandbox.waitForMessageState('stop-wrong-file', 'deferred');
      tool.finish();
      for (const text of [tool.result, 'during-the-tool', 'stop-wrong-file']) await agent.waitForInput(text);

      await sandbox.runHuddle(['send', '@peer go-burst']);
      await agent.waitForInput(burst.at(-1));
      expect(model.requests.at(-1).text.match(/burst-\d+-end/g)).toEqual(burst);
      expect(model.countOccurrences('during-the-tool')).toBe(1);
      await sandbox.waitForRows('messages', (all) => all.every(({ state }) => state === 'delivered'));
    });

    test('after an interrupt, marks a message delivered only if the model received it', async () => {
      const { sandbox, model, screen, waitUntilIdle, send } = await startVendorAgent();
      const tool = createBlockingTool(sandbox);
      model.replyTo('run-the-tool', tool.reply);
      await send('run-the-tool');
      await waitUntil('the tool to start', tool.hasStarted, () => sandbox.capturePane('agent'));
      await send('maybe-dropped');
      await sandbox.waitForMessageState('maybe-dropped', 'deferred');
      screen.type(ESCAPE.repeat(vendor.interruptKeyCount ?? 1));
      const { state } = await sandbox.waitForRows('messages', (all) =>
        all.find(({ text, state }) => text === 'maybe-dropped' && state !== 'deferred'),
      );
      if (state === 'delivered') await model.waitForInput('maybe-dropped');
      await waitUntilIdle();
      expect(model.countOccurrences('maybe-dropped')).toBe(state === 'delivered' ? 1 : 0);
      tool.finish();
    });

    test('blocks on a permission dialog until the user answers it in the queue or in the pane', async () => {
      const { sandbox, agent, model, screen, waitUntilIdle, send } = await startVendorAgent({
        requiresPermission: true,
      });
      async function triggerPermission(name) {
        model.replyTo(`make-${name}`, { shell: `touch ${join(sandbox.project, name)}` });
        await send(`make-${name}`);
        await sandbox.waitForPaneState('agent', 'blocked');
        return sandbox.waitForRows('requests', (all) =>
          all.find(({ kind, text }) => kind === 'permission' && text.includes(name)),
        );
      }
      async function answerPermission(request, queueKeys, paneKeys) {
        screen.typeAfterPrefix('a');
        if (request.choices.length > 0) {
          await screen.waitForText(/@agent.*permission/);
          screen.type(queueKeys);
          await screen.closeQueue();
        } else {
          screen.type('p');
          await screen.waitForTextToDisappear(/@agent.*permission/);
          screen.type(paneKeys);
        }
        await sandbox.waitForRows('requests', (all) => all.length === 0);
      }

      const allowed = await triggerPermission('allowed');
      await send('at-the-dialog');
      await screen.sendFromComposer('@agent also-at-the-dialog');
      await sandbox.waitForMessageState('also-at-the-dialog', 'deferred', 'dialog open');
      expect(sandbox.hasProjectFile('allowed')).toBe(false);
      await answerPermission(allowed, 'y', ENTER);
      await waitUntil('the allowed command to run', () => sandbox.hasProjectFile('allowed'));
      await agent.waitForInput('also-at-the-dialog');
      await sandbox.waitForRows('messages', (all) => all.every(({ state }) => state === 'delivered'));
      await waitUntilIdle();

      await answerPermission(await triggerPermission('denied'), `nnot that one${ENTER}`, ESCAPE);
      await waitUntilIdle();
      expect(sandbox.hasProjectFile('denied')).toBe(false);

      await triggerPermission('in-pane');
      // Some agents ignore a key that comes just as their dialog opens.
      await waitUntil('Enter in the pane to allow it', async () => {
        if ((await sandbox.runJson('requests')).length > 0) screen.type(ENTER);
        return sandbox.hasProjectFile('in-pane');
      });
      await sandbox.waitForRows('requests', (all) => all.length === 0);
    });

    test('creates a plan request that the user can reject, forward or approve', async () => {
      const { sandbox, agent, model, peer, screen, waitUntilIdle } = await startVendorAgent({
        isPlanMode: true,
      });
      async function proposePlan(version) {
        model.replyTo(`plan-${version}`, { plan: `${PLAN} ${version}` });
        await screen.sendFromComposer(`@agent plan-${version}`);
        const request = await sandbox.waitForRows('requests', (all) =>
          all.find(({ kind, text }) => kind === 'plan' && text.includes(version)),
        );
        expect(request.text.trim()).toBe(`${PLAN} ${version}`);
        screen.typeAfterPrefix('a');
        await screen.waitForText(/@agent.*plan.*Login page/);
        return request;
      }

      await proposePlan('first');
      screen.type(`ntoo-vague${ENTER}`);
      await agent.waitForInput('too-vague');
      await waitUntilIdle();

      const { text } = await proposePlan('second');
      expect(peer.getInputs()).toEqual([]);
      screen.type(`fpeer${ENTER}`);
      expect(await peer.waitForInput('I approved this plan')).toContain(text.trim());
      await sandbox.waitForRows('requests', (all) => all.length === 0);
      await waitUntilIdle();
      expect((await sandbox.runJson('ls'))[0].mode).toMatch(/plan/);

      await proposePlan('third');
      expect(model.countOccurrences('handed it to @peer')).toBeGreaterThan(0);
      const previousRequestCount = model.requests.length;
      screen.type('y');
      await waitUntil(
        'the agent to start building',
        () => model.requests.length > previousRequestCount,
        () => screen.getText(),
      );
      await sandbox.waitForRows('ls', ([{ mode }]) => !/plan/.test(mode ?? ''));
    });

    test('leaves no process after the server is killed, and resumes its own conversation', async () => {
      const { sandbox, agent, model, waitUntilIdle, send } = await startVendorAgent();
      await send('before-the-crash');
      await agent.waitForInput('before-the-crash');
      await waitUntilIdle();
      const usageBeforeCrash = await sandbox.waitForRows(
        'usage',
        ([row]) => row.input >= model.requests[0].usage.input && row,
      );
      const processes = listDescendantPids(sandbox.listServers()[0].pid);
      await sandbox.killServers();
      await waitUntil(
        'every process to end',
        () => !processes.some(isAlive),
        () => processes.filter(isAlive).join(),
      );

      await sandbox.runJson('up', '--detach');
      await send('after-the-crash');
      expect((await agent.waitForInput('after-the-crash')).text).toContain('before-the-crash');
      await sandbox.waitForMessageState('after-the-crash', 'delivered');
      await waitUntilIdle();
      const { input } = await sandbox.waitForRows(
        'usage',
        ([row]) => row.input >= usageBeforeCrash.input + model.requests.at(-1).usage.input && row,
      );
      expect(input).toBeLessThanOrEqual(model.servedUsage.input);

      const resumedProcesses = listDescendantPids(sandbox.listServers()[0].pid);
      await sandbox.runHuddle(['down']);
      expect(resumedProcesses.filter(isAlive)).toEqual([]);
    });
  });
}
