import * as z from 'zod';
import { defineAction } from './action';
import { isWritable, requireWritable } from './authorization';

const ReportTextSchema = z.string().trim().max(20_000);

const PROGRESS_FIELDS = {
  done: ReportTextSchema.describe('What is done'),
  read: ReportTextSchema.optional().describe('What you read'),
  missing: ReportTextSchema.optional().describe('What is still missing'),
};

const reportBlocker = defineAction({
  name: 'report.blocker',
  summary: 'Report a blocker',
  callers: ['pane'],
  args: z.object({
    blocker: ReportTextSchema.min(1).describe('What stops you, and the decision that you need'),
    ...PROGRESS_FIELDS,
    done: PROGRESS_FIELDS.done.optional(),
  }),
  tool: {
    name: 'report_blocker',
    description:
      "Say that you cannot go on with a plan as written, instead of improvising. It goes to the plan's author, and the user sees it.",
    isOffered: isWritable,
  },
  run({ progressService }, { blocker, ...progress }, { caller: { pane } }) {
    requireWritable(pane, 'send messages');
    return progressService.reportBlocker(pane, blocker, progress);
  },
});

const reportProgress = defineAction({
  name: 'report.progress',
  summary: 'Report progress',
  callers: ['pane'],
  args: z.object({ ...PROGRESS_FIELDS, done: PROGRESS_FIELDS.done.min(1) }),
  tool: {
    name: 'report_progress',
    description: 'Record how far you are with a plan, for the user to read. It wakes nobody.',
    isOffered: isWritable,
  },
  run({ progressService }, progress, { caller: { pane } }) {
    requireWritable(pane, 'send messages');
    return progressService.reportProgress(pane, progress);
  },
});

export const reportActions = [reportBlocker, reportProgress];
