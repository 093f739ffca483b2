import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AppServer } from '../../../../src/agents/codex/app-server';
import type { LaunchConfig } from '../../../../src/agents/contract';
import { createSandbox } from '../../../support/sandbox';

test("an app-server's standard error goes to a private file, and not into the logged reason", async () => {
  const sandbox = createSandbox();
  const launch: Partial<LaunchConfig> = {
    cwd: sandbox.project,
    env: sandbox.env,
    dataDirectory: sandbox.rootDirectory,
  };
  const [reason] = await once(new AppServer(['sh', '-c', 'echo sk-private >&2; exit 1'], launch), 'exit');
  expect(reason).not.toContain('sk-private');
  const [, file] = /standard error is in (.*)\.$/.exec(reason);
  expect(readFileSync(file, 'utf8')).toBe('sk-private\n');
  expect(statSync(file).mode & 0o777).toBe(0o600);
});
