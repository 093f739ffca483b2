import { type Command, Option } from 'commander';
import type { ActionArgs } from '../../actions';
import { MAX_TEXT_BYTES } from '../../agents/contract';
import { TEXT_TOO_LONG_ERROR } from '../../features/messages/message';
import { formatMessageSummary, type MessageReport } from '../../features/messages/message-report';
import { UsageError } from '../../lib/errors';
import { formatSingleLine } from '../../lib/text/escape-characters';
import { formatAge } from '../../lib/text/format';
import { callOnce, connectForStoredData, connectOrThrow } from '../client/server-client';
import { readText } from '../io/input';
import { printJson, printRows, type TableColumns } from '../io/print';
import {
  addPrintingCommand,
  type CommandRegistrar,
  getOptions,
  parseNonNegativeNumber,
} from './command-helpers';

const DEFAULT_WAIT_SECONDS = 60;
/** Just below the 32-bit millisecond limit of `setTimeout`. */
const MAX_WAIT_SECONDS = 2_000_000;
const TIMEOUT_EXIT_STATUS = 3;

const COLUMNS: TableColumns<MessageReport> = {
  ID: ({ id }) => id,
  FROM: ({ from }) => from,
  TO: ({ to }) => to,
  STATE: ({ state }) => state,
  AGE: ({ createdAt }) => formatAge(Date.now() - Date.parse(createdAt)),
  REASON: ({ reason }) => reason,
  TEXT: ({ text }) => formatSingleLine(text, 60),
};

function readStandardInput(): Promise<string> {
  // The extra bytes allow for the recipients' names, which may be on standard input too.
  return readText('-', MAX_TEXT_BYTES + 4096, TEXT_TOO_LONG_ERROR);
}

async function readMessageArguments(words: string[]): Promise<{ line: string; body?: string }> {
  const line = words.join(' ');
  if (line === '-') return { line: await readStandardInput() };
  const isReadingInput = words.at(-1) === '-' || /^(@\S+\s+)+-$/.test(line);
  return isReadingInput ? { line: line.slice(0, -1).trimEnd(), body: await readStandardInput() } : { line };
}

async function runSendCommand(words: string[], command: Command): Promise<void> {
  const options = getOptions<{ wait?: boolean; timeout?: number; ask?: boolean; fyi?: boolean }>(command);
  if (options.timeout !== undefined && !options.wait) throw new UsageError('--timeout goes with --wait.');
  const seconds = options.timeout ?? DEFAULT_WAIT_SECONDS;
  if (seconds > MAX_WAIT_SECONDS) throw new UsageError(`--timeout is at most ${MAX_WAIT_SECONDS} seconds.`);
  const kind = options.ask ? 'ask' : options.fyi ? 'fyi' : 'plain';
  const messageArguments = await readMessageArguments(words);
  const client = await connectOrThrow(options);
  let reports: MessageReport[];
  try {
    reports = await client.call('message.send', { ...messageArguments, kind });
    if (options.wait)
      reports = await client.call('message.wait', { ids: reports.map(({ id }) => id), seconds });
  } finally {
    client.close();
  }
  if (options.json) printJson(reports);
  else for (const message of reports) console.log(formatSingleLine(formatMessageSummary(message), 4000));
  if (reports.some(({ state }) => state === 'declined' || state === 'undelivered')) process.exitCode = 1;
  else if (options.wait && reports.some(({ state }) => state !== 'delivered'))
    process.exitCode = TIMEOUT_EXIT_STATUS;
}

export const registerMessageCommands: CommandRegistrar = (program) => {
  addPrintingCommand(
    program,
    'send <MESSAGE...>',
    "send '@name text' as a colleague; - reads the text from standard input",
  )
    .option('--wait', 'wait until it is delivered, declined or undelivered')
    .option(
      '--timeout <SECONDS>',
      `how long --wait waits (default: ${DEFAULT_WAIT_SECONDS})`,
      parseNonNegativeNumber,
    )
    .option('--ask', "have the receiver's final reply sent back")
    .addOption(new Option('--fyi', "wake nobody: it goes with the receiver's next turn").conflicts('ask'))
    .addHelpText(
      'after',
      "\nExamples:\n  huddle send '@builder run the tests' --wait\n  git diff | huddle send @reviewer -",
    )
    .action((words, _options, command) => runSendCommand(words, command));
  addPrintingCommand(program, 'messages', 'list the messages, with their states and reasons')
    .option('--state <STATE>', 'only deferred, delivered, declined or undelivered ones')
    .option('--thread <ID>', 'only the thread that this message began')
    .option('--search <WORDS>', 'only those with these words or @names')
    .option('--limit <COUNT>', 'only the newest this many', parseNonNegativeNumber)
    .option('--notices', "also huddle's own notices to agents")
    .action(async (filter: ActionArgs<'message.list'>, command) => {
      const options = getOptions(command);
      const messages = await callOnce(connectForStoredData(options), 'message.list', filter);
      const isFiltered = filter.state || filter.thread || filter.search;
      const emptyMessage = isFiltered
        ? 'No message matches.'
        : "There are no messages: huddle send '@NAME TEXT' sends one.";
      printRows(messages, options, COLUMNS, emptyMessage);
    });
  addPrintingCommand(program, 'events', 'print changes to panes, messages and requests as JSON lines').action(
    async (_options, command) => {
      const client = await connectOrThrow(getOptions(command));
      client.rpc.onNotification('event', printJson);
      // The call rejects when the server stops, which is the normal end of the stream.
      await client.call('workspace.events', {}).catch(() => {});
    },
  );
};
