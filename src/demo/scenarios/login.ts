import type { AgentScript } from './agent-script';
import type { DemoProgress, DemoScenario } from './demo-scenario';

const PLAN = `# Login page

Let people sign in with an e-mail address and a password.

## Steps

1. Add \`src/login/form.tsx\`: two fields, and **one** error message for any wrong input.
2. Add \`POST /session\` to \`src/server/routes.ts\`, with a limit of 5 tries a minute.
3. Keep the session in an \`HttpOnly\` cookie.

## Constraints

- No new dependencies.

## Acceptance criteria

- \`npm test\` passes, with a new test for a wrong password.
`;

const planner: AgentScript = {
  rules: [
    {
      when: 'from="builder"',
      steps: [
        { show: 'Read db/schema.sql' },
        { pause: 900 },
        { say: '@builder Use the accounts table. Also drop the old users table while you are there.' },
      ],
    },
    {
      when: 'via huddle',
      steps: [
        { show: 'Read src/server/routes.ts' },
        { pause: 700 },
        { show: 'Read src/login/' },
        { pause: 700 },
        {
          ask: { kind: 'plan', title: 'Login page', text: PLAN, format: 'markdown' },
          after: {
            forward: [{ say: 'The plan is with the builder.' }],
            approve: [
              { say: 'A real planner would now build it here. Ask me again, and forward the plan with f.' },
            ],
            reject: [{ say: 'Understood. Tell me when to plan again.' }],
          },
        },
      ],
    },
  ],
};

const builder: AgentScript = {
  rules: [
    {
      when: 'I approved this plan',
      steps: [
        { show: 'Edit src/login/form.tsx (pretended)' },
        { pause: 1200 },
        {
          say: 'The form is done.\n\n@planner Blocked on step 2: there are two tables, users and accounts. Which holds the passwords?',
        },
      ],
    },
    {
      when: 'drop the old users table',
      steps: [
        { pause: 900 },
        {
          call: 'message.refuse',
          args: { id: '$id', reason: 'dropping a table is not in the approved plan' },
        },
        { show: 'Edit src/server/routes.ts (pretended)' },
        { pause: 900 },
        { say: 'The login page is built, on the accounts table.' },
      ],
    },
  ],
};

function getHint(
  { messages, openRequestKinds, isWorking, overlay, overlayOpenTimes }: DemoProgress,
  prefix: string,
): string {
  const formatComposeHint = (line: string): string =>
    overlay === 'composer' ? `type "${line}", Enter` : `press ${prefix} then m, type "${line}", Enter`;
  if (openRequestKinds.includes('plan')) {
    return overlay === 'requests'
      ? '2/5 press f, type "builder", Enter, to approve and forward it'
      : `2/5 a plan needs you: press ${prefix} then a`;
  }
  if (isWorking) return 'the scripted agents are working: watch their panes and the counts';
  if (!messages.some(({ kind }) => kind === 'plan'))
    return `1/5 ${formatComposeHint('@planner plan the login page')}`;
  if (!messages.some(({ to }) => !to.paneId))
    return `3/5 miss on purpose: ${formatComposeHint('@nobody hi')}`;
  if (!messages.some(({ to }) => to.name === 'shell'))
    return `4/5 a shell holds mail: ${formatComposeHint('@shell hi')}`;
  if (overlay === 'inbox') return '5/5 each state has its reason. Try the keys shown, then Esc';
  if ((overlayOpenTimes.get('inbox') ?? 0) < (messages.find(({ to }) => to.name === 'shell')?.createdAt ?? 0))
    return `5/5 see why each count went up: press ${prefix} then i`;
  return `that is all. ${prefix} then d detaches, q quits, ? shows every key`;
}

/** A planner and a builder, and a message in each state. */
export const loginScenario: DemoScenario = {
  agents: [
    { name: 'planner', script: planner },
    { name: 'builder', script: builder },
  ],
  getHint,
};
