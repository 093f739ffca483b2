import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { generateJsonSchema } from '../../../../src/features/teams/schema';
import { parseTeam } from '../../../../src/features/teams/team-file';
import { TEMPLATES } from '../../../../src/features/teams/templates';

const directory = realpathSync(mkdtempSync(join(tmpdir(), 'huddle-')));
mkdirSync(join(directory, '.git'));
writeFileSync(join(directory, '.git/HEAD'), 'ref: refs/heads/main\n');
writeFileSync(join(directory, 'brief.md'), 'Use no ORM.');
afterAll(() => rmSync(directory, { recursive: true }));

const parseTeamText = (text) =>
  parseTeam('huddle.yaml', Buffer.from(text), directory, join(directory, 'config'));

const TEAM = `layout: main
brief: Use no ORM.
panes:
  planner: { run: claude, role: planner, talksTo: [builder], inbound: hold }
  builder: { run: codex, role: builder, worktree: auth, owns: [src/auth/**], budget: { usd: 10 } }
  tests:
    run: npm test -- --watch
    env: { PORT: 3000, CI: true }
`;

test('a team file becomes panes', () => {
  const { panes, layout } = parseTeamText(TEAM);
  expect(layout).toBe('main');
  expect(panes).toMatchObject([
    { name: 'planner', run: 'claude', cwd: directory, talksTo: ['builder'], inbound: 'hold' },
    { worktree: { name: 'auth' }, owns: { under: directory, paths: ['src/auth/**'] }, budget: { usd: 10 } },
    { run: 'npm test -- --watch', env: { PORT: '3000', CI: 'true' } },
  ]);
  expect(panes[0].instructions).toMatch(/smallest sound plan.*branch auth; owns src\/auth.*Use no ORM\.$/s);
});

test.each([
  ['a BOM and CRLF', `\ufeff${TEAM.replaceAll('\n', '\r\n')}`],
  ['comments', `# Ours\n---\n${TEAM.replace('panes:', 'panes: # three')}`],
  [
    'capitals in keys',
    TEAM.replace('panes', 'Panes').replaceAll('run', 'RUN').replace('talksTo', 'talks_to'),
  ],
  [
    'capitals in values',
    TEAM.replace('[builder]', '["@Builder"]').replace(/: (planner|hold|main)/g, (v) => v.toUpperCase()),
  ],
  ['one item for a list', TEAM.replace('[builder]', 'builder')],
  ['a number in quotes', TEAM.replace('usd: 10', 'usd: "10"')],
  ['a key with nothing after it', `${TEAM}    owns:\n`],
])('%s gives the same team', (_name, text) => {
  expect(parseTeamText(text).panes).toEqual(parseTeamText(TEAM).panes);
});

test.each([
  ['env: { A: 01234, B: 1.0, C: 0x10, D: True }', { env: { A: '01234', B: '1.0', C: '0x10', D: 'True' } }],
  ['worktree: no', { worktree: undefined }],
  ['worktree: Yes', { worktree: { name: '007' } }],
  ['owns: src/{a, b}, docs', { owns: { paths: ['src/{a, b}', 'docs'] } }],
  ['budget: { tokens: 2e6, usd: 1.50 }', { budget: { tokens: 2_000_000, usd: 1.5 } }],
  ['<<: { readOnly: true }', { readOnly: true }],
])('%s is parsed as intended', (line, pane) => {
  expect(parseTeamText(`panes:\n  007:\n    run: sh\n    ${line}`).panes).toMatchObject([
    { name: '007', ...pane },
  ]);
});

test.each([
  ['', '1:1: panes: name at least one pane'],
  ['panes:\n  a: { run: sh, rol: lead }', '2:17: "rol" is not a setting here. Did you mean "role"?'],
  ['panes:\n  a:\n    command: sh', '3:14: panes.a.command: write "run" instead.'],
  ['panes:\n  a: sh', '2:6: panes.a: write settings here, as in { run: claude }.'],
  ['panes:\n  a: { role: lead }', '2:3: panes.a.run: give the command'],
  [
    'panes:\n  a: { run: sh, role: planer }',
    '2:23: panes.a.role: "planer" is not a role. Did you mean "planner"?',
  ],
  ['panes:\n  a: { run: sh, inbound: no }', '2:26: panes.a.inbound: write one of accept, hold, refuse.'],
  [
    'panes:\n  ann: { run: sh }\n  b: { run: sh, talksTo: [anne] }',
    '3:27: panes.b.talksTo.0: "anne" is not a pane',
  ],
  ['panes:\n  a: { run: sh }\n  A: { run: sh }', '3:3: panes.A: The pane name "A" is taken'],
  ['panes:\n  all: { run: sh }', '2:3: panes.all: "all" is reserved'],
  ['panes:\n  a: { run: sh, cwd: nowhere }', '2:22: panes.a.cwd: there is no folder'],
  ['panes:\n  a: { run: sh, worktree: ../up }', '2:27: panes.a.worktree: write a branch name'],
  ['panes:\n  a: { run: sh, owns: [/etc] }', '2:17: panes.a.owns: write relative paths'],
  ['panes:\n  a: { run: sh, owns: [src\\auth] }', '2:17: panes.a.owns: write relative paths'],
  [
    'panes:\n  a: { run: sh, owns: [api, !api/a ] }',
    '2:36: panes.a.owns.1: put what starts with ! in quotes',
  ],
  [
    'panes:\n  a: { run: sh, budget: { tokens: 2.000 } }',
    '2:35: panes.a.budget.tokens: write a whole number',
  ],
  ['panes:\n  a:\n    run: sh\n    prompt: Fix #12 now', '4:17: YAML takes "#12 now" for a comment'],
  [
    'brief: brief.md\npanes:\n  a: { run: sh }',
    '1:8: brief: for the text of that file, write { file: brief.md }',
  ],
  ['brief: { file: gone.md }\npanes:\n  a: { run: sh }', '1:16: brief.file: there is no file'],
  ['panes:\n\ta: { run: sh }', '2:1: Tabs are not allowed'],
])('the error in %j has its position and cause', (text, message) => {
  expect(() => parseTeamText(text)).toThrow(`huddle.yaml:${message}`);
});

test("a file replaces a role's prompt, and keeps its limits", () => {
  mkdirSync(join(directory, '.huddle/roles'), { recursive: true });
  writeFileSync(join(directory, '.huddle/roles/Reviewer.md'), '\ufeffBe kind.\n');
  const [pane] = parseTeamText('panes: { a: { run: sh, role: reviewer, readOnly: false } }').panes;
  expect(pane).toMatchObject({ readOnly: true, instructions: '# Your role: reviewer\nBe kind.' });
});

test('a brief that is not UTF-8 is refused', () => {
  writeFileSync(join(directory, 'wide.md'), '\ufeffUse no ORM.', 'utf16le');
  expect(() => parseTeamText('brief: { file: wide.md }\npanes: { a: { run: sh } }')).toThrow(
    'wide.md is not UTF-8',
  );
});

test.each(TEMPLATES)('the template $name is a team file', (template) => {
  expect(parseTeamText(template.render(() => 'claude')).panes.length).toBeGreaterThan(1);
});

test('the published schema is the one that `huddle init` writes', () => {
  const published = readFileSync(new URL('../../../../docs/huddle.schema.json', import.meta.url), 'utf8');
  expect(JSON.parse(published)).toEqual(JSON.parse(generateJsonSchema()));
});
