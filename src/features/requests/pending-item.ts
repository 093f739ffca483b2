import type { RequestChoice, RequestSpec } from '../../agents/contract';
import { formatMessageId, formatStatusReason, type Message } from '../messages/message';
import { formatRequestId, getEffectiveText, type Request } from './request';

const RELEASE_CHOICE: RequestChoice = { id: 'release', label: 'Release this message' };
export const RAISE_BUDGET_CHOICE: RequestChoice = { id: 'raise', label: 'Allow the same budget again' };
const BUILD_IN_PLACE_CHOICE: RequestChoice = { id: 'build', label: 'Have its author build it' };

/** One entry in the human's queue: an open request, or a message that awaits their decision. */
export type PendingItem = RequestSpec & {
  /** `r3` for a request, `m12` for a message. */
  readonly id: string;
  readonly pane: string;
  readonly paneId: string | undefined;
  readonly createdAt: number;
  readonly plan?: {
    readonly version: number;
    /** `text` is the human's edit. */
    readonly edited: boolean;
    /** The author is blocked at a dialog. If not, the answer is sent as a message. */
    readonly awaited: boolean;
    /** The names of the panes that an approval forwards it to. */
    readonly forwardTo: readonly string[];
  };
};

/** A plan's choices come from its author's dialog, so they apply only while `isAwaited`. */
export function getAvailableChoices(
  { kind, choices }: Request,
  isAwaited: boolean,
): readonly RequestChoice[] {
  return kind === 'plan' && !isAwaited ? [BUILD_IN_PLACE_CHOICE] : choices;
}

/** `builderNames` are the panes that an approval of a plan forwards it to. */
export function createRequestItem(
  request: Request,
  isAwaited: boolean,
  builderNames: readonly string[],
): PendingItem {
  const { id, pane, state, closedAt, answer, decisions, version, previousVersionId, editedText, ...spec } =
    request;
  return {
    ...spec,
    id: formatRequestId(id),
    pane: pane.name,
    paneId: pane.id,
    text: getEffectiveText(request),
    choices: getAvailableChoices(request, isAwaited),
    otherOptions: isAwaited ? request.otherOptions : undefined,
    ...(version && {
      plan: { version, edited: editedText !== undefined, awaited: isAwaited, forwardTo: builderNames },
    }),
  };
}

export function createHeldMessageItem({ id, from, to, text, status, createdAt }: Message): PendingItem {
  return {
    id: formatMessageId(id),
    pane: to.name,
    paneId: to.paneId,
    kind: 'message',
    title: `From @${from.name}, ${formatStatusReason(status)}`,
    text,
    format: 'text',
    choices:
      'reason' in status && status.reason === 'over budget'
        ? [RELEASE_CHOICE, RAISE_BUDGET_CHOICE]
        : [RELEASE_CHOICE],
    createdAt,
  };
}
