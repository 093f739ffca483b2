import { formatColorSpec, formatHexColor, getPaletteColor, type TerminalColors } from '../model/colors';
import type { Xterm } from './xterm';

const STATUS_SUPPORT = 'states=idle,working,done,blocked,error:kinds=permission,question,auth';

export function formatThemeReport({ dark }: TerminalColors): string {
  return `\x1b[?997;${dark ? 1 : 2}n`;
}

/** Answers the queries that xterm.js does not. Responses are sent while parsing, so they keep the queries' order. */
export function registerQueryHandlers(xterm: Xterm, getColors: () => TerminalColors): void {
  const { parser } = xterm;
  const sendResponse = (text: string) => {
    xterm.input(text, false);
    return true;
  };
  const sendColorResponse = (id: number | string, hex: string) =>
    sendResponse(`\x1b]${id};${formatColorSpec(hex)}\x1b\\`);

  parser.registerOscHandler(
    7501,
    (data) => data[0] === '?' && sendResponse(`\x1b]7501;?:${STATUS_SUPPORT}\x1b\\`),
  );
  parser.registerCsiHandler({ prefix: '>', final: 'q' }, () => sendResponse('\x1bP>|huddle\x1b\\'));
  parser.registerCsiHandler(
    { prefix: '?', final: 'n' },
    ([id]) => id === 996 && sendResponse(formatThemeReport(getColors())),
  );
  parser.registerDcsHandler({ intermediates: '+', final: 'q' }, () => sendResponse('\x1bP0+r\x1b\\'));

  // OSC 10 is the text, 11 the background and 12 the cursor. Each further `?` asks for the next one.
  for (const first of [10, 11, 12]) {
    parser.registerOscHandler(first, (data) => {
      data.split(';', 13 - first).forEach((spec, index) => {
        const id = first + index;
        if (spec === '?') sendColorResponse(id, id === 11 ? getColors().background : getColors().foreground);
      });
      return true;
    });
  }
  parser.registerOscHandler(4, (data) => {
    for (const [, digits] of data.matchAll(/(\d+);\?/g)) {
      const index = Number(digits);
      if (index < 256)
        sendColorResponse(`4;${index}`, getColors().palette[index] ?? formatHexColor(getPaletteColor(index)));
    }
    return true;
  });
}
