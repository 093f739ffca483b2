import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import which from 'which';
import { quoteShellWords } from '../../../src/lib/text/shell-quoting';

const CHARACTERS = [...'a1é@%+=:,./-_~ \n\t\'"\\$`!*?[](){}<>|&;#^'];
const randomWords = await fc.sample(fc.string({ unit: fc.constantFrom(...CHARACTERS), maxLength: 6 }), {
  seed: 1,
  numRuns: 2000,
});

test.each(['sh', 'bash', 'zsh', 'fish'].filter((shell) => which.sync(shell, { nothrow: true })))(
  '%s reads quoted words back unchanged',
  (shell) => {
    const words = ['', '%self', '=ls', ...randomWords];
    const command = quoteShellWords('printf', '%s\\0', ...words);
    const output = execFileSync(shell, ['-c', command], {
      encoding: 'utf8',
      env: { PATH: process.env.PATH, HOME: '/dev/null' },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    expect(output.split('\0').slice(0, -1)).toEqual(words);
  },
);
