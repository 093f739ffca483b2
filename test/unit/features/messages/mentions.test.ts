import { expect, test } from 'vitest';
import { extractReplyMessages, parseAddressedText } from '../../../../src/features/messages/mentions';

const extractMessages = (reply) =>
  extractReplyMessages(reply, (name) => ['builder', 'scope', 'tests'].includes(name.toLowerCase()));

test.each([
  ['@builder run it', ['builder'], 'run it'],
  ['  @a @b, @c: run it', ['a', 'b', 'c'], 'run it'],
  ['@builder: @tests fails', ['builder'], '@tests fails'],
  ['@builder @src/login.ts is wrong', ['builder'], '@src/login.ts is wrong'],
  ['@builder\n    indented\nlines\n', ['builder'], '    indented\nlines\n'],
  ['@prüfer_2- hi', ['prüfer_2-'], 'hi'],
  ['@builder', ['builder'], ''],
])('the line %j is addressed to %j', (line, to, text) => {
  expect(parseAddressedText(line)).toEqual({ to, text });
});

test.each(['', 'hello @builder', '@ hello', '@scope/package is broken'])(
  'the line %j has no recipient',
  (line) => {
    expect(() => parseAddressedText(line)).toThrow('Start with who it is for');
  },
);

test.each([
  'I will ask @builder about it.',
  'First line\n@builder is on the second line of a paragraph.',
  '- @builder in a list',
  '1. Step\n\n   @builder inside the item',
  '```\n\n@builder in a fence\n\n```',
  '~~~\n@builder in a fence that is never closed',
  '    @builder in indented code',
  '> @builder in a quote',
  '# @builder in a heading',
  '`@builder` as code',
  'builder@example.com wrote',
  '@builder.example.com is down',
  '@scope/package is out of date',
  "@builder's work is done",
  '@nobody is not a pane',
  '@builder',
])('nothing is routed from %j', (reply) => {
  expect(extractMessages(reply)).toEqual([]);
});

test.each([
  '@Builder: go on',
  '**@Builder** go on',
  '**@Builder:** go on',
  '__@Builder__: go on',
  '@Builder, go on',
])('the paragraph %j is routed', (paragraph) => {
  expect(extractMessages(`Done.\r\n\r\n${paragraph}`)).toEqual([{ to: ['Builder'], text: 'go on' }]);
});

test('a message includes code and lists, and ends at the next paragraph that starts with a mention', () => {
  const body = 'Use this:\n\n```sh\n@tests\tnot a name\n```\n\n- one\n- two';
  expect(extractMessages(`Intro.\n\n@builder ${body}\n\n@tests @builder run it`)).toEqual([
    { to: ['builder'], text: body },
    { to: ['tests', 'builder'], text: 'run it' },
  ]);
});
