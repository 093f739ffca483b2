/** A user input event, independent of any terminal's encoding. */
export type InputEvent = KeyEvent | PasteEvent | MouseEvent | FocusEvent;

export type Modifiers = {
  readonly ctrl: boolean;
  readonly alt: boolean;
  readonly shift: boolean;
  readonly super: boolean;
};

export type KeyEvent = Modifiers & {
  readonly type: 'key';
  /** One character, or a name: enter, tab, escape, backspace, space, up, pagedown, home, delete, f1… */
  readonly key: string;
  /** What the key would insert into a text field. */
  readonly text?: string;
};

export type PasteEvent = { readonly type: 'paste'; readonly text: string };

export type MouseButton = 'left' | 'middle' | 'right' | 'none' | `wheel-${'up' | 'down' | 'left' | 'right'}`;

/** `col` and `row` count from 0, from the corner of whatever receives the event. */
export type MouseEvent = Modifiers & {
  readonly type: 'mouse';
  readonly action: 'press' | 'release' | 'move';
  readonly button: MouseButton;
  readonly col: number;
  readonly row: number;
};

export type FocusEvent = { readonly type: 'focus'; readonly focused: boolean };

/** Formats a key as bindings spell it: `m`, `G`, `?`, `ctrl+\`, `alt+1`, `shift+tab`. */
export function getKeyChord(event: KeyEvent): string {
  const insertsText = event.text !== undefined && event.key !== 'space';
  return [
    event.ctrl && 'ctrl',
    event.alt && 'alt',
    event.super && 'super',
    event.shift && !insertsText && 'shift',
    insertsText ? event.text : event.key,
  ]
    .filter(Boolean)
    .join('+');
}
