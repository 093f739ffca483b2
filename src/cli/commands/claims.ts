import { basename } from 'node:path';
import type { Command } from 'commander';
import { formatClaimList, parseClaimList } from '../../features/claims/claim-list';
import { formatSignOff, formatVerdict, formatVerificationProgress } from '../../features/claims/format';
import type { VerificationReport } from '../../features/claims/verification-report';
import { escapeControlCharacters, formatSingleLine } from '../../lib/text/escape-characters';
import { callOnce, connectForStoredData, connectOrStart } from '../client/server-client';
import { readText } from '../io/input';
import { type PrintOptions, printJson, printRows, type TableColumns } from '../io/print';
import { addPrintingCommand, type CommandRegistrar, getOptions } from './command-helpers';

const MAX_FILE_BYTES = 5_000_000;

const COLUMNS: TableColumns<VerificationReport['claims'][number]> = {
  ID: ({ id }) => id,
  STATUS: formatVerdict,
  SOURCE: ({ results }) => {
    const { source, gap } = results.find(({ stale }) => !stale) ?? {};
    return source ? `${source.file} ${source.place}` : gap ? `${gap.file} is ${gap.cause}` : null;
  },
  CLAIM: ({ text }) => text,
};

function readInputFile(path: string): Promise<string> {
  return readText(path, MAX_FILE_BYTES, `${path} is over ${MAX_FILE_BYTES / 1e6} MB.`);
}

function printReport(report: VerificationReport, options: PrintOptions): void {
  printRows(report.claims, options, COLUMNS, 'There are no claims yet: huddle claims add adds some.');
  if (!options.json)
    console.log(
      `\n${formatSingleLine(`${report.sources.label}: ${formatVerificationProgress(report)}. ${formatSignOff(report.signOff)}`)}`,
    );
}

/** A one-line argument is one claim, verbatim. The file and each multi-line argument are separate lists. */
async function collectClaims(claimArguments: readonly string[], file: string | undefined): Promise<string> {
  const argumentClaims = claimArguments.flatMap((text) =>
    /[\r\n]/.test(text) ? parseClaimList(text) : text,
  );
  return formatClaimList([...argumentClaims, ...(file ? parseClaimList(await readInputFile(file)) : [])]);
}

async function startJob(sources: string[], command: Command): Promise<void> {
  const options = getOptions<{
    final: string;
    owner?: string;
    claim?: string[];
    claims?: string;
    new?: boolean;
  }>(command);
  const { final, owner, new: anew } = options;
  const claims = await collectClaims(options.claim ?? [], options.claims);
  const args = { cwd: process.cwd(), sources, final, owner, claims, anew };
  printReport(await callOnce(connectOrStart(options), 'claims.start', args), options);
}

export const registerClaimCommands: CommandRegistrar = (program) => {
  const claimsCommand = addPrintingCommand(
    program,
    'claims',
    'list the claims of the draft-and-verify job',
  ).action(async (_options, command: Command) => {
    const options = getOptions(command);
    printReport((await callOnce(connectForStoredData(options), 'claims.list', {})).findings, options);
  });
  addPrintingCommand(
    claimsCommand,
    'start <SOURCE...>',
    'name the source files or directories, the final file and its owner',
  )
    .requiredOption('--final <FILE>', 'the one file that is written')
    .option('--owner <NAME>', 'who may change it: a pane, or you (default: the writer)')
    .option('--claim <TEXT>', 'a claim to check; may be repeated', (text, texts: string[] = []) => [
      ...texts,
      text,
    ])
    .option('--claims <FILE>', 'claims to check, one a line')
    .option('--new', "put the present job's claims and results away first")
    .addHelpText(
      'after',
      '\nExample:\n  huddle claims start notes/ decisions.md --final report.md --claims claims.txt',
    )
    .action((sources, _options, command) => startJob(sources, command));
  addPrintingCommand(claimsCommand, 'add [TEXT...]', 'add claims to check')
    .option('--file <FILE>', 'claims to check, one a line')
    .action(async (claimArguments: string[], _options, command) => {
      const options = getOptions<{ file?: string }>(command);
      const args = { claims: await collectClaims(claimArguments, options.file) };
      const added = await callOnce(connectForStoredData(options), 'claims.add', args);
      printRows(added, options, { ID: ({ id }) => id, CLAIM: ({ text }) => text }, 'None of those is new.');
    });
  addPrintingCommand(claimsCommand, 'import <FILE>', 'take results from a file, as JSON or a plain list')
    .option(
      '--label <LABEL>',
      'the state of the sources that they were checked against (default: the present one)',
    )
    .action(async (file: string, _options, command) => {
      const options = getOptions<{ label?: string }>(command);
      const args = { name: basename(file), text: await readInputFile(file), label: options.label };
      const outcomes = await callOnce(connectForStoredData(options), 'claims.import', args);
      printRows(outcomes, options, { CLAIM: ({ claim }) => claim, OUTCOME: ({ note }) => note }, '');
      if (outcomes.some(({ accepted }) => !accepted)) process.exitCode = 1;
    });
  addPrintingCommand(claimsCommand, 'export', 'print the whole record as Markdown').action(
    async (_options, command) => {
      const options = getOptions(command);
      const { findings: report, markdown } = await callOnce(connectForStoredData(options), 'claims.list', {});
      if (options.json) printJson(report);
      else console.log(escapeControlCharacters(markdown));
    },
  );
};
