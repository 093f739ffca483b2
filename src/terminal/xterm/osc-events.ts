import type { EventEmitter } from 'node:events';
import { stripControlCharacters } from '../model/strip-control-characters';
import type { ProgramStatus } from '../model/terminal-view';
import type { Xterm } from './xterm';

/** Events from the escape sequences that do not draw: title, status, bell, notification and clipboard. */
export type OscEvents = {
  title: [text: string];
  status: [status: ProgramStatus];
  bell: [];
  notify: [text: string];
  clipboard: [text: string];
};

const MAX_TEXT_LENGTH = 1000;
const STATES: readonly string[] = ['idle', 'working', 'done', 'blocked', 'error', 'clear'];

function decodeBase64(text: string): string {
  return Buffer.from(text, 'base64').toString();
}

/** `a=1:b=2` */
function parseFields(text: string): Record<string, string | undefined> {
  return Object.fromEntries([...text.matchAll(/([^:=]+)=([^:]*)/g)].map(([, key, value]) => [key, value]));
}

function parseStatus(data: string): ProgramStatus | undefined {
  const { state = '', id = '', kind, msg } = parseFields(data);
  if (!STATES.includes(state)) return undefined;
  return {
    state: state as ProgramStatus['state'],
    id,
    ...(kind && { kind }),
    ...(msg && { message: stripControlCharacters(decodeBase64(msg), MAX_TEXT_LENGTH) }),
  };
}

function splitOnce(data: string): [string, string] {
  const [head = '', ...rest] = data.split(';');
  return [head, rest.join(';')];
}

export function registerOscEventHandlers(xterm: Xterm, events: Pick<EventEmitter<OscEvents>, 'emit'>): void {
  const registerOscHandler = (id: number, handleData: (data: string) => void) =>
    xterm.parser.registerOscHandler(id, (data) => {
      handleData(data);
      return true;
    });
  const emitNotification = (...parts: string[]) => {
    const text = parts.filter(Boolean).join(': ');
    if (text) events.emit('notify', stripControlCharacters(text, MAX_TEXT_LENGTH));
  };

  xterm.onTitleChange((title) => events.emit('title', stripControlCharacters(title, MAX_TEXT_LENGTH)));
  xterm.onBell(() => events.emit('bell'));
  registerOscHandler(7501, (data) => {
    const status = parseStatus(data);
    if (status) events.emit('status', status);
  });
  registerOscHandler(52, (data) => {
    const [, payload] = splitOnce(data);
    if (payload !== '?' && payload !== '') events.emit('clipboard', decodeBase64(payload));
  });
  // With a number first, OSC 9 is one of ConEmu's commands, such as a progress bar.
  registerOscHandler(9, (data) => /^\d+(;|$)/.test(data) || emitNotification(data));
  registerOscHandler(777, (data) => {
    const [command, rest] = splitOnce(data);
    if (command === 'notify') emitNotification(...splitOnce(rest));
  });

  // kitty sends a notification in parts, and d=0 says that more follow.
  const parts = { title: '', body: '' };
  registerOscHandler(99, (data) => {
    const [fields, payload] = splitOnce(data);
    const { p: part = 'title', d: done, e: encoded } = parseFields(fields);
    if (part === 'title' || part === 'body') {
      parts[part] = (parts[part] + (encoded === '1' ? decodeBase64(payload) : payload)).slice(
        0,
        MAX_TEXT_LENGTH,
      );
    }
    if (done === '0') return;
    emitNotification(parts.title, parts.body);
    parts.title = parts.body = '';
  });
}
