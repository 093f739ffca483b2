import type { PendingItem } from '../../../features/requests/pending-item';
import { getDefaultChoice, listOptions } from '../../../features/requests/request-options';
import { UserError } from '../../../lib/errors';
import { formatMentions } from '../../../lib/text/format';
import type { KeyBinding } from '../../hooks/input-dispatcher';
import { createForwardKeys } from './forward-prompt';
import { hasOptionList } from './option-rows';
import type { RequestActions } from './use-request-actions';

export type RequestPromptKind =
  'note' | 'answer' | 'number' | 'forward' | 'forwardNow' | 'message' | 'search';

export type AnswerContext = {
  readonly request: PendingItem;
  readonly actions: RequestActions;
  readonly checkedIds: readonly string[];
  setCheckedIds(ids: readonly string[]): void;
  /** Opens a prompt, or with undefined closes it. */
  setPromptKind(kind: RequestPromptKind | undefined): void;
};

const MAX_DIGIT = 9;

function formatNumberRange(numbers: readonly number[]): string {
  return numbers.length > 1 ? `${numbers[0]}-${numbers.at(-1)}` : String(numbers[0]);
}

/** Does what the option `number` does in the asker's own dialog. */
export function selectOption(context: AnswerContext, number: string): unknown {
  const { request, actions, checkedIds, setCheckedIds, setPromptKind } = context;
  const options = listOptions(request);
  const option = options.find((candidate) => String(candidate.number) === number.trim());
  if (!option)
    throw new UserError(`The choices are ${formatNumberRange(options.map((each) => each.number))}.`);
  if (option.action === 'reject') return setPromptKind('note');
  if (option.action !== 'approve') throw new UserError(`Choice ${number} is made in the pane: p goes there.`);
  if (!request.multiple) return actions.approve([option.id]);
  setPromptKind(undefined);
  return setCheckedIds(
    request.choices.map(({ id }) => id).filter((id) => checkedIds.includes(id) !== (id === option.id)),
  );
}

function createApproveKeys({ request, actions, checkedIds }: AnswerContext): KeyBinding[] {
  const { kind, choices, multiple, freeText, plan } = request;
  const to = [...(plan?.forwardTo ?? [])];
  if (to.length > 0)
    return [
      {
        keys: ['y'],
        label: `approve and forward to ${formatMentions(to)}`,
        run: () => actions.forward({ to }),
      },
    ];
  const choice = getDefaultChoice(choices);
  if (!choice)
    return freeText ? [] : [{ keys: ['y', 'enter'], label: 'answer in the pane', run: actions.goToPane }];
  if (multiple) return [{ keys: ['enter'], label: 'answer', run: () => actions.approve(checkedIds) }];
  if (kind === 'question') return [];
  const suffix = hasOptionList(request) ? ` (${choice.number ?? choices.indexOf(choice) + 1})` : '';
  const label = `${kind === 'message' ? 'release' : 'approve'}${suffix}`;
  return [{ keys: ['y'], label, run: () => actions.approve([choice.id]) }];
}

function createOptionKeys(context: AnswerContext): KeyBinding[] {
  const { request, setPromptKind } = context;
  const numbers = listOptions(request).map(({ number }) => number);
  const digits = numbers.filter((number) => number <= MAX_DIGIT);
  const label = hasOptionList(request) ? (request.multiple ? 'tick' : 'choose') : undefined;
  return [
    {
      keys: digits.map(String),
      keyLabel: formatNumberRange(digits),
      label,
      run: (key) => selectOption(context, key),
    },
    ...(digits.length < numbers.length
      ? [{ keys: ['#'], label: 'any number', run: () => setPromptKind('number') }]
      : []),
  ];
}

function createTextKeys({
  request: { kind, choices, freeText },
  setPromptKind,
}: AnswerContext): KeyBinding[] {
  if (choices.length === 0 && !freeText) {
    // The queue stays open: a note that is typed next would reach the pane's dialog, where Enter approves.
    const refuse = (): never => {
      throw new UserError('This is answered in the pane: p goes there.');
    };
    return [{ keys: ['n'], run: refuse }];
  }
  return [
    ...(freeText ? [{ keys: ['t'], label: 'type an answer', run: () => setPromptKind('answer') }] : []),
    { keys: ['n'], label: kind === 'message' ? 'decline' : 'reject', run: () => setPromptKind('note') },
  ];
}

function createPlanKeys({ request: { plan }, actions, setPromptKind }: AnswerContext): KeyBinding[] {
  if (!plan) return [];
  return [
    ...createForwardKeys((isImmediate) => setPromptKind(isImmediate ? 'forwardNow' : 'forward')),
    { keys: ['e'], label: 'edit', run: actions.edit },
    ...(plan.awaited ? [] : [{ keys: ['x'], label: 'discard', run: actions.discard }]),
  ];
}

/** Every key that answers the request, or opens a prompt that does. */
export function createAnswerKeys(context: AnswerContext): KeyBinding[] {
  return [createApproveKeys, createOptionKeys, createTextKeys, createPlanKeys].flatMap((create) =>
    create(context),
  );
}
