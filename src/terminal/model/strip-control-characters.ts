/** Text that is safe inside an escape sequence or on one line of the screen. */
export function stripControlCharacters(text: string, maxLength: number): string {
  return text.slice(0, maxLength).replace(/[\0-\x1f\x7f-\x9f]+/g, ' ');
}
