import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createLogger } from '../../../src/server/log';

test.each([
  ['is not valid JSON', () => JSON.parse('private')],
  [
    'is not valid JSON',
    () => JSON.parse('{"text": "some words", "key":\nprivate, "more": "and more words"}'),
  ],
  ['without null bytes', () => spawnSync('sh', [], { env: { KEY: 'private\0' } })],
  ['must be of type', () => Buffer.alloc('private')],
])('the log says that data %s, and does not quote it', (cause, throwError) => {
  const directory = mkdtempSync(join(tmpdir(), 'huddle-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  try {
    throwError();
  } catch (error) {
    expect(error.message).toContain('private');
    createLogger(join(directory, 'log'))(`fault: ${error.stack}`);
  }
  const [message, ...frames] = readFileSync(join(directory, 'log'), 'utf8').split(/^ +at /m);
  expect(message).toContain(cause);
  expect(message).not.toContain('private');
  expect(frames.join()).toContain('log.test.ts');
});
