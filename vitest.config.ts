import { defineConfig } from 'vitest/config';

// The timeouts only end a test that hangs: every test waits for a condition.
const endToEndOptions = {
  globalSetup: 'test/support/build.ts',
  testTimeout: 180_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 60_000, interval: 20 } },
};

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.{ts,tsx}'], testTimeout: 60_000 } },
      { test: { name: 'app', include: ['test/app/**/*.test.ts'], ...endToEndOptions } },
      {
        test: {
          name: 'install',
          include: ['test/install/*.test.ts'],
          ...endToEndOptions,
          hookTimeout: 900_000,
        },
      },
      {
        test: { name: 'soak', include: ['test/soak/*.test.ts'], ...endToEndOptions, testTimeout: 1_800_000 },
      },
      { test: { name: 'picture', include: ['test/picture/*.test.ts'], ...endToEndOptions } },
      { test: { name: 'send', include: ['test/bench/send.test.ts'], ...endToEndOptions } },
      {
        test: {
          name: 'agents',
          include: ['test/agents/*.test.ts'],
          ...endToEndOptions,
          // On a slow machine, a first prompt to opencode sometimes never reaches the model. A failed assertion is never retried.
          retry: { count: 2, condition: /timed out/i },
        },
      },
    ],
  },
});
