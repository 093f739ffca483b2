import { expect, test } from 'vitest';
import { createPlanRequest } from '../../../../src/agents/shared/request-builders';
import { RequestService } from '../../../../src/features/requests/request-service';
import { Database } from '../../../../src/storage/database';

const PANE = { id: 'p', name: 'planner' };
const LOGIN_STEPS = '\n\nAdd the form to `src/login.ts`, and limit it to 5 tries for each address.';
const EXPORT_STEPS = '\n\nStream invoices as CSV from `src/export.ts`.';
const APPROVAL = { verdict: 'approve', choices: [] };
const REJECTION = { verdict: 'reject', note: '' };

test.each([
  ['has the same title', `# Login${LOGIN_STEPS}`, APPROVAL, '# Plan: login (revised)\n\nUse OAuth.', 2],
  ['has a new title and similar text', `# Login${LOGIN_STEPS}`, REJECTION, `# Sign-in${LOGIN_STEPS}`, 2],
  ['has a generic title and similar text', `# Plan${LOGIN_STEPS}`, APPROVAL, `# Plan${LOGIN_STEPS} Test.`, 2],
  ['is new work after an approval', `# Login${LOGIN_STEPS}`, APPROVAL, `# Sign-up${LOGIN_STEPS}`, 1],
  ['is new work after a rejection', `# Login${LOGIN_STEPS}`, REJECTION, `# Export${EXPORT_STEPS}`, 1],
  ['shares only a generic title', `# Plan${LOGIN_STEPS}`, APPROVAL, `# Plan${EXPORT_STEPS}`, 1],
])('the version of a plan that %s', async (_, firstText, answer, secondText, expectedVersion) => {
  const requestService = new RequestService(new Database(':memory:'));
  await requestService.recordAnswer(
    requestService.createRequest(PANE, createPlanRequest(firstText, [])),
    answer,
    'ada',
    () => [],
  );

  expect(requestService.createRequest(PANE, createPlanRequest(secondText, [])).version).toBe(expectedVersion);
});

test('an open plan that is submitted again after an unrelated one is the same request', () => {
  const requestService = new RequestService(new Database(':memory:'));
  const texts = [`# Login${LOGIN_STEPS}`, `# Export${EXPORT_STEPS}`, `# Login${LOGIN_STEPS}`];

  expect(texts.map((text) => requestService.createRequest(PANE, createPlanRequest(text, [])).id)).toEqual([
    1, 2, 1,
  ]);
});
