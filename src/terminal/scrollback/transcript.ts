import type { ScrollbackPage } from './scrollback-page';

/** A terminal's text as one string, with wrapped rows joined. Row `firstRow + n` begins at `offsets[n]`. */
export type TerminalTranscript = {
  readonly text: string;
  readonly firstRow: number;
  readonly offsets: readonly number[];
};

export function buildTranscript(pages: readonly ScrollbackPage[]): TerminalTranscript {
  const units = new Uint16Array(pages.reduce((sum, page) => sum + page.textLength, 0));
  const offsets: number[] = [];
  const length = pages.reduce((end, page) => page.writeText(units, end, offsets), 0);
  const text = Buffer.from(units.buffer, 0, length * units.BYTES_PER_ELEMENT).toString('utf16le');
  return { text, firstRow: pages[0]?.firstRow ?? 0, offsets };
}
