import { expect, test } from 'vitest';
import { createPlanRequest } from '../../../../src/agents/shared/request-builders';
import { RequestService } from '../../../../src/features/requests/request-service';
import { Database } from '../../../../src/storage/database';

const PANE = { id: 'p', name: 'planner' };
const PLAN = createPlanRequest('# Plan', [{ id: 'yes', label: 'Yes' }]);
const APPROVAL = { verdict: 'approve', choices: ['yes'] };

const createRequestService = () => new RequestService(new Database(':memory:'));

test('an approval is never replayed for an unchanged plan', async () => {
  const requestService = createRequestService();
  const receivedAnswers = [];
  await requestService.recordAnswer(
    requestService.createRequest(PANE, PLAN, (answer) => receivedAnswers.push(answer)),
    APPROVAL,
    'ada',
    () => [],
  );
  const repeatEvent = new Promise((resolve) => requestService.once('repeat', resolve));
  requestService.createRequest(PANE, PLAN, (answer) => receivedAnswers.push(answer));
  expect(await repeatEvent).toMatchObject({ id: 1 });
  expect([receivedAnswers, requestService.repository.listOpenRequests()]).toEqual([[APPROVAL], []]);
});

test('a plan with two responders stays open until both are removed, and reopens under the same id', () => {
  const requestService = createRequestService();
  const [first, second] = [() => {}, () => {}];
  requestService.createRequest(PANE, PLAN, first);
  requestService.createRequest(PANE, PLAN, second);
  requestService.withdrawRequest(1, first);
  expect(requestService.repository.listOpenRequests()).toHaveLength(1);
  requestService.withdrawRequest(1, second);
  expect(requestService.repository.listOpenRequests()).toEqual([]);
  expect(requestService.createRequest(PANE, PLAN)).toMatchObject({ id: 1, version: 1, state: 'open' });
});

test('an edit survives a newer version, and never changes what was approved', async () => {
  const requestService = createRequestService();
  requestService.createRequest(PANE, PLAN);
  const second = requestService.createRequest(PANE, createPlanRequest('# Plan, revised', []));
  expect(requestService.editPlan(1, 'mine')).toMatchObject({ id: 1, state: 'open', editedText: 'mine' });
  await requestService.recordAnswer(second, APPROVAL, 'ada', () => []);
  expect(requestService.editPlan(2, 'late')).toMatchObject({
    id: 3,
    state: 'open',
    editedText: 'late',
    decisions: [],
  });
  expect(requestService.repository.get(2).editedText).toBeUndefined();
});

test('an answer whose responder throws is not recorded', async () => {
  const requestService = createRequestService();
  const request = requestService.createRequest(PANE, PLAN, () =>
    Promise.reject(new Error('the dialog is gone')),
  );
  await expect(requestService.recordAnswer(request, APPROVAL, 'ada', () => [])).rejects.toThrow(
    'the dialog is gone',
  );
  expect(requestService.repository.get(1)).toMatchObject({ state: 'withdrawn', decisions: [] });
});
