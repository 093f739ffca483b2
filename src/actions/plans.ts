import * as z from 'zod';
import { formatRequestId } from '../features/requests/request';
import { withEditBackup } from '../workspace/edit-files';
import { ALL_CALLERS, defineAction, NO_ARGS, SCREEN_ONLY } from './action';
import { canReadPaneData, canReadRequest, isWritable, requireWritable } from './authorization';
import { RequestIdSchema } from './requests';

/** Several times the context window of any model. */
const MAX_PLAN_CHARACTERS = 8_000_000;

const PlanIdArgs = z.object({ id: RequestIdSchema });

const submitPlan = defineAction({
  name: 'plan.submit',
  summary: 'Submit a plan for approval',
  callers: ['pane'],
  args: z.object({
    plan: z
      .string()
      .regex(/\S/, 'expected a non-empty plan')
      .max(MAX_PLAN_CHARACTERS, `expected at most ${MAX_PLAN_CHARACTERS} characters`)
      .describe(
        'Markdown, for a builder with none of your context: file paths, agreed behaviour, constraints, acceptance criteria',
      ),
  }),
  tool: {
    name: 'submit_plan',
    description: 'Put a plan before the user for approval, unless your own plan mode does that.',
    isOffered: isWritable,
  },
  run({ planService }, { plan }, { caller: { pane } }) {
    requireWritable(pane, 'submit a plan');
    return planService.submitPlan(pane, plan);
  },
});

const listPlans = defineAction({
  name: 'plan.list',
  summary: 'List the plans',
  callers: ALL_CALLERS,
  args: NO_ARGS,
  run: ({ planService }, _args, { caller }) => planService.listPlans((plan) => canReadRequest(caller, plan)),
});

const showPlan = defineAction({
  name: 'plan.show',
  summary: 'Print a plan',
  callers: ALL_CALLERS,
  args: PlanIdArgs,
  run: ({ planService }, { id }, { caller }) =>
    planService.getPlanDetails(
      id,
      (plan) => canReadRequest(caller, plan),
      (plan) => canReadPaneData(caller, plan.pane.id),
    ),
});

export const comparePlan = defineAction({
  name: 'plan.compare',
  summary: 'Compare a plan with the one before it',
  callers: SCREEN_ONLY,
  args: PlanIdArgs,
  run: ({ planService }, { id }) => planService.comparePlan(id),
});

export const editPlan = defineAction({
  name: 'plan.edit',
  summary: 'Keep an edit of a plan',
  callers: SCREEN_ONLY,
  args: PlanIdArgs.extend({ text: z.string() }),
  run: ({ requestService }, { id, text }) =>
    withEditBackup(text, () => formatRequestId(requestService.editPlan(id, text).id)),
});

export const discardPlan = defineAction({
  name: 'plan.discard',
  summary: 'Take a plan out of the queue',
  callers: SCREEN_ONLY,
  args: PlanIdArgs,
  run: ({ requestService }, { id }) => requestService.discardRequest(id),
});

export const planActions = [submitPlan, listPlans, showPlan, comparePlan, editPlan, discardPlan];
