// Draws as an Ink-based agent does, 30 times a second: it erases its live rows and prints them all again.
import { writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { createRandomPicker, generateWords } from './text.mjs';

const FRAME_MS = 1000 / 30;
const FRAMES_PER_LINE = 6;

const pickRandom = createRandomPicker(Number(process.argv[2]));
const innerWidth = process.stdout.columns - 4;
const createColorizer = (rgb) => (text) => `\x1b[38;2;${rgb}m${text}\x1b[39m`;
const [muted, accent, success] = ['140;140;140', '220;120;90', '80;190;100'].map(createColorizer);

const staticRows = [
  ...Array.from(
    { length: Math.min(12, process.stdout.rows - 9) },
    (_, index) =>
      `  ${index % 2 ? success('✔') : muted('☐')} ${generateWords(pickRandom, 8).slice(0, innerWidth - 2)}`,
  ),
  muted(`╭${'─'.repeat(innerWidth)}╮`),
  `${muted('│')}${' \x1b[1m>\x1b[22m'}${' '.repeat(innerWidth - 2)}${muted('│')}`,
  muted(`╰${'─'.repeat(innerWidth)}╯`),
  '  \x1b[2m? for shortcuts\x1b[22m',
];
const eraseSequence = `${'\x1b[2K\x1b[1A'.repeat(staticRows.length + 2)}\x1b[2K\x1b[G`;

const startTime = performance.now();
let reply = '';
for (let frame = 1; ; frame++) {
  const committedRows = frame % FRAMES_PER_LINE === 0 ? [`${accent('●')} ${reply}`] : [];
  reply = `${committedRows.length ? '' : reply}${generateWords(pickRandom, 2)} `.slice(0, innerWidth);
  const spinner = `${accent(`${'⣾⣽⣻⢿⡿⣟⣯⣷'[frame % 8]} Working…`)} ${muted(`(frame ${frame} · esc to interrupt)`)}`;
  const rows = [...committedRows, `  ${reply}`, spinner, ...staticRows];
  writeSync(1, `\x1b[?2026h${frame > 1 ? eraseSequence : ''}${rows.join('\n')}\n\x1b[?2026l`);
  await sleep(Math.max(0, startTime + frame * FRAME_MS - performance.now()));
}
