import { expect, test } from 'vitest';
import { parseForwardingInput } from '../../../../src/features/requests/forwarding-input';
import { reviewPlan } from '../../../../src/features/requests/plan-review';
import { diffTexts } from '../../../../src/features/requests/text-diff';

test.each([
  [
    'file paths',
    'Edit `routes.ts`.',
    'Use Node.js for sign-in and/or sign-up, as on https://example.com/docs/auth.',
  ],
  ['file paths', 'All of it goes in src/auth.', 'Touch the auth module.'],
  ['agreed behaviour', 'A wrong password returns 401.', 'Improve the login.'],
  ['constraints', "Don't change the schema.", 'Change the schema.'],
  ['acceptance criteria', '## Verification\n\nRun it.', 'Add a test helper.'],
])('the review finds %s in "%s"', (sectionName, textWithSection, textWithoutSection) => {
  expect(reviewPlan(textWithSection).lacks).not.toContain(sectionName);
  expect(reviewPlan(textWithoutSection).lacks).toContain(sectionName);
});

test('the review lists open questions, and ignores code and headings', () => {
  const plan = [
    '## Why change it?',
    'Use `user?.name` and `a ? b : c`, at /login?next=home.',
    '```ts\n// is this right?\n```',
    '- Should sessions expire? I assumed not.',
    'The limit is TBD.',
    '## Open questions',
    '1. Which table holds passwords',
    '   since there are two',
    '## Questions',
    'None.',
    '## Steps',
    '- Build it.',
  ].join('\n');
  expect(reviewPlan(plan).questions).toEqual([
    'Should sessions expire? I assumed not.',
    'The limit is TBD.',
    'Which table holds passwords',
  ]);
});

test.each([
  ['Decision: use the users table.', false],
  ['- Decision: use the users table.', false],
  ['  - **Decided:** use the users table.', false],
  ['\n**Decision:**\nUse the users table.', false],
  ['-> the users table', false],
  ['Decision: TBD', true],
  ['Use the users table.', true],
  ['\n> Use the users table.', true],
  ['- [x] Which hash to use', true],
])('%j under an open question is not another question', (addition, staysOpen) => {
  const plan = `## Open questions\n- Which table holds passwords?\n${addition}\n- Whether sessions expire`;
  expect(reviewPlan(plan).questions).toEqual([
    ...(staysOpen ? ['Which table holds passwords?'] : []),
    'Whether sessions expire',
  ]);
});

test.each([
  ['builder', ['builder'], ''],
  [' a, b c ', ['a', 'b', 'c'], ''],
  ['a b: see http://x: twice', ['a', 'b'], 'see http://x: twice'],
  ['@a @b ask @c: soon', ['a', 'b'], 'ask @c: soon'],
  ['@a: soon', ['a'], 'soon'],
  ['', [], ''],
])('the forwarding input parser splits "%s"', (line, to, note) => {
  expect(parseForwardingInput(line)).toEqual({ to, note });
});

test('the diff ignores a trailing newline, and is undefined for a complete rewrite', () => {
  expect(diffTexts('a\nb', 'a\nb\nc\n')).toMatchObject({ added: 1, removed: 0 });
  expect(diffTexts('a\n'.repeat(2000), 'b\n'.repeat(2000))).toBeUndefined();
});
