import { Box } from 'ink';
import { type ReactElement, useMemo, useState } from 'react';
import { addClaims, sendCorrection, settleClaim, viewClaims } from '../../../actions/claims';
import { requestSignOff } from '../../../actions/sign-off';
import { clamp } from '../../../lib/clamp';
import { formatSingleLine } from '../../../lib/text/escape-characters';
import { Dialog } from '../../components/dialog';
import { Divider } from '../../components/divider';
import { List } from '../../components/list';
import { Paragraph } from '../../components/paragraph';
import { ScrollView } from '../../components/scroll-view';
import { createScrollLines } from '../../components/span-lines';
import { Spans } from '../../components/spans';
import { usePrompt } from '../../components/use-prompt';
import { useBodyHeight, useContentWidth } from '../../hooks/dialog-area';
import type { KeyBinding, KeyHint } from '../../hooks/input-dispatcher';
import { useUi } from '../../hooks/ui-context';
import { useActionResult } from '../../hooks/use-action-result';
import { createPageHint, createStepHint } from '../../hooks/use-navigation-keys';
import { showMessageToast } from '../../store/view';
import { truncateSpans } from '../../text/spans';
import { GLYPHS } from '../../theme/glyphs';
import {
  type ClaimsView,
  createClaimLine,
  layOutComparison,
  layOutSummary,
  type ViewedClaim,
} from './claim-layout';
import { promptForJob } from './job-prompts';

const DIALOG_SIZE = { width: 180, height: 46 };
const STATUSES = ['confirmed', 'refuted', 'open'] as const;
const INTRODUCTION =
  'One writer drafts a file while read-only checkers look up its claims in the sources.\n\nPress n to name the sources, the final file and its owner. For the panes, use huddle up --team verify.';

type ClaimDetailProps = {
  readonly claim: ViewedClaim;
  readonly claimsView: ClaimsView;
  readonly width: number;
};

function ClaimDetail({ claim, claimsView, width }: ClaimDetailProps): ReactElement {
  const [scrollTop, setScrollTop] = useState(0);
  // The draft may be long, so it is laid out only two pages ahead.
  const draftLineCount = scrollTop + 2 * DIALOG_SIZE.height;
  const lines = useMemo(
    () => createScrollLines(layOutComparison(claim, claimsView, width, draftLineCount)),
    [claim, claimsView, width, draftLineCount],
  );
  return <ScrollView lines={lines} scrollTop={scrollTop} onScroll={setScrollTop} navigationKeys="pages" />;
}

function renderClaim(claim: ViewedClaim, { width }: { width: number }): ReactElement {
  return <Spans spans={truncateSpans(createClaimLine(claim), width)} />;
}

export function ClaimsDialog(): ReactElement | null {
  const ui = useUi();
  const width = useContentWidth(DIALOG_SIZE.width);
  const bodyHeight = useBodyHeight(DIALOG_SIZE.height);
  const { data: claimsView, isLoading } = useActionResult(viewClaims, {});
  const [requestedIndex, setRequestedIndex] = useState(0);
  const [isChoosingStatus, setIsChoosingStatus] = useState(false);
  const promptControls = usePrompt();
  const { prompt, openPrompt, closePrompt } = promptControls;
  if (isLoading) return null;

  const jobKey = {
    keys: ['n'],
    label: 'name the sources',
    run: () => promptForJob(ui, promptControls, claimsView?.findings.job),
  };
  if (!claimsView) {
    return (
      <Dialog title="Draft and verify" width={76} keys={[jobKey]} prompt={prompt}>
        <Paragraph>{INTRODUCTION}</Paragraph>
      </Dialog>
    );
  }

  const { job, sources, claims } = claimsView.findings;
  const selectedIndex = clamp(requestedIndex, 0, claims.length - 1);
  const claim = claims[selectedIndex];

  function createStatusKeys({ id }: ViewedClaim): KeyBinding[] {
    const statusKeys = STATUSES.map((status) => ({
      keys: [status.charAt(0)],
      label: status,
      run() {
        setIsChoosingStatus(false);
        openPrompt({
          label: `${id} is ${status}, because`,
          submitLabel: 'settle',
          draftKey: `claim-reason ${id}`,
          onSubmit: (reason) =>
            ui.call(settleClaim, { claim: id, label: sources.label, status, reason }).then(closePrompt),
        });
      },
    }));
    return [...statusKeys, { keys: ['escape'], label: 'back', run: () => setIsChoosingStatus(false) }];
  }

  function createClaimKeys({ id }: ViewedClaim): (KeyBinding | KeyHint)[] {
    return [
      {
        keys: ['c'],
        label: 'send a correction',
        run: async () => showMessageToast(ui.view, await ui.call(sendCorrection, { claim: id })),
      },
      { keys: ['s'], label: 'settle', run: () => setIsChoosingStatus(true) },
      { keys: ['o'], label: 'sign off', run: () => ui.call(requestSignOff, {}) },
      createStepHint('select'),
      createPageHint('read'),
    ];
  }

  function promptForClaim(): void {
    openPrompt({
      label: 'Claim',
      submitLabel: 'add',
      draftKey: 'claim-text',
      onSubmit: (text) => ui.call(addClaims, { claims: text }).then(closePrompt),
    });
  }

  const summaryLines = layOutSummary(claimsView, width);
  return (
    <Dialog
      {...DIALOG_SIZE}
      title={formatSingleLine(`Claims of ${job.final}`)}
      subtitle={formatSingleLine(`owner @${job.owner} ${GLYPHS.separator} sources ${sources.label}`)}
      prompt={prompt}
      keys={
        claim && isChoosingStatus
          ? createStatusKeys(claim)
          : [
              ...(claim ? createClaimKeys(claim) : []),
              { keys: ['a'], label: 'add a claim', run: promptForClaim },
              jobKey,
            ]
      }
    >
      <Box flexDirection="column" flexShrink={0} marginBottom={claim ? 0 : 1}>
        {summaryLines.map((spans, index) => (
          <Spans key={index} spans={spans} />
        ))}
      </Box>
      {claim ? (
        <>
          <List
            items={claims}
            selectedIndex={selectedIndex}
            onSelect={(index) => isChoosingStatus || setRequestedIndex(index)}
            height={clamp(Math.ceil((bodyHeight - summaryLines.length) / 3), 1, claims.length)}
            navigationKeys="steps"
            renderItem={renderClaim}
          />
          <Divider />
          <ClaimDetail key={claim.id} claim={claim} claimsView={claimsView} width={width} />
        </>
      ) : (
        <Paragraph>No claims yet. Press a to add one, or let the writer propose them.</Paragraph>
      )}
    </Dialog>
  );
}
