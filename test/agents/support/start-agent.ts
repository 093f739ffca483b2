import { createSandbox } from '../../support/sandbox';
import { ENTER } from '../../support/user-terminal';
import { waitUntil } from '../../support/wait-until';
import { createRealAgent } from './real-agent';

/**
 * A real @agent with the focus and a scripted @peer, on a screen whose editor appends " EDITED-STEP".
 *
 *   flags         appended to the agent's command
 *   prepare       runs once the agent's config is written, and may return another command
 *   team          merged into the entries of `agent` and `peer` in the team file
 *   peerRules     the peer's script
 *
 * The other options are the vendor's.
 */
export async function startAgent(
  vendor,
  { flags = '', prepare, team = {}, peerRules = [], ...options } = {},
) {
  const sandbox = createSandbox();
  const agent = await createRealAgent(sandbox, vendor, 'agent', options);
  const peer = sandbox.createScriptedAgent('peer', [...peerRules, { when: '' }]);
  const command = (await prepare?.(sandbox, agent)) ?? agent.command;
  const panes = {
    agent: { run: `${command} ${flags}`, ...team.agent },
    peer: { run: peer.command, ...team.peer },
  };
  await sandbox.runJson('up', '--detach', '--team', sandbox.writeFile('project/huddle.yaml', { panes }));
  const editor = sandbox.installScript('edit', 'echo " EDITED-STEP" >> "$1"');
  const screen = await sandbox.attachClient([], { env: { EDITOR: editor } });

  /** Presses `key` until no request is open. The queue ignores a key pressed just as its request changes. */
  const answerRequest = (key) =>
    waitUntil(`${key} to answer`, async () => {
      if (screen.hasText(/p go to the pane|Your edit is kept|answered nothing/)) screen.type(key);
      return (await sandbox.runJson('requests')).length === 0;
    });

  return {
    sandbox,
    agent,
    model: agent.model,
    peer,
    screen,
    answerRequest,
    waitUntilIdle: () => sandbox.waitForPaneState('agent', 'idle'),
    send: (text, ...flags) => sandbox.runHuddle(['send', '@agent', '-', ...flags], { input: text }),

    /** Types a line into the agent's own input box. */
    async submitPrompt(line) {
      if (vendor.hasPasteGuard) screen.type(line);
      else screen.paste(line);
      await sandbox.waitForPaneText('agent', line);
      screen.type(ENTER);
    },

    /** Waits for the request that holds `text`, and opens the queue at it. */
    async openRequestQueue(kind, text) {
      const request = await sandbox.waitForRows('requests', (requests) =>
        requests.find((candidate) => candidate.kind === kind && candidate.text.includes(text)),
      );
      screen.typeAfterPrefix('a');
      await screen.waitForText(new RegExp(`@agent.*${kind}`));
      return request;
    },

    /** Edits the plan on screen, and answers with `key`. */
    async editAndAnswer(key) {
      screen.type('e');
      await screen.waitForText('edited by you');
      await answerRequest(key);
    },
  };
}
