import type { AgentScript, ScriptStep } from './agent-script';
import type { DemoProgress, DemoScenario } from './demo-scenario';

// An invented event. The third claim holds only on a condition, until `approval.md` is added to the decisions.
export const FILES = {
  'programme.md': `# Repair afternoon: programme note

Saturday, 14:00 to 18:00, in the library's workshop room.
The library has approved our use of the room.
Registration has closed, with 24 participants confirmed.
`,
  'materials.md': `# Materials

- Solder and wire: 35 euros
- Patches and thread: 25 euros
- Glue and screws: 20 euros
`,
  'decisions.md': `# Decisions

1. Two volunteers look after each table.
2. Materials may be ordered after the budget is approved.
`,
  'approval.md': '3. The budget is approved, with 80 euros for materials.\n',
};

export const JOB = {
  sources: ['programme.md', 'materials.md', 'decisions.md'],
  final: 'report.md',
  claims: 'The room is approved.\nThe number of participants is confirmed.\nThe material costs are approved.',
};

export const FIRST_RESULTS = [
  {
    claim: 'c1',
    status: 'confirmed',
    file: 'programme.md',
    place: 'line 4',
    quotation: 'The library has approved our use of the room.',
    reason: 'The note says so.',
  },
  {
    claim: 'c2',
    status: 'confirmed',
    file: 'programme.md',
    place: 'line 5',
    quotation: '24 participants confirmed',
    reason: 'Registration has closed.',
  },
  {
    claim: 'c3',
    status: 'open',
    file: 'decisions.md',
    place: 'line 4',
    quotation: 'after the budget is approved',
    reason: 'It depends on the budget, and no source says that the budget is approved.',
  },
];

export const SECOND_RESULTS = [
  {
    claim: 'c3',
    status: 'confirmed',
    file: 'decisions.md',
    place: 'line 5',
    quotation: 'The budget is approved, with 80 euros for materials.',
    reason: 'The condition is now met.',
  },
];

export const COSTS = {
  assumed: 'The material costs are approved.',
  open: 'Open: the material costs. Materials may be ordered only after the budget is approved.',
  approved: 'The material costs of 80 euros are approved (decisions.md, line 5).',
};

export function reportText(label: string, costs: string): string {
  return `# Repair afternoon\n\nSources: ${label}\n\nThe room is approved.\n\nThe number of participants is confirmed: 24.\n\n${costs}\n`;
}

const LABEL = String.raw`at label (?<label>s-\w+)`;

function buildDraftSteps(costs: string, ...rest: ScriptStep[]): ScriptStep[] {
  return [{ pause: 600 }, { write: JOB.final, text: reportText('$label', costs) }, ...rest];
}

function buildCheckSteps(files: readonly string[], results: readonly object[]): ScriptStep[] {
  const reads = files.flatMap((file): ScriptStep[] => [
    { call: 'claims.read', args: { file } },
    { pause: 500 },
  ]);
  return [
    ...reads,
    { call: 'claims.submit', args: { label: '$label', results } },
    { say: 'The results are in.' },
  ];
}

const writer: AgentScript = {
  rules: [
    {
      when: String.raw`asks you to correct[^]*label is (?<label>s-\w+)`,
      steps: buildDraftSteps(COSTS.open, { say: 'Corrected: the costs stay open, with their condition.' }),
    },
    {
      when: `${LABEL}[^]*c3 "[^"]*": confirmed`,
      steps: buildDraftSteps(
        COSTS.approved,
        { call: 'claims.sign-off', args: {} },
        { say: 'The report is ready.' },
      ),
    },
    {
      when: `Write the draft now[^]*${LABEL}`,
      steps: buildDraftSteps(COSTS.assumed, { say: 'A first draft is written.' }),
    },
    { when: 'The sources changed', steps: [{ say: 'I will wait for the new result.' }] },
    {
      when: 'Every claim has its results',
      steps: [{ say: 'This script overlooks the open point, so that you can correct it.' }],
    },
  ],
};

const checker: AgentScript = {
  rules: [
    { when: `The sources changed[^]*${LABEL}`, steps: buildCheckSteps(['decisions.md'], SECOND_RESULTS) },
    { when: LABEL, steps: buildCheckSteps(JOB.sources, FIRST_RESULTS) },
  ],
};

function getHint(
  { verificationReport, openRequestKinds, isWorking, overlay }: DemoProgress,
  prefix: string,
): string {
  const costs = verificationReport?.claims.at(-1);
  if (verificationReport?.signOff && !verificationReport.signOff.voided)
    return `signed off. Try huddle claims export in the shell. ${prefix} q quits`;
  if (openRequestKinds.includes('sign-off'))
    return overlay === 'requests'
      ? '4/4 press y to sign off'
      : `4/4 the sign-off needs you: Esc, ${prefix} then a`;
  if (verificationReport?.signOff && !isWorking)
    return `a change voided the sign-off: ${prefix} then v, then o asks again`;
  if (isWorking || costs?.state !== 'checked' || costs.status !== 'open')
    return `the scripted agents are working: ${prefix} then v shows the claims`;
  if (costs.keptAt) return '3/4 Esc, Alt+3, then run: cat approval.md >> decisions.md';
  if (overlay === 'claims') return '2/4 the draft calls open claim c3 true: select it and press c';
  return `1/4 the results are in: press ${prefix} then v`;
}

/** A writer and a checker, and a claim that must stay open until its condition is met. */
export const repairEventScenario: DemoScenario = {
  agents: [
    { name: 'writer', role: 'writer', script: writer },
    { name: 'checker', role: 'checker', readOnly: true, script: checker },
  ],
  files: FILES,
  job: JOB,
  getHint,
};
