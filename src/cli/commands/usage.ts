import { type Command, Option } from 'commander';
import {
  formatEstimatedCost,
  formatQuotaReset,
  formatWithBound,
  listUsageFootnotes,
} from '../../features/usage/format';
import { sumTotals, type UsageTotals, ZERO_TOTALS } from '../../features/usage/usage-totals';
import { UsageError } from '../../lib/errors';
import { formatSingleLine } from '../../lib/text/escape-characters';
import { UNKNOWN_PLACEHOLDER } from '../../lib/text/format';
import { connectForStoredData, type WorkspaceTarget } from '../client/server-client';
import { printCsv } from '../io/csv';
import { type PrintOptions, printJson, printRows, type TableColumns } from '../io/print';
import { addPrintingCommand, type CommandRegistrar, getOptions } from './command-helpers';

const AT_LEAST_SIGN = '≥';
const TOTALS_FIELDS = [
  'input',
  'output',
  'cacheRead',
  'cacheWrite',
  'total',
  'costUsd',
  'lowerBound',
  'unpriced',
  'thoughts',
] as const;

type UsageOptions = WorkspaceTarget &
  PrintOptions & {
    readonly csv?: boolean;
    readonly all?: boolean;
    readonly by?: 'pane' | 'model' | 'thread';
    readonly agent?: string;
  };

type NamedTotals = UsageTotals & { readonly name: string; readonly closed?: boolean };

const createCountFormatter =
  (field: Exclude<(typeof TOTALS_FIELDS)[number], 'lowerBound' | 'unpriced'>) =>
  (row: UsageTotals): string =>
    formatWithBound(row[field]?.toLocaleString('en') ?? UNKNOWN_PLACEHOLDER, row, AT_LEAST_SIGN);

const TOTALS_COLUMNS: TableColumns<UsageTotals> = {
  INPUT: createCountFormatter('input'),
  OUTPUT: createCountFormatter('output'),
  'CACHE READ': createCountFormatter('cacheRead'),
  'CACHE WRITE': createCountFormatter('cacheWrite'),
  TOTAL: createCountFormatter('total'),
  COST: (row) => formatEstimatedCost(row, AT_LEAST_SIGN),
};

/** `labelFields` are the fields, besides `name`, that identify a row. */
function printUsageRows<Label extends string>(
  rows: readonly (NamedTotals & Record<Label, string>)[],
  labelFields: readonly Label[],
  options: UsageOptions,
  emptyMessage: string,
): void {
  if (options.json) printJson(rows);
  else if (options.csv)
    printCsv<Label | 'name' | (typeof TOTALS_FIELDS)[number]>(rows, [
      'name',
      ...labelFields,
      ...TOTALS_FIELDS,
    ]);
  else {
    const columns: TableColumns<NamedTotals> = {
      NAME: ({ name, closed }) => `${name}${closed ? ' (closed)' : ''}`,
      ...Object.fromEntries(
        labelFields.map((label) => [
          label.toUpperCase(),
          (row: object) => formatSingleLine(Reflect.get(row, label) ?? '', 40),
        ]),
      ),
      ...TOTALS_COLUMNS,
    };
    const total = rows.length > 1 ? [{ name: '(total)', ...sumTotals(rows) }] : [];
    printRows([...rows, ...total], options, columns, emptyMessage);
    if (rows.length > 0)
      console.log(
        ['', ...new Set(listUsageFootnotes(rows))].map((line) => formatSingleLine(line)).join('\n'),
      );
  }
}

function splitByModel({
  name,
  lowerBound,
  models,
}: NamedTotals & { models: readonly (UsageTotals & { model: string })[] }) {
  return models.map((totals) => ({ name, ...totals, lowerBound }));
}

async function printWorkspaceUsage(options: UsageOptions): Promise<void> {
  const { all, by, json, csv } = options;
  const client = await connectForStoredData(options);
  try {
    if (by === 'thread') {
      const threads = (await client.call('usage.threads', { all })).map((row) => ({
        name: row.thread,
        ...row,
      }));
      return printUsageRows(
        threads,
        ['from', 'to', 'text'],
        options,
        "No agent's message has started a turn.",
      );
    }
    const panes = await client.call('usage.list', { all });
    if (by === 'model')
      return printUsageRows(panes.flatMap(splitByModel), ['model'], options, 'Nothing has been spent.');
    printUsageRows<never>(panes, [], options, 'Nothing has been spent.');
    if (json || csv) return;
    const { budgets, quotas } = await client.call('usage.limits', {});
    for (const { name, spent, limit } of budgets) console.log(`Budget of ${name}: ${spent} of ${limit}.`);
    for (const { agent, window, usedPercent, resetsAt } of quotas) {
      const reset = resetsAt ? `, ${formatQuotaReset(resetsAt, Date.now())}` : '';
      console.log(
        formatSingleLine(`Quota of ${agent}, ${window}: ${Math.floor(usedPercent)}% used${reset}.`),
      );
    }
  } finally {
    client.close();
  }
}

async function printLogUsage(kind: string, files: string[], options: UsageOptions): Promise<void> {
  if (files.length === 0)
    throw new UsageError('Name the log files, as in: huddle usage --agent claude FILE...');
  if (options.by === 'thread') throw new UsageError("An agent's logs have no threads: use --by model.");
  const { sumModelUsageInLogs } = await import('./agent-logs');
  const models = await sumModelUsageInLogs(kind, files);
  if (models.length === 0) console.error(`huddle: these files hold no usage of ${kind}.`);
  const total = { name: kind, ...sumTotals([ZERO_TOTALS, ...models]), models };
  if (options.by === 'model')
    printUsageRows(splitByModel(total), ['model'], options, 'Nothing has been spent.');
  else if (options.json) printJson(total);
  else printUsageRows<never>([total], [], options, '');
}

function showUsage(files: string[], command: Command): Promise<void> {
  const options = getOptions<UsageOptions>(command);
  if (options.agent !== undefined) return printLogUsage(options.agent, files, options);
  if (files.length > 0)
    throw new UsageError('Say whose logs these are, as in: huddle usage --agent claude FILE...');
  return printWorkspaceUsage(options);
}

export const registerUsageCommands: CommandRegistrar = (program) => {
  addPrintingCommand(program, 'usage [FILE...]', "show each pane's tokens and cost")
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .addOption(new Option('--by <WHAT>', 'one row for each of these').choices(['pane', 'model', 'thread']))
    .addOption(
      new Option('--all', 'also the panes from before the workspace was last started').conflicts('agent'),
    )
    .option('--agent <KIND>', "total this agent's own log files or directories; needs no workspace")
    .addHelpText(
      'after',
      '\nExamples:\n  huddle usage --by model --csv\n  huddle usage --agent claude ~/.claude/projects',
    )
    .action((files, _options, command) => showUsage(files, command));
};
