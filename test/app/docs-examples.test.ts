import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { scripts } from '../../package.json';
import { createSandbox, ROOT } from '../support/sandbox';
import { waitUntil } from '../support/wait-until';
import { createRepository } from './support/repository';

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];

function listCodeBlocks(page) {
  const blocks = [];
  marked.walkTokens(marked.lexer(readFileSync(join(ROOT, page), 'utf8')), ({ type, lang = '', text }) => {
    if (type === 'code') blocks.push({ page, lang, text });
  });
  return blocks;
}

/** Creates the project and the programs that `examples` assume. */
function createExampleSandbox(examples) {
  const sandbox = createSandbox();
  sandbox.installHuddle();
  createRepository(sandbox, {
    'ARCHITECTURE.md': 'Use no ORM.\n',
    'notes.md': '# Notes\n\nSaturday.\nThe library has approved our use of the room.\n',
    'src/index.ts': '',
  });
  // The examples give the agents no work, so each is a stub that blocks on its input.
  for (const program of ['claude', ...(examples.match(/codex|gemini|opencode/g) ?? [])])
    sandbox.installScript(program, '[ "$1" = export ] && exec cat ~/export.json; [ -t 0 ] && exec cat');
  // A template can also select the scripted agent, and passes it no script.
  const script = sandbox.writeFile('script.json', { rules: [] });
  sandbox.installScript('huddle-scripted-agent', `exec node '${ROOT}dist/scripted-agent.js' ${script}`);
  sandbox.installScript('npm', '[ "$1" = ci ] || exec cat');
  // ssh.test.ts tests the real ssh.
  sandbox.installScript('ssh', `cd ${sandbox.rootDirectory}; exec sh -c "$3"`);

  const usage = { input_tokens: 5, output_tokens: 7 };
  for (const id of ['session', 'session/subagents/agent']) {
    const request = { type: 'assistant', requestId: id, message: { id, model: 'model', usage } };
    sandbox.writeFile(`home/.claude/projects/project/${id}.jsonl`, `${JSON.stringify(request)}\n`);
  }
  const tokens = { input: 5, output: 7, reasoning: 0, cache: { read: 0, write: 0 } };
  const info = { modelID: 'model', time: { created: 1 }, tokens };
  sandbox.writeFile('home/export.json', { messages: [{ info }] });
  mkdirSync(sandbox.getPath('home/.local/share/opencode'), { recursive: true });
  const db = new DatabaseSync(sandbox.getPath('home/.local/share/opencode/opencode.db'));
  db.exec(`CREATE TABLE message (data); INSERT INTO message VALUES ('${JSON.stringify(info)}')`);
  db.close();
  return sandbox;
}

/** Runs `line` in a terminal, and detaches if huddle attaches to it. */
async function expectCommandSuccess(sandbox, line) {
  const terminal = sandbox.openTerminal(['bash', '-eo', 'pipefail', '-c', line]);
  await waitUntil(
    line,
    () => terminal.exitCode !== undefined || terminal.hasText('undelivered'),
    () => terminal.getText(),
  );
  terminal.typeAfterPrefix('d');
  expect(await terminal.exited, `${line}\n${terminal.getText()}`).toBe(0);
  expect(terminal.getText(), line).not.toMatch(/^huddle: /m);
  if (line.startsWith('huddle up')) await sandbox.waitForRows('ls', (panes) => panes.every(({ pid }) => pid));
}

/** Checks only that each npm script in `line` exists, since running it is too slow. micromamba installs the benchmark's other targets. */
function expectKnownNpmScripts(line) {
  for (const command of line.replace(/#.*/, '').split('&&')) {
    const [program, verb, script] = command.trim().split(/\s+/);
    if (program === 'micromamba') continue;
    expect(program).toBe('npm');
    if (verb !== 'ci') expect(scripts).toHaveProperty([verb === 'run' ? script : verb]);
  }
}

/** `matches` recognizes a kind of code block, and `verify` runs it. */
const BLOCK_KINDS = {
  shell: {
    matches: ({ lang }) => lang === 'sh',
    async verify(sandbox, text) {
      for (const line of text.split(/(?<!\\)\n/)) {
        if (/^(npm|micromamba) /.test(line)) expectKnownNpmScripts(line);
        else await expectCommandSuccess(sandbox, line);
      }
    },
  },
  team: {
    matches: ({ lang, text }) => lang === 'yaml' && /^panes:/m.test(text),
    async verify(sandbox, text) {
      await sandbox.runHuddle(['down']);
      await expectCommandSuccess(
        sandbox,
        `huddle up --detach --team ${sandbox.writeFile('project/example.yaml', text)}`,
      );
    },
  },
  config: {
    matches: ({ lang }) => lang === 'yaml',
    async verify(sandbox, text) {
      sandbox.writeFile('huddle/config.yaml', text);
      expect(await sandbox.runJson('doctor')).toContainEqual(
        expect.objectContaining({ topic: 'config', level: 'ok' }),
      );
    },
  },
  theme: {
    matches: ({ lang, text }) => lang === 'json' && text.includes('"colors"'),
    async verify(sandbox, text) {
      sandbox.writeFile('huddle/themes/own.json', text);
      sandbox.writeFile('huddle/config.yaml', 'theme: own');
      const screen = sandbox.openHuddle(['up', 'shell=sh']);
      await screen.waitForText('undelivered');
      for (const color of Object.values(JSON.parse(text).colors))
        await waitUntil(color, () => screen.renderSvg().includes(color));
    },
  },
  results: {
    matches: ({ text }) => text.startsWith('- claim:'),
    async verify(sandbox, text) {
      const outcomes = await sandbox.runJson('claims', 'import', sandbox.writeFile('results.txt', text));
      expect(outcomes).toMatchObject([{ note: expect.stringMatching(/Recorded as confirmed\.$/) }]);
    },
  },
  errorMessage: {
    matches: ({ text }) => text.startsWith('huddle: huddle.yaml:'),
    async verify(sandbox, text) {
      sandbox.writeFile('project/huddle.yaml', 'panes:\n  a: { run: sh, role: planer }');
      expect(await sandbox.runHuddle(['check'])).toMatchObject({ status: 2, stderr: `${text}\n` });
    },
  },
  diagram: { matches: ({ lang, text }) => /^(text)?$/.test(lang) && /[⇄→─]/.test(text) },
};

const findBlockKind = (block) => Object.values(BLOCK_KINDS).find(({ matches }) => matches(block));

test('every block in the docs is of a kind that is verified here, or a diagram', () => {
  const blocks = PAGES.flatMap(listCodeBlocks);
  expect(blocks.filter((block) => !findBlockKind(block))).toEqual([]);
  expect(new Set(blocks.map(findBlockKind)).size).toBe(Object.keys(BLOCK_KINDS).length);
});

test.each(PAGES.filter((page) => listCodeBlocks(page).some((block) => findBlockKind(block)?.verify)))(
  'the examples of %s work, in order',
  async (page) => {
    const blocks = listCodeBlocks(page);
    const sandbox = createExampleSandbox(blocks.map(({ text }) => text).join());
    for (const block of blocks) await findBlockKind(block)?.verify?.(sandbox, block.text);
  },
);
