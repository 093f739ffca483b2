import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatArguments, getFlags, getOperands, parseArguments } from '../../../../src/agents/shared/flags';

const SYNTAX = {
  aliases: { '-m': '--model' },
  allowsAttachedShortValue: true,
  getMaxValueCount: (name) => ({ '--model': 1, '--files': Number.POSITIVE_INFINITY })[name] ?? 0,
};

test.each([
  [['-m', 'big', 'hello'], { '--model': ['big'] }, ['hello']],
  [['-mbig', '--quiet', 'hello'], { '--model': ['big'], '--quiet': [] }, ['hello']],
  [['--model=a=b', 'hello'], { '--model': ['a=b'] }, ['hello']],
  [['--model', '--quiet'], { '--model': [], '--quiet': [] }, []],
  [['--model', '- a list item'], { '--model': ['- a list item'] }, []],
  [['--files', 'a', 'b', '--', '-m', '--'], { '--files': ['a', 'b'] }, ['-m', '--']],
])('%j has the flags %j and the operands %j', (words, flags, operands) => {
  const args = parseArguments(words, SYNTAX);
  expect(Object.fromEntries(getFlags(args).map(({ name, values }) => [name, values]))).toEqual(flags);
  expect(getOperands(args)).toEqual(operands);
});

test('formatting parsed arguments returns the original words', () => {
  const word = fc.constantFrom('-m', '-mx', '--model=', '--files', '--quiet', '--', '-', '', 'operand');
  const property = fc.property(fc.array(word), (words) => {
    expect(formatArguments(parseArguments(words, SYNTAX))).toEqual(words);
  });
  fc.assert(property, { seed: 1 });
});
