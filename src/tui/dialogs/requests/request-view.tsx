import { type ReactElement, useState } from 'react';
import type { PendingItem } from '../../../features/requests/pending-item';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { Dialog } from '../../components/dialog';
import { DocumentView, measureDocument } from '../../components/document-view';
import { Paragraph } from '../../components/paragraph';
import { Prompt } from '../../components/prompt';
import { Spans } from '../../components/spans';
import { useContentWidth, useDialogArea } from '../../hooks/dialog-area';
import type { KeyBinding } from '../../hooks/input-dispatcher';
import { useUi } from '../../hooks/ui-context';
import { createLandmarkKeys, useDocumentNavigation } from '../../hooks/use-document-navigation';
import { createStepHint } from '../../hooks/use-navigation-keys';
import { showToast } from '../../store/view';
import { GLYPHS } from '../../theme/glyphs';
import { type AnswerContext, createAnswerKeys, type RequestPromptKind } from './answer-keys';
import { AnswerPrompt } from './answer-prompt';
import { layOutOptions } from './option-rows';
import { REQUEST_DIALOG_WIDTH } from './request-document';
import { REQUEST_CLOSED_MESSAGE, useRequestActions } from './use-request-actions';
import { useRequestDocument } from './use-request-document';
import type { RequestQueue } from './use-request-queue';

/** More rows of options would crowd out the text, so they scroll with it. */
const MAX_FOOTER_OPTION_ROWS = 6;
const MIN_BODY_HEIGHT = 3;
/** The borders, the divider, a status row and two rows of key hints. */
const CHROME_HEIGHT = 6;

type RequestViewProps = {
  readonly request: PendingItem;
  readonly queue: RequestQueue;
  readonly initialPromptKind?: RequestPromptKind;
};

function formatTitle({ pane, asker, kind, title, plan }: PendingItem): string {
  const version = plan && plan.version > 1 ? ` v${plan.version}` : '';
  const description = `${kind}${version}${plan?.edited ? ', edited by you' : ''}`;
  return formatSingleLine(
    [`@${pane}${asker ? ` (${asker})` : ''}`, description, title].join(` ${GLYPHS.separator} `),
  );
}

function RequestStatus(props: {
  request: PendingItem;
  isOpen: boolean;
  isAnswering: boolean;
}): ReactElement | null {
  const { pane, choices, freeText, plan } = props.request;
  if (props.isAnswering) return <Paragraph color="busy">{`Passing your answer to @${pane}.`}</Paragraph>;
  if (!props.isOpen) return <Paragraph color="failure">This request is no longer open.</Paragraph>;
  if (plan && !plan.awaited)
    return <Paragraph color="muted">{`Your answer reaches @${pane} as a message.`}</Paragraph>;
  if (choices.length > 0 || freeText) return null;
  const advice = `huddle cannot be sure which dialog a key would hit, so answer in @${pane}'s pane`;
  return <Paragraph color="muted">{`${advice}${plan ? ', or forward the plan' : ''}.`}</Paragraph>;
}

/** One request in full, with the keys that answer it. */
export function RequestView({ request, queue, initialPromptKind }: RequestViewProps): ReactElement {
  const { view } = useUi();
  const width = useContentWidth(REQUEST_DIALOG_WIDTH);
  const screenHeight = useDialogArea().size.rows;
  const actions = useRequestActions(request, queue);
  const [promptKind, setPromptKind] = useState(initialPromptKind);
  const [checkedIds, setCheckedIds] = useState<readonly string[]>([]);
  const context: AnswerContext = { request, actions, checkedIds, setCheckedIds, setPromptKind };
  const isOpen = queue.index >= 0;

  const optionRows = isOpen ? layOutOptions(request, checkedIds, width) : [];
  const [footerRows, lastRows] =
    optionRows.length > MAX_FOOTER_OPTION_ROWS ? [[], optionRows] : [optionRows, []];
  const { document, showsDiff, toggleDiff } = useRequestDocument(request, width, lastRows);
  const navigation = useDocumentNavigation(document, showsDiff);
  const bodyHeight = Math.max(MIN_BODY_HEIGHT, measureDocument(document, screenHeight));
  const isLong = bodyHeight + footerRows.length + CHROME_HEIGHT > screenHeight;

  const guardKey = (binding: KeyBinding): KeyBinding => ({
    ...binding,
    run: (key) =>
      queue.isInGracePeriod()
        ? showToast(view, 'That key came just as the request changed, so it answered nothing.')
        : binding.run(key),
  });
  const answerKeys = createAnswerKeys(context);
  const closedKeys: KeyBinding[] = [
    {
      keys: answerKeys.flatMap(({ keys }) => keys),
      run: () => showToast(view, REQUEST_CLOSED_MESSAGE, true),
    },
    { keys: ['m'], label: 'say it in a message', run: () => setPromptKind('message') },
  ];
  const hasOtherRequests = queue.length > Number(isOpen);
  const keys = [
    ...(isOpen ? answerKeys.map(guardKey) : closedKeys),
    ...(toggleDiff ? [{ keys: ['d'], label: showsDiff ? 'hide diff' : 'diff', run: toggleDiff }] : []),
    { keys: ['p'], label: 'go to the pane', run: actions.goToPane },
    ...(hasOtherRequests
      ? [
          { keys: ['tab'], label: 'next', run: () => queue.showAdjacent(1) },
          { keys: ['shift+tab'], run: () => queue.showAdjacent(-1) },
        ]
      : []),
    ...(isLong ? [createStepHint('scroll')] : []),
    { keys: ['/'], label: isLong ? 'search' : undefined, run: () => setPromptKind('search') },
    ...createLandmarkKeys(navigation.goToLandmark, isLong && request.format === 'diff'),
  ];

  function submitSearch(query: string): void {
    setPromptKind(undefined);
    navigation.search(query || navigation.searchQuery);
  }

  const prompt =
    promptKind === 'search' ? (
      <Prompt
        label="Search"
        submitLabel={navigation.searchQuery ? 'find, or repeat the last search' : 'find'}
        onSubmit={submitSearch}
        onCancel={() => setPromptKind(undefined)}
      />
    ) : (
      promptKind && <AnswerPrompt kind={promptKind} context={context} />
    );
  return (
    <Dialog
      title={formatTitle(request)}
      subtitle={isOpen ? `${queue.index + 1} of ${queue.length}` : actions.isAnswering ? undefined : 'gone'}
      width={REQUEST_DIALOG_WIDTH}
      bodyHeight={bodyHeight}
      keys={actions.isAnswering ? [] : keys}
      prompt={prompt}
      footer={
        <>
          <RequestStatus request={request} isOpen={isOpen} isAnswering={actions.isAnswering} />
          {footerRows.map(({ spans }, rowIndex) => (
            <Spans key={rowIndex} spans={spans} />
          ))}
        </>
      }
    >
      <DocumentView document={document} navigation={navigation} />
    </Dialog>
  );
}
