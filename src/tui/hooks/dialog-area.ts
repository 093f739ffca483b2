import { createContext, use } from 'react';
import type { Size } from '../../terminal/model/terminal-view';

export type DialogPlacement = 'center' | 'bottom';

/** The part of the screen that a dialog may cover. */
export type DialogArea = { readonly size: Size; setPlacement(placement: DialogPlacement): void };

export const DialogAreaProvider = createContext<DialogArea | undefined>(undefined);

/** A border and one cell of padding on each side. */
const DIALOG_FRAME_WIDTH = 4;
/** The border, the divider and one row of hints. */
const DIALOG_FRAME_HEIGHT = 4;

export function useDialogArea(): DialogArea {
  const area = use(DialogAreaProvider);
  if (!area) throw new Error('useDialogArea() requires a DialogAreaProvider ancestor.');
  return area;
}

/** The width of the content of a `<Dialog width={dialogWidth}>` on this screen. */
export function useContentWidth(dialogWidth: number): number {
  return Math.max(1, Math.min(dialogWidth, useDialogArea().size.cols) - DIALOG_FRAME_WIDTH);
}

/** The height of the body of a `<Dialog height={dialogHeight}>` on this screen, if its hints fit in one row. */
export function useBodyHeight(dialogHeight: number): number {
  return Math.max(1, Math.min(dialogHeight, useDialogArea().size.rows) - DIALOG_FRAME_HEIGHT);
}
