import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, test, vi } from 'vitest';
import { Emulator } from '../../../src/terminal/emulator';
import getTextWidth from '../../../src/terminal/model/text-width';
import { SynchronizedOutputBuffer } from '../../../src/terminal/synchronized-output-buffer';
import { BufferLine } from '../../../src/terminal/xterm/xterm';
import { waitForAssertion } from '../../support/outer-terminal';
import {
  controlArbitrary,
  describeCells,
  outputArbitrary,
  splitAtOffsets,
  styleArbitrary,
  textArbitrary,
} from './arbitraries';

const RANDOM_CHUNKS = await fc.sample(fc.uint8Array({ minLength: 4096, maxLength: 4096 }), {
  seed: 3,
  numRuns: 64,
});

/** Loads a second copy of xterm.js, since `Emulator` patches the prototype of the first. */
async function importUnpatchedXterm() {
  const require = createRequire(import.meta.url);
  delete require.cache[require.resolve('@xterm/headless')];
  vi.resetModules();
  vi.doMock('@xterm/headless', () => ({ default: require('@xterm/headless') }));
  return import('../../../src/terminal/xterm/xterm');
}

function createEmulator(data: string, size = { cols: 10, rows: 3 }): Emulator {
  const emulator = new Emulator(size);
  emulator.write(data);
  return emulator;
}

function collectEvents(
  event: 'reply' | 'status' | 'notify' | 'clipboard' | 'title',
  data: string,
  emulator = createEmulator(''),
) {
  const values: unknown[] = [];
  emulator.on(event, (value: unknown) => values.push(value));
  emulator.write(data);
  return values;
}

describe('the screen', () => {
  test.for([
    'a',
    'é',
    'e\u0301',
    '端',
    '🚀',
    '❤️',
    '✔',
    '👍🏽',
    '👩‍👩‍👧',
    '🏳️‍🌈',
    '🇳🇱',
    '1️⃣',
    '\u1112\u1161\u11ab',
  ])('%s has the width that string-width reports', (char) => {
    const emulator = createEmulator(char);
    expect([emulator.cursor.col, emulator.getText().trim()]).toEqual([stringWidth(char), char]);
    expect(getTextWidth(`\x1b[1m${char}\x1b[m`)).toBe(stringWidth(char));
  });

  test('a dim placeholder is not typed text', () => {
    expect(createEmulator('> \x1b[2mTry 端\x1b[m!').rows()[0]).toEqual({
      text: '> Try 端!',
      undimmed: '>      !',
    });
  });

  test('does not depend on chunk boundaries', async () => {
    await fc.assert(
      fc.property(outputArbitrary, fc.array(fc.nat()), (data, offsets) => {
        const split = createEmulator('');
        for (const chunk of splitAtOffsets(Buffer.from(data), offsets)) split.write(chunk);
        expect(describeCells(split)).toEqual(describeCells(createEmulator(data)));
      }),
      { seed: 1, examples: [['a—b', [3]]] },
    );
  });

  test('the fast paths match unpatched xterm.js, also on malformed output', async () => {
    const malformedSequences = [
      '\x7f',
      '\x18',
      '\x9b2C',
      '\ufeff',
      '\x1b',
      '\x1b[',
      '\x1b[3',
      '\x1b[1?',
      '\x1b[2 ',
      '\x1b(0',
      '\x1b(B',
      '\x0e',
      '\x0f',
      '\x1b[;2H',
      '\x1b[99999999999C',
      '\x1b[2b',
      '\u200d',
      '\x1b]2;a',
    ];
    const chunkArbitrary = fc.oneof(
      {
        weight: 6,
        arbitrary: fc
          .oneof(textArbitrary, styleArbitrary, controlArbitrary)
          .map((sequence) => Buffer.from(sequence)),
      },
      {
        weight: 3,
        arbitrary: fc.constantFrom(...malformedSequences).map((sequence) => Buffer.from(sequence)),
      },
      {
        weight: 1,
        arbitrary: fc.constantFrom([0xe2], [0xe2, 0x94], [0x94], [0xff], [0xc0, 0xaf]).map(Buffer.from),
      },
    );
    const { createXterm, parseSync, BufferLine: UnpatchedBufferLine } = await importUnpatchedXterm();
    expect(UnpatchedBufferLine).not.toBe(BufferLine);
    const describeLine = (line) => [
      line.translateToString(false),
      ...line._data.filter((_, word) => word % 3 > 0),
    ];
    await fc.assert(
      fc.property(
        fc.array(chunkArbitrary, { maxLength: 40, size: 'max' }),
        fc.array(fc.nat()),
        (parts, offsets) => {
          const referenceXterm = createXterm({ cols: 10, rows: 3 });
          const emulator = createEmulator('');
          for (const chunk of splitAtOffsets(Buffer.concat(parts), offsets)) {
            parseSync(referenceXterm, chunk);
            emulator.write(chunk);
          }
          const { lines, x, y } = referenceXterm._core._bufferService.buffers._activeBuffer;
          for (const row of [0, 1, 2])
            expect(describeLine(emulator.getLine(emulator.liveRow + row))).toEqual(
              describeLine(lines.get(row)),
            );
          expect(emulator.cursor).toEqual({ col: Math.min(x, 9), row: y });
        },
      ),
      { seed: 2, numRuns: 1000 },
    );
  });

  test.for([
    ['random bytes', Buffer.concat(RANDOM_CHUNKS)],
    ['an endless title', Buffer.from(`\x1b]0;${'x'.repeat(12e6)}`)],
    ['endless parameters', Buffer.from(`\x1b[${'1;'.repeat(1e6)}`)],
    ['endless accents', Buffer.from(`e${'\u0301'.repeat(1e6)}`)],
    ['huge counts', Buffer.from([...'@LMPSTXZIb'].map((final) => `x\x1b[2147483647${final}`).join(''))],
  ] as const)('survives %s', ([, data]) => {
    const emulator = createEmulator('');
    emulator.write(data);
    expect(emulator.getText().length).toBeLessThan(200);
    emulator.resetModes();
    emulator.write('fine');
    expect(emulator.getText()).toMatch(/^fine$/m);
  });
});

