import * as fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Emulator } from '../../../../src/terminal/emulator';
import type { DecodedInput } from '../../../../src/terminal/input/decode-event';
import { encodeInput } from '../../../../src/terminal/input/encode-input';
import { InputDecoder } from '../../../../src/terminal/input/input-decoder';
import { getKeyChord, type InputEvent } from '../../../../src/terminal/input/input-event';
import { splitAtOffsets } from '../arbitraries';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function decodeInput(...chunks: (string | Buffer)[]): DecodedInput[] {
  const events: DecodedInput[] = [];
  const decoder = new InputDecoder((event) => events.push(event));
  for (const chunk of chunks) decoder.push(Buffer.from(chunk));
  vi.runAllTimers();
  return events;
}

/** What a program that has sent `request` receives when the outer terminal sends `typed`. */
function relayInput(typed: string, request = ''): string {
  const emulator = new Emulator({ cols: 2, rows: 1 });
  emulator.write(request);
  const events = decodeInput(typed).filter((event): event is InputEvent => event.type !== 'report');
  return Buffer.concat(events.map((event) => encodeInput(event, emulator.modes))).toString();
}

const KITTY = '\x1b[>1u';
const MODIFY_OTHER_KEYS = '\x1b[>4;2m';

/** The chord, then its bytes: legacy, modifyOtherKeys, kitty. */
const KEYS = [
  ['a', 'a', 'a', 'a'],
  ['G', 'G', 'G', 'G'],
  ['端', '端', '端', '端'],
  ['space', ' ', ' ', ' '],
  ['enter', '\r', '\r', '\r'],
  ['backspace', '\x7f', '\x7f', '\x7f'],
  ['escape', '\x1b', '\x1b', '\x1b[27u'],
  ['shift+tab', '\x1b[Z', '\x1b[Z', '\x1b[9;2u'],
  ['ctrl+c', '\x03', '\x1b[27;5;99~', '\x1b[99;5u'],
  ['ctrl+\\', '\x1c', '\x1b[27;5;92~', '\x1b[92;5u'],
  ['ctrl+space', '\0', '\x1b[27;5;32~', '\x1b[32;5u'],
  ['alt+1', '\x1b1', '\x1b[27;3;49~', '\x1b[49;3u'],
  ['alt+[', '\x1b[', '\x1b[27;3;91~', '\x1b[91;3u'],
  ['alt+shift+p', '\x1bP', '\x1b[27;4;80~', '\x1b[112;4u'],
  ['alt+enter', '\x1b\r', '\x1b[27;3;13~', '\x1b[13;3u'],
  ['ctrl+alt+x', '\x1b\x18', '\x1b[27;7;120~', '\x1b[120;7u'],
  ['up', '\x1b[A', '\x1b[A', '\x1b[A'],
  ['ctrl+left', '\x1b[1;5D', '\x1b[1;5D', '\x1b[1;5D'],
  ['shift+delete', '\x1b[3;2~', '\x1b[3;2~', '\x1b[3;2~'],
  ['f3', '\x1bOR', '\x1bOR', '\x1b[13~'],
  ['f12', '\x1b[24~', '\x1b[24~', '\x1b[24~'],
] as const;

describe('keys', () => {
  test.for(KEYS)('%s is converted from any encoding to any other', ([name, ...encodings]) => {
    for (const typed of encodings) {
      expect(decodeInput(typed).map((event) => event.type === 'key' && getKeyChord(event))).toEqual([name]);
      expect(['', MODIFY_OTHER_KEYS, KITTY].map((request) => relayInput(typed, request))).toEqual(encodings);
    }
  });

  test('every control character passes unchanged, with and without Alt', () => {
    for (let code = 0; code < 0x80; code++) {
      const char = String.fromCharCode(code);
      expect([relayInput(char), relayInput(`\x1b${char}`)]).toEqual([char, `\x1b${char}`]);
    }
  });

  test('Shift+Enter is a line feed to a program without extended key reporting', () => {
    const received = ['', '\x1b[>4;1m', KITTY].map((request) => relayInput('\x1b[13;2u', request));
    expect(received).toEqual(['\n', '\x1b[27;2;13~', '\x1b[13;2u']);
  });

  test.for([
    ['arrows in application mode', '\x1b[A', '\x1b[?1h', '\x1bOA'],
    ['Ctrl+C on a Cyrillic layout', '\x1b[1089::99;5u', '', '\x03'],
    ['Ctrl+C with Num Lock on', '\x1b[99;133u', '', '\x03'],
    ["the keypad's Enter", '\x1b[57414u', '', '\r'],
    ['Alt and a shifted symbol', '\x1b[44:60;4u', '', '\x1b<'],
    ['a shifted symbol under modifyOtherKeys', '\x1b[27;2;63~', KITTY, '?'],
    ["tmux's Home", '\x1b[1~', '', '\x1b[H'],
    ['a release, as nothing', '\x1b[97;1:3u', '', ''],
    ['text, to a program that wants every key', 'A', '\x1b[>29u', '\x1b[97:65;2;65u'],
  ] as const)('%s', ([, typed, request, expected]) => expect(relayInput(typed, request)).toBe(expected));
});

