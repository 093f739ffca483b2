import { expect, test } from 'vitest';
import { LineSplitter } from '../../../src/lib/line-splitter';

test('lines do not depend on the chunk boundary, or on the reuse of a chunk', () => {
  const text = 'one\n\n😀 \u2028 two\r\nunterminated';
  for (let splitIndex = 0; splitIndex <= Buffer.byteLength(text); splitIndex += 1) {
    const bytes = Buffer.from(text);
    const splitter = new LineSplitter();
    const lines = [bytes.subarray(0, splitIndex), bytes.subarray(splitIndex)].flatMap((chunk) => {
      const completedLines = splitter.push(chunk).map(String);
      chunk.fill(0);
      return completedLines;
    });
    expect(lines).toEqual(['one', '', '😀 \u2028 two\r']);
    expect(splitter.flush().toString()).toBe('unterminated');
  }
});

test('an unterminated line is truncated to maxPendingBytes', () => {
  const splitter = new LineSplitter(4);
  for (const chunk of ['abc', 'def', 'ghi']) splitter.push(Buffer.from(chunk));
  expect(splitter.push(Buffer.from('\nnext\n')).map(String)).toEqual(['abcd', 'next']);
});
