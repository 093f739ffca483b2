import type { RequestKind } from '../../agents/contract';
import type { MessageState } from '../../features/messages/message';
import type { PaneState } from '../../panes/pane-state';
import type { PaneSummary } from '../store/snapshot';
import type { RowSegment, TextSpan } from '../text/spans';
import { GLYPHS } from '../theme/glyphs';
import type { ColorRole } from '../theme/resolved-theme';

export const MESSAGE_STATE_COLORS: Readonly<Record<MessageState, ColorRole>> = {
  sending: 'busy',
  deferred: 'attention',
  delivered: 'good',
  declined: 'code',
  undelivered: 'failure',
};

const PANE_STATE_COLORS: Readonly<Record<PaneState, ColorRole>> = {
  starting: 'muted',
  idle: 'good',
  working: 'busy',
  blocked: 'attention',
  exited: 'muted',
  unknown: 'muted',
};

const REQUEST_LABELS: Partial<Record<RequestKind, string>> = { plan: 'plan ready' };

/** `text` is the glyph and a word. */
export function getPaneStateLabel(pane: PaneSummary): TextSpan & { readonly glyph: string } {
  const { state, request, exitInfo, capabilities } = pane;
  const createLabel = (glyph: string, word: string, role: ColorRole) => ({
    glyph,
    text: `${glyph} ${word}`,
    role,
  });
  if (request)
    return { ...createLabel(GLYPHS.request, REQUEST_LABELS[request] ?? request, 'attention'), bold: true };
  // For a program that cannot report its state, `unknown` is not a fault.
  if (state === 'unknown' && !capabilities.reportsState)
    return createLabel(GLYPHS.running, 'running', 'muted');
  const word = state === 'exited' && !exitInfo ? 'restored' : state;
  return createLabel(GLYPHS[state], word, exitInfo?.failed ? 'failure' : PANE_STATE_COLORS[state]);
}

/** Marks a pane that finished or rang while the user was looking elsewhere. */
export function createActivitySegment({ activity }: PaneSummary, rank: number): RowSegment {
  const createSpans = (text: string): TextSpan[] => (activity ? [{ text, role: 'good', bold: true }] : []);
  return {
    rank,
    spans: createSpans(` ${GLYPHS.news} ${activity} `),
    shortSpans: createSpans(` ${GLYPHS.news} `),
  };
}
