import { createSandbox } from '../../support/sandbox';

/** Starts one scripted agent per key of `rulesByName` and attaches a client. `settings` holds their team-file entries by name. */
export async function startScriptedTeam(rulesByName, { settings = {}, config, ...terminalOptions } = {}) {
  const sandbox = createSandbox();
  if (config) sandbox.writeFile('huddle/config.yaml', config);
  const agents = Object.entries(rulesByName).map(([name, rules]) => [
    name,
    sandbox.createScriptedAgent(name, [...rules, { when: '' }]),
  ]);
  const panes = agents.map(([name, { command }]) => [name, { run: command, ...settings[name] }]);
  await sandbox.startPanes(
    '--team',
    sandbox.writeFile('project/team.yaml', { panes: Object.fromEntries(panes) }),
  );
  const screen = await sandbox.attachClient([], {
    ...terminalOptions,
    env: { USER: 'ada', EDITOR: 'editor' },
  });
  return {
    ...Object.fromEntries(agents),
    sandbox,
    screen,
    sendAsUser: (name, text) => sandbox.runHuddle(['send', `@${name} ${text}`]),
    /** Opens the queue, once it has a request, and waits for `expected`. */
    async openRequestQueue(expected) {
      await screen.waitForText('needs you');
      screen.typeAfterPrefix('a');
      await screen.waitForText(expected);
    },
  };
}
