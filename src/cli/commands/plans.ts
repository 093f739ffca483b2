import { type Command, Option } from 'commander';
import type { ActionResult } from '../../actions';
import type { PlanReport } from '../../features/requests/plan-service';
import { UsageError } from '../../lib/errors';
import {
  escapeControlCharacters,
  escapeInvisibleCharacters,
  formatSingleLine,
} from '../../lib/text/escape-characters';
import { callOnce, connectForStoredData } from '../client/server-client';
import { printJson, printRows, type TableColumns } from '../io/print';
import { addPrintingCommand, type CommandRegistrar, getOptions } from './command-helpers';

type Plan = ActionResult<'plan.show'>;

function formatApproval({ approvedBy, approvedAt, edited }: PlanReport): string | null {
  if (!approvedAt) return null;
  const timestamp = new Date(approvedAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  return `${timestamp} by ${approvedBy}${edited ? ', edited' : ''}`;
}

const COLUMNS: TableColumns<PlanReport> = {
  ID: ({ id }) => id,
  PANE: ({ pane }) => pane,
  VERSION: ({ version }) => version,
  STATE: ({ state }) => state,
  APPROVED: formatApproval,
  'SENT TO': ({ sentTo }) => sentTo.map(({ to, state }) => `${to} (${state})`).join(', ') || null,
  TITLE: ({ title }) => formatSingleLine(title, 60),
};

function formatPlanRecord(plan: Plan): string[] {
  const { id, pane, version, state, rejection, sentTo, review } = plan;
  const approval = formatApproval(plan);
  return [
    `Plan ${id} by @${pane}, version ${version}: ${state}`,
    ...(approval ? [`Approved ${approval}`] : []),
    ...(rejection ? [`Rejected with: ${rejection}`] : []),
    ...sentTo.flatMap(({ to, message, state, reason, note, report }) => [
      `Sent to @${to} as ${message}: ${state}${reason ? ` (${reason})` : ''}`,
      ...(note ? [`  Note: ${note}`] : []),
      ...(report ? [`  Latest report, ${report.kind}:`, report.text.replace(/^/gm, '    ')] : []),
    ]),
    ...(review.lacks.length > 0 ? [`Seems to lack: ${review.lacks.join(', ')}`] : []),
    ...review.questions.map((question) => `Open question: ${question}`),
  ];
}

function formatPlanDiff({ comparison }: Plan): string {
  if (!comparison) return 'This is its first version.';
  const { against, changes } = comparison;
  return changes ? `Changes from ${against}:\n${changes.diff}` : `Rewritten from ${against}.`;
}

async function showPlans(id: string | undefined, command: Command): Promise<void> {
  const options = getOptions<{ diff?: boolean; text?: boolean }>(command);
  if (id === undefined) {
    if (options.diff || options.text) throw new UsageError('Name the plan, as in: huddle plans r3 --diff');
    return printRows(
      await callOnce(connectForStoredData(options), 'plan.list', {}),
      options,
      COLUMNS,
      'There are no plans: ask an agent for one.',
    );
  }
  const plan = await callOnce(connectForStoredData(options), 'plan.show', { id });
  if (options.json) printJson(plan);
  else if (options.text)
    process.stdout.write(process.stdout.isTTY ? escapeControlCharacters(plan.text) : plan.text);
  else
    console.log(
      escapeInvisibleCharacters(
        options.diff ? formatPlanDiff(plan) : [...formatPlanRecord(plan), '', plan.text.trimEnd()].join('\n'),
      ),
    );
}

export const registerPlanCommands: CommandRegistrar = (program) => {
  addPrintingCommand(
    program,
    'plans [ID]',
    'list the plans, with who approved each and where it went, or print one',
  )
    .addOption(new Option('--text', 'print only its exact text').conflicts(['json', 'diff']))
    .addOption(new Option('--diff', 'print its changes from the version before').conflicts('json'))
    .action((id, _options, command) => showPlans(id, command));
};
