/** The zero-based position of the first occurrence of `text` on the screen. */
export function findTextPosition(screen, text) {
  const row = screen.getLines().findIndex((line) => line.includes(text));
  if (row < 0) throw new Error(`"${text}" is not on screen:\n${screen.getText()}`);
  return { row, col: screen.getLines()[row].indexOf(text) };
}

function encodeMouseEvent(button, { col, row }, final = 'M') {
  return `\x1b[<${button};${col + 1};${row + 1}${final}`;
}

export function encodeClick(position) {
  return encodeMouseEvent(0, position) + encodeMouseEvent(0, position, 'm');
}

export function encodeCtrlClick(position) {
  return encodeMouseEvent(16, position) + encodeMouseEvent(16, position, 'm');
}

export function encodeDrag(from, to) {
  return encodeMouseEvent(0, from) + encodeMouseEvent(32, to) + encodeMouseEvent(0, to, 'm');
}

export function encodeWheelUp(position, notchCount = 1) {
  return encodeMouseEvent(64, position).repeat(notchCount);
}

/** The text of the last OSC 52 clipboard write. */
export function getClipboardText(screen) {
  const encoded = [...screen.output.matchAll(/\x1b\]52;c;([^\x07]*)\x07/g)].at(-1)?.[1] ?? '';
  return Buffer.from(encoded, 'base64').toString();
}
