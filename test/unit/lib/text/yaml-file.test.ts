import { expect, test } from 'vitest';
import * as z from 'zod';
import { parseYaml } from '../../../../src/lib/text/yaml-file';

const Schema = z.strictObject({
  panes: z.record(
    z.string(),
    z.strictObject({ run: z.string(), inbound: z.enum(['accept', 'hold']).optional() }),
  ),
});
const readYaml = (text, encoding = 'utf8') =>
  parseYaml('team.yaml', Buffer.from(text, encoding), Schema).value;

test('a byte order mark, CRLF and comments change nothing', () => {
  expect(readYaml('\ufeff# ours\r\npanes:\r\n  a:\r\n    run: sh # a shell\r\n')).toEqual({
    panes: { a: { run: 'sh' } },
  });
});

test.each([
  ['panes:\n  a:\n    rnu: sh', 'team.yaml:3:5: "rnu" is not a setting here. Did you mean "run"?'],
  [
    'panes:\n  a: { run: sh, inbond: hold }',
    'team.yaml:2:17: "inbond" is not a setting here. Did you mean "inbound"?',
  ],
  ['panes:\n  a:\n    run: sh\n    inbound: never', /^team.yaml:4:14: panes.a.inbound: .*"accept"\|"hold"/],
  ['panes:\n  a:\n    inbound: hold', /^team.yaml:2:3: panes.a.run: /],
  ['panes:\n\ta: 1', /^team.yaml:2:1: Tabs/],
])('the mistake in %j is placed and explained', (text, error) => {
  expect(() => readYaml(text)).toThrow(error);
});

test('another encoding is refused rather than misread', () => {
  expect(() => readYaml('panes: {é: {run: sh}}', 'latin1')).toThrow('team.yaml:1:9: this is not UTF-8');
});