test.for([
  ['focus, not enabled', '\x1b[I', '', ''],
  ['focus', '\x1b[I\x1b[O', '\x1b[?1004h', '\x1b[I\x1b[O'],
  ['a click, not enabled', '\x1b[<0;3;4M', '', ''],
  ['a click', '\x1b[<16;300;4M\x1b[<0;3;4m', '\x1b[?1000;1006h', '\x1b[<16;300;4M\x1b[<0;3;4m'],
  ['a click in the old encoding', '\x1b[<2;3;4M\x1b[M##$', '\x1b[?1000h', '\x1b[M"#$\x1b[M##$'],
  ['a drag but no hover', '\x1b[<32;3;4M\x1b[<35;3;4M', '\x1b[?1002;1006h', '\x1b[<32;3;4M'],
  ['the wheel', '\x1b[<65;1;1M', '\x1b[?1003;1006h', '\x1b[<65;1;1M'],
  ['the wheel in a pager', '\x1b[<64;1;1M', '\x1b[?1049h', '\x1b[A\x1b[A\x1b[A'],
  ['a paste, unbracketed', '\x1b[200~a\nb\x1b[201~', '', 'a\rb'],
  ['replies, as nothing', '\x1b]11;rgb:0/0/0\x07\x1bP>|x\x1b\\\x1b[?62c\x1b[?5u\x1b[12;3R', '', ''],
] as const)('%s is encoded for the modes that the program enabled', ([, typed, request, expected]) => {
  expect(relayInput(typed, request)).toBe(expected);
});

test('a paste produces no key events, even for the prefix', () => {
  expect(decodeInput('\x1b[200~\x1cq\x1b[A\x1b[201~')).toEqual([{ type: 'paste', text: '\x1cq\x1b[A' }]);
});

test('a paste cannot end its own bracket', () => {
  const emulator = new Emulator({ cols: 2, rows: 1 });
  emulator.write('\x1b[?2004h');
  const sent = encodeInput({ type: 'paste', text: 'a\x1b[20\x1b[201~1~\x9b201~\x03\tb\n' }, emulator.modes);
  expect(sent.toString()).toBe('\x1b[200~a[20[201~1~201~\tb\n\x1b[201~');
});

test('a paste without its end marker is emitted after a timeout', () => {
  expect(decodeInput('\x1b[200~half')).toEqual([{ type: 'paste', text: 'half' }]);
});

test('events do not depend on chunk boundaries', async () => {
  const nonKeySequences = [
    '\x1b[<0;3;4M',
    '\x1b[M #$',
    '\x1b[I',
    '\x1b[200~端\x1b[20\x1b[201~',
    '\x1b]10;rgb:1/2/3\x1b\\',
    '🚀',
  ];
  const unambiguous = KEYS.flatMap(([, ...encodings]) => encodings).filter((key) => !/^\x1b[[P]?$/.test(key));
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...unambiguous, ...nonKeySequences, ...nonKeySequences)),
      fc.array(fc.nat()),
      (typed, offsets) => {
        expect(decodeInput(...splitAtOffsets(Buffer.from(typed.join('')), offsets))).toEqual(
          typed.flatMap((sequence) => decodeInput(sequence)),
        );
      },
    ),
    { seed: 6, numRuns: 500 },
  );
});

test('after any bytes, the keyboard still works', async () => {
  const noise = fc.string({ unit: fc.constantFrom(...'\x1b\x1b[[]OPM<;:019u~\x07\\\xff'), size: 'medium' });
  await fc.assert(
    fc.property(noise, (bytes) => {
      let lastEvent: DecodedInput | undefined;
      const decoder = new InputDecoder((event) => {
        lastEvent = event;
      });
      decoder.push(Buffer.from(bytes, 'latin1'));
      vi.runAllTimers();
      decoder.push(Buffer.from('z'));
      expect(lastEvent).toMatchObject({ key: 'z', text: 'z' });
    }),
    { seed: 7, numRuns: 500 },
  );
});
