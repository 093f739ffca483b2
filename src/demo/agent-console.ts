import wrapAnsi from 'wrap-ansi';
import { SCRIPTED_PROMPT } from '../agents/scripted/events';
import { escapeInvisibleCharacters, formatSingleLine } from '../lib/text/escape-characters';
import { InputDecoder } from '../terminal/input/input-decoder';
import type { InputEvent } from '../terminal/input/input-event';

const { stdin, stdout } = process;
const MAX_LINE_COUNT = 200;
const LABEL_COLS = 35;

/** The scripted agent's screen: a label, the transcript, and an input box or a dialog. */
export class AgentConsole {
  #lines: string[] = [];
  #draft = '';
  #dialog: { readonly title: string; answer(isApproved: boolean): void } | undefined;

  constructor(private readonly submit: (text: string) => void) {
    const decoder = new InputDecoder((event) => {
      if (event.type !== 'report') this.#handleInput(event);
    });
    stdin.setRawMode(true).on('data', (data: Buffer) => decoder.push(data));
    stdout.on('resize', () => this.#draw()).write('\x1b[?2004h');
    this.#draw();
  }

  reportStatus(state: 'idle' | 'working' | 'blocked'): void {
    stdout.write(`\x1b]7501;state=${state}:app=scripted\x1b\\`);
  }

  printLine(marker: string, text: string): void {
    this.#lines = [
      ...this.#lines,
      ...`${marker} ${escapeInvisibleCharacters(text.slice(0, 1000))}`.split('\n'),
      '',
    ].slice(-MAX_LINE_COUNT);
    this.#draw();
  }

  /** Enter approves, as in the real agents' dialogs. */
  showDialog(dialog: { title: string; answer(isApproved: boolean): void } | undefined): void {
    this.#dialog = dialog;
    this.reportStatus(dialog ? 'blocked' : 'working');
    this.#draw();
  }

  #handleInput(event: InputEvent): void {
    const key = event.type === 'key' ? event.key : undefined;
    if (event.type === 'key' && event.ctrl && key === 'c') process.exit(0);
    if (this.#dialog) {
      if (key === 'enter' || key === 'escape') this.#dialog.answer(key === 'enter');
    } else if (key === 'enter') {
      const text = this.#draft;
      this.#draft = '';
      if (text !== '') this.submit(text);
    } else if (key === 'backspace') {
      this.#draft = [...this.#draft].slice(0, -1).join('');
    } else if (event.type === 'key' || event.type === 'paste') {
      this.#draft += event.text?.replaceAll('\r', '\n') ?? '';
    }
    this.#draw();
  }

  #draw(): void {
    const { columns, rows } = stdout;
    const wrapped = this.#lines.flatMap((line) =>
      wrapAnsi(line, columns, { hard: true, trim: false }).split('\n'),
    );
    const availableRows = Math.max(0, rows - 4);
    const body = availableRows > 0 ? wrapped.slice(-availableRows) : [];
    const draft =
      this.#draft === ''
        ? '\x1b7\x1b[2mType here\x1b[m\x1b8'
        : formatSingleLine(this.#draft.slice(-(columns - 4)));
    const box = this.#dialog
      ? `\x1b[1m${formatSingleLine(this.#dialog.title)}?\x1b[m Enter: yes, Esc: no`
      : `${SCRIPTED_PROMPT} ${draft}`;
    const top = [
      `\x1b[7m Scripted agent \x1b[m${columns < LABEL_COLS ? '' : ' no model is called'}`,
      '',
      ...body,
    ].join('\r\n');
    stdout.write(
      `\x1b[?2026h\x1b[?7l\x1b[H\x1b[J${top}\x1b[${rows - 1}H\x1b[2m${'─'.repeat(columns)}\x1b[m\x1b[${rows}H\x1b[K${box}\x1b[?2026l`,
    );
  }
}
