import { expect, test } from 'vitest';
import {
  buildArgv,
  buildResumeCommandLine,
  buildServerArgv,
  isInteractive,
  parseCommandLine,
} from '../../../../src/agents/codex/command-line';
import { createConfigFlag, parseConfigFlag } from '../../../../src/agents/codex/config-flags';
import { extractPermissions } from '../../../../src/agents/codex/permissions';

const parseLine = (line) => parseCommandLine(line.split(' '));

test.for([
  ['codex', true],
  ['codex -m exec', true],
  ['codex -- exec', true],
  ['codex fork --last', true],
  ['npx -y @openai/codex@latest resume', true],
  ['codex --version', false],
  ['codex resume -h', false],
  ['codex -c a=b exec hello', false],
  ['codex login status', false],
])('%s is interactive: %s', ([line, expected]) => {
  expect(isInteractive(parseLine(line))).toBe(expected);
});

test.for([
  ['codex -mbig hello', 'codex resume ID --model=big'],
  ['codex hello -i a.png b.png --search', 'codex resume ID --search'],
  ['codex resume --last hello', 'codex resume ID'],
  ['npx -y @openai/codex fork OLD hello -c a=b=c', 'npx -y @openai/codex resume ID --config=a=b=c'],
])('%s resumes as %s', ([line, expected]) => {
  expect(buildArgv(buildResumeCommandLine(parseLine(line), 'ID')).join(' ')).toBe(expected);
});

test("permission flags move off the TUI's command line and override config flags, which also reach the server", () => {
  const original = parseLine(
    'codex -s read-only -c sandbox_mode=workspace-write -c approval_policy="never" --add-dir ../b -a typo',
  );
  const { commandLine, permissionParams } = extractPermissions(original, '/src/a');
  expect(permissionParams).toEqual({
    sandbox: 'read-only',
    approvalPolicy: 'never',
    runtimeWorkspaceRoots: ['/src/a', '/src/b'],
  });
  expect(buildArgv(commandLine)).toEqual(['codex', '--ask-for-approval=typo']);
  expect(buildServerArgv(original, [])).toContain('--config=approval_policy="never"');
});

test('any value round-trips through a config flag', () => {
  const value = { 'a.b "c"': ['line\nbreak \\ \x1b \x7f \u2028 😀', 1, true] };
  expect(parseConfigFlag(createConfigFlag('key', value))).toEqual({ key: 'key', value });
});
