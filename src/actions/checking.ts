import * as z from 'zod';
import { isChecker } from '../features/claims/job-roles';
import type { SubmissionOutcome } from '../features/claims/submissions';
import { defineAction, NO_ARGS } from './action';
import { canReadSources, requireChecker } from './authorization';
import { ClaimStatusArg } from './claims';

const getClaimsStatus = defineAction({
  name: 'claims.status',
  summary: 'Read the job',
  callers: ['pane'],
  args: NO_ARGS,
  tool: {
    name: 'claims_status',
    description: "The sources' present label, their names, and the claims that concern you.",
    isOffered: (pane, { verificationService }) => canReadSources(pane, verificationService.job),
  },
  run: ({ checkingService }, _args, { caller }) => checkingService.describeJob(caller.pane),
});

const readSource = defineAction({
  name: 'claims.read',
  summary: 'Read a source',
  callers: ['pane'],
  args: z.object({ file: z.string(), from_line: z.int().min(1).default(1) }),
  tool: {
    name: 'read_source',
    description:
      'A source from the labelled snapshot, with line numbers. Work from this, not from the live file.',
    isOffered: (pane, { verificationService }) => canReadSources(pane, verificationService.job),
  },
  run: ({ checkingService }, { file, from_line: firstLine }, { caller }) =>
    checkingService.readSource(caller.pane, file, firstLine),
});

const submitResults = defineAction({
  name: 'claims.submit',
  summary: 'Hand in results',
  callers: ['pane'],
  args: z.object({
    label: z.string().describe('The label of the sources that you read'),
    results: z
      .array(
        z.object({
          claim: z.string().describe('Its id, as in c1'),
          status: ClaimStatusArg.describe(
            'open unless a source settles it; a condition that is not met yet is open',
          ),
          file: z.string().optional(),
          place: z.string().optional().describe('As in "line 12"'),
          quotation: z
            .string()
            .max(4000)
            .optional()
            .describe("The source's exact words. huddle looks them up."),
          reason: z.string().trim().min(1).max(4000),
        }),
      )
      .min(1),
  }),
  tool: {
    name: 'submit_results',
    description:
      'Hand in your result for each claim. The answer says which were recorded, and which to mend and why.',
    isOffered: isChecker,
    formatResult: (outcomes: SubmissionOutcome[]) =>
      outcomes.map(({ claim, note }) => `${claim}: ${note}`).join('\n'),
  },
  run({ checkingService }, { label, results }, { caller: { pane } }) {
    requireChecker(pane);
    return checkingService.submitResults(pane, label, results);
  },
});

export const checkingActions = [getClaimsStatus, readSource, submitResults];
