import { isWriter } from '../features/claims/job-roles';
import { defineAction, NO_ARGS } from './action';
import { requireJobOwner } from './authorization';

export const requestSignOff = defineAction({
  name: 'claims.sign-off',
  summary: 'Ask for the sign-off',
  callers: ['screen', 'pane'],
  args: NO_ARGS,
  keys: [],
  tool: {
    name: 'request_sign_off',
    description: 'Ask the human to sign off the final file, once it holds every result. Then end your turn.',
    isOffered: (pane, { verificationService }) => isWriter(pane, verificationService.job),
    formatResult: () => 'The human has been asked. Any edit to the file now withdraws the request.',
  },
  run({ signOffService, verificationService }, _args, { caller }): string {
    requireJobOwner(caller, verificationService.report.job);
    return signOffService.requestSignOff(caller.kind === 'screen');
  },
});