describe('queries', () => {
  test('are answered in order', () => {
    expect(
      collectEvents('reply', '\x1b[>q\x1b[?u\x1b]7501;?\x07\x1b[>4;2m\x1b[?4m\x1b[?2027$p\x1b[c'),
    ).toEqual([
      '\x1bP>|huddle\x1b\\',
      '\x1b[?0u',
      '\x1b]7501;?:states=idle,working,done,blocked,error:kinds=permission,question,auth\x1b\\',
      '\x1b[>4;2m',
      '\x1b[?2027;3$y',
      '\x1b[?1;2c',
    ]);
  });

  test("about colours return the outer terminal's, and a subscribed program is notified of a change", () => {
    const emulator = createEmulator('\x1b[?2031h');
    const replies = collectEvents('reply', '', emulator);
    emulator.setColors({ foreground: '#102030', background: '#fafbfc', dark: false, palette: ['#010203'] });
    emulator.write('\x1b]10;?;?\x07\x1b]4;0;?;196;?\x07');
    expect(replies).toEqual([
      '\x1b[?997;2n',
      '\x1b]10;rgb:1010/2020/3030\x1b\\',
      '\x1b]11;rgb:fafa/fbfb/fcfc\x1b\\',
      '\x1b]4;0;rgb:0101/0202/0303\x1b\\',
      '\x1b]4;196;rgb:ffff/0000/0000\x1b\\',
    ]);
  });

  test('about the clipboard or the title are never answered', () => {
    expect(collectEvents('reply', '\x1b]52;c;?\x07\x1b]2;rm -rf\x07\x1b[21t')).toEqual([]);
  });

  test('each screen has its own stack of kitty flags', () => {
    const queries = '\x1b[>1u\x1b[>5u\x1b[?1049h\x1b[?u\x1b[=8u\x1b[?u\x1b[?1049l\x1b[?u\x1b[<u\x1b[?u';
    expect(collectEvents('reply', queries)).toEqual([0, 8, 5, 1].map((flags) => `\x1b[?${flags}u`));
  });
});

test('a program reports its status, notifications, clipboard writes and title', () => {
  expect(
    collectEvents(
      'status',
      '\x1b]7501;state=blocked:app=x:kind=permission:msg=UnVuPw==\x07\x1b]7501;state=odd\x07',
    ),
  ).toEqual([{ state: 'blocked', id: '', kind: 'permission', message: 'Run?' }]);
  const notifications = [
    '9;done',
    '9;4;1;50',
    '777;notify;A;b;c',
    '99;d=0;A',
    '99;p=body:e=1;Yg==',
    '99;p=?;',
  ];
  expect(collectEvents('notify', notifications.map((text) => `\x1b]${text}\x07`).join(''))).toEqual([
    'done',
    'A: b;c',
    'A: b',
  ]);
  expect(collectEvents('clipboard', '\x1b]52;c;aGk=\x07\x1b]52;c;?\x07')).toEqual(['hi']);
  expect(collectEvents('title', '\x1b]0;✳ work\x07')).toEqual(['✳ work']);
});

describe('a synchronized update', () => {
  function createBufferedWriter() {
    const emulator = createEmulator('');
    const buffer = new SynchronizedOutputBuffer((data) => emulator.write(data));
    return (data: string) => {
      buffer.push(Buffer.from(data));
      return emulator.getText().trim();
    };
  }

  test('is applied only when it is complete', () => {
    const writeAndGetText = createBufferedWriter();
    expect(writeAndGetText('old\x1b[?2026h\r\x1b[K')).toBe('old');
    expect(writeAndGetText('new\x1b[?20')).toBe('old');
    expect(writeAndGetText('26l\x1b[?2026h\r\x1b[K')).toBe('new');
  });

  test('is applied after a timeout if it never ends', async () => {
    const writeAndGetText = createBufferedWriter();
    expect(writeAndGetText('\x1b[?2026hstuck')).toBe('');
    await waitForAssertion(() => expect(writeAndGetText('')).toBe('stuck'));
  });

  test('is not buffered while the program waits for a reply', () => {
    expect(createBufferedWriter()('\x1b[?2026hasks\x1b[6n')).toBe('asks');
  });
});
