import { expect, test } from 'vitest';
import * as z from 'zod';
import { ACTIONS } from '../../../src/actions';
import { createProgram } from '../../../src/cli/program';

const escapeTableCell = (text) => text.replaceAll('|', '\\|');

function formatCommandRows(command, path = []) {
  const help = command.createHelp();
  return help
    .visibleCommands(command)
    .filter((child) => child.name() !== 'help')
    .flatMap((child) => {
      const words = [...path, child.name()];
      const usage = child.registeredArguments.map((argument) => {
        const name = `${argument.name()}${argument.variadic ? '...' : ''}`;
        return argument.required ? name : `[${name}]`;
      });
      const options = child.options
        .filter(({ hidden }) => !hidden)
        .map(({ flags, description }) => (flags === '--json' ? '`--json`' : `\`${flags}\` ${description}`));
      return [
        `| \`${escapeTableCell([...words, ...usage].join(' '))}\` | ${escapeTableCell(child.description())} | ${escapeTableCell(options.join('<br>'))} |`,
        ...formatCommandRows(child, words),
      ];
    });
}

function formatToolRows() {
  return ACTIONS.filter(({ tool }) => tool).map(({ tool, args }) => {
    const { properties, required = [] } = z.toJSONSchema(args, { io: 'input' });
    const names = Object.keys(properties).map((name) =>
      required.includes(name) ? `\`${name}\`` : `\`[${name}]\``,
    );
    return `| \`${tool.name}\` | ${names.join(' ')} | ${escapeTableCell(tool.description)} |`;
  });
}

test('docs/commands.md is current (vitest --update writes it)', async () => {
  const page = `# Commands and MCP tools

## Commands

\`huddle\` alone attaches to this folder's workspace, starts it from \`huddle.yaml\`, or opens the launcher. A workspace is
one git repository with its worktrees, or one folder outside git. \`-w NAME\` on any command names another. Inside a pane,
commands go to that pane's workspace and act under its name.

| Command | Does | Options |
| --- | --- | --- |
${formatCommandRows(createProgram()).join('\n')}

| Exit status | Meaning |
| --- | --- |
| 0 | Done, or accepted |
| 1 | Failed, declined or undelivered |
| 2 | Wrong usage, or a mistake in a file |
| 3 | \`--wait\` ran out while the message was deferred |

With \`--json\`, a list is an array of objects with at least these fields. An unknown figure is \`null\`.

| Command | Fields |
| --- | --- |
| \`ls\` | \`name agent state pid cwd\` |
| \`send\`, \`messages\` | \`id from to text state reason\` |
| \`requests\` | \`id pane kind text\` |
| \`usage\` | \`name input output cacheRead cacheWrite total costUsd\`; with \`--agent\`, one object |
| \`task list\` | \`id title state owner after\`; \`task add\` prints that one object |
| \`claims\` | \`id text status state results\` |
| \`events\` | one object a line, with a \`type\` of \`pane\`, \`message\` or \`request\` |

| Variable | Meaning |
| --- | --- |
| \`HUDDLE_HOME\` | Holds all state, sockets and the user's config, in place of the platform's folders |
| \`HUDDLE_PANE\` | Set in a pane: the name that it started with |

## MCP tools

Each agent gets huddle's MCP server, and is offered the tools that its role can use. None raises a permission prompt, and
none answers a request.

| Tool | Arguments | What the model is told |
| --- | --- | --- |
${formatToolRows().join('\n')}
`;
  await expect(page).toMatchFileSnapshot('../../../docs/commands.md');
});
