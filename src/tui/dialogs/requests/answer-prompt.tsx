import type { ReactElement } from 'react';
import { Prompt } from '../../components/prompt';
import { type AnswerContext, type RequestPromptKind, selectOption } from './answer-keys';
import { ForwardPrompt } from './forward-prompt';
import { RequestPrompt } from './request-prompt';

type AnswerPromptProps = {
  readonly kind: Exclude<RequestPromptKind, 'search'>;
  readonly context: AnswerContext;
};

export function AnswerPrompt({ kind, context }: AnswerPromptProps): ReactElement {
  const { request, actions, setPromptKind } = context;
  const onCancel = (): void => setPromptKind(undefined);
  if (kind === 'forward' || kind === 'forwardNow')
    return (
      <ForwardPrompt
        owner={request}
        isImmediate={kind === 'forwardNow'}
        onSubmit={actions.forward}
        onCancel={onCancel}
      />
    );
  if (kind === 'number') {
    const submitLabel = request.multiple ? 'tick' : 'choose';
    return (
      <Prompt
        label="Number"
        submitLabel={submitLabel}
        onSubmit={(number) => selectOption(context, number)}
        onCancel={onCancel}
      />
    );
  }
  const propsByKind = {
    note: {
      purpose: 'note',
      label: 'Note (optional)',
      submitLabel: request.kind === 'message' ? 'decline' : 'reject',
      onSubmit: actions.reject,
    },
    answer: { purpose: 'answer', label: 'Answer', submitLabel: 'answer', onSubmit: actions.reply },
    message: {
      purpose: request.freeText ? 'answer' : 'note',
      label: `To @${request.pane}`,
      submitLabel: 'send',
      onSubmit: actions.sendMessage,
    },
  } as const;
  return <RequestPrompt key={kind} owner={request} {...propsByKind[kind]} onCancel={onCancel} />;
}
