import { expect, test } from 'vitest';
import { runWithStartupRetries } from '../../../../src/agents/opencode/startup-retry-policy';

async function runWithFailures(...failures) {
  let attemptCount = 0;
  const outcome = await runWithStartupRetries(async () => {
    const failure = failures[attemptCount++];
    if (failure) throw new Error(failure);
    return 'started';
  }).catch(({ message }) => message);
  return [attemptCount, outcome];
}

test('opencode is retried only after a database race, at most seven times', async () => {
  const locked = 'Unexpected error\n\ndatabase is locked';
  expect(await runWithFailures(locked, 'Failed query:\n CREATE TABLE `workspace`')).toEqual([3, 'started']);
  expect(await runWithFailures(locked, 'Config file is not valid')).toEqual([2, 'Config file is not valid']);
  expect(await runWithFailures(...Array(20).fill(locked))).toEqual([8, locked]);
});
