import { stripVTControlCharacters } from 'node:util';
import { LineSplitter } from '../../lib/line-splitter';
import { MAX_TEXT_BYTES } from '../contract';

/** Returns a function that maps a program's next output chunk to the plain-text lines that it completes. */
export function createOutputLineReader(): (data: Buffer) => string[] {
  // An unbounded line is truncated above the message size limit, so that it is still refused as too long.
  const splitter = new LineSplitter(MAX_TEXT_BYTES * 2);
  // Only the text after the last carriage return is visible, as in a progress bar.
  return (data) =>
    splitter
      .push(data)
      .map((line) => stripVTControlCharacters(line.toString()).trimEnd().split('\r').at(-1) ?? '');
}
