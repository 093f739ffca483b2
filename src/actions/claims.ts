import * as z from 'zod';
import { isWriter } from '../features/claims/job-roles';
import { createMessageReport } from '../features/messages/message-report';
import { ALL_CALLERS, defineAction, getUserName, NO_ARGS, SCREEN_ONLY } from './action';
import { requireClaimWriter, requireNonAgent, requireNonChecker } from './authorization';
import { requestSignOff } from './sign-off';

export const ClaimStatusArg = z.enum(['confirmed', 'refuted', 'open']);

export const defineJob = defineAction({
  name: 'claims.start',
  summary: 'Name the sources, the final file and its owner',
  callers: ALL_CALLERS,
  args: z.object({
    cwd: z.string(),
    sources: z.array(z.string().min(1)).min(1, 'name at least one source'),
    final: z.string().min(1, 'name the final file'),
    owner: z.string().optional(),
    claims: z.string().default(''),
    anew: z.boolean().default(false),
  }),
  run({ claimService }, args, { caller }) {
    requireNonAgent(caller, 'define the job');
    return claimService.defineJob(args);
  },
});

export const addClaims = defineAction({
  name: 'claims.add',
  summary: 'Add claims to check',
  callers: ALL_CALLERS,
  args: z.object({
    claims: z.string().describe('One claim a line: a single statement that a source can confirm or refute'),
  }),
  tool: {
    name: 'propose_claims',
    description: 'Add claims that your draft relies on. The checkers look each one up in the sources.',
    isOffered: (pane, { verificationService }) => isWriter(pane, verificationService.job),
    formatResult: (added: { id: string; text: string }[]) =>
      added.map(({ id, text }) => `${id} "${text}"`).join('\n') || 'None is new.',
  },
  run({ claimService, verificationService }, { claims }, { caller }) {
    requireClaimWriter(caller, verificationService.job);
    return claimService.addClaims(claims);
  },
});

const listClaims = defineAction({
  name: 'claims.list',
  summary: 'List the claims',
  callers: ALL_CALLERS,
  args: NO_ARGS,
  run({ claimService }, _args, { caller }) {
    requireNonChecker(caller);
    return claimService.exportReport();
  },
});

const importResults = defineAction({
  name: 'claims.import',
  summary: 'Take results from a file',
  callers: ALL_CALLERS,
  args: z.object({ name: z.string(), text: z.string(), label: z.string().optional() }),
  run({ checkingService }, { name, text, label }, { caller }) {
    requireNonAgent(caller, 'import results');
    return checkingService.importResults(name, text, label);
  },
});

export const viewClaims = defineAction({
  name: 'claims.view',
  summary: 'Read the claims, with their passages and the draft',
  callers: SCREEN_ONLY,
  args: NO_ARGS,
  run: ({ claimService }) => claimService.getClaimsView(),
});

export const settleClaim = defineAction({
  name: 'claims.settle',
  summary: 'Settle a claim',
  callers: SCREEN_ONLY,
  args: z.object({
    claim: z.string(),
    label: z.string(),
    status: ClaimStatusArg,
    reason: z.string().trim().min(1, 'give your reason'),
  }),
  run: ({ claimService }, decision, { caller }) =>
    claimService.settleClaim({ ...decision, by: getUserName(caller.terminal) }),
});

export const sendCorrection = defineAction({
  name: 'claims.correct',
  summary: "Send the writer a claim's correction",
  callers: SCREEN_ONLY,
  args: z.object({ claim: z.string() }),
  run: async ({ claimService }, { claim }) =>
    (await claimService.sendCorrection(claim)).map(createMessageReport),
});

export const claimActions = [
  defineJob,
  addClaims,
  listClaims,
  importResults,
  viewClaims,
  settleClaim,
  sendCorrection,
  requestSignOff,
];
