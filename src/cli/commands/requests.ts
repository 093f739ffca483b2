import type { Command } from 'commander';
import type { PendingItem } from '../../features/requests/pending-item';
import { UserError } from '../../lib/errors';
import { escapeInvisibleCharacters, formatSingleLine } from '../../lib/text/escape-characters';
import { formatAge } from '../../lib/text/format';
import { callOnce, connectForStoredData } from '../client/server-client';
import { printJson, printRows, type TableColumns } from '../io/print';
import { addPrintingCommand, type CommandRegistrar, getOptions } from './command-helpers';

const COLUMNS: TableColumns<PendingItem> = {
  ID: ({ id }) => id,
  PANE: ({ pane }) => pane,
  KIND: ({ kind }) => kind,
  AGE: ({ createdAt }) => formatAge(Date.now() - createdAt),
  TITLE: ({ title }) => formatSingleLine(title, 200),
};

async function showRequests(id: string | undefined, command: Command): Promise<void> {
  const options = getOptions(command);
  const pending = await callOnce(connectForStoredData(options), 'request.list', {});
  if (id === undefined) return printRows(pending, options, COLUMNS, 'No request is waiting.');
  const request = pending.find((candidate) => candidate.id === id.toLowerCase());
  if (!request) throw new UserError(`${id} is not in the queue: huddle requests lists what is.`);
  const { pane, kind, title, text } = request;
  if (options.json) printJson(request);
  else console.log(escapeInvisibleCharacters(`@${pane}, ${kind}: ${title}\n\n${text.trimEnd()}`));
}

export const registerRequestCommands: CommandRegistrar = (program) => {
  addPrintingCommand(
    program,
    'requests [ID]',
    'list what waits for you, or print one; only keys in huddle answer it',
  ).action((id, _options, command) => showRequests(id, command));
};
