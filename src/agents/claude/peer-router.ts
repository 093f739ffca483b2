import * as z from 'zod';
import { describeError } from '../../lib/errors';
import { EVERYONE, isHumanAddress, isSameName, normalizeName } from '../../workspace/pane-names';
import type { AgentHost } from '../contract';
import { readJsonFile } from '../shared/files';
import { type ClaudeHook, createHookOutput } from './hooks';

/** Appended to a pane's name to make an address that Claude Code cannot resolve, so that only huddle delivers. */
const HUDDLE_ADDRESS_SUFFIX = ' (via huddle)';
const SESSION_REF_SUFFIX = /\s*\[[0-9a-f]+\]$/;

const MENTION = /(?<!\S)@([\p{L}\p{N}_-]+)/gu;

const SessionRegistration = z.object({ name: z.string() });
const AgentListing = z.looseObject({
  listing: z.string(),
  sections: z
    .array(
      z.looseObject({
        source: z.string().optional(),
        rows: z.array(z.looseObject({ name: z.string(), ref: z.string().optional() })).default([]),
      }),
    )
    .catch([]),
});

/** Integrates huddle's panes into Claude Code's SendMessage and ListAgents tools. */
export class ClaudePeerRouter {
  /** The `name [ref]` of each session that was listed as external. */
  readonly #externalAddresses = new Set<string>();

  constructor(
    private readonly host: AgentHost,
    private readonly isOwnAgent: (name: string) => boolean,
  ) {}

  /** Claude Code resolves an `@name` only to Claude sessions, and may pick an external session with the same name. */
  buildMentionHint(prompt: string): string | undefined {
    if (prompt.startsWith('<')) return undefined;
    const mentionedNames = [...prompt.matchAll(MENTION)].map(([, name = '']) => name);
    const panes = this.host
      .listColleagues()
      .map(({ name }) => name)
      .filter((pane) => mentionedNames.some((name) => isSameName(name, pane)));
    for (const address of this.#externalAddresses)
      if (panes.some((pane) => isSameName(pane, address.replace(SESSION_REF_SUFFIX, ''))))
        this.#externalAddresses.delete(address);
    if (panes.length === 0) return undefined;
    return `Panes of this huddle, which SendMessage and huddle's send tool reach by name: ${panes.join(', ')}.`;
  }

  handleBeforeSend(hook: ClaudeHook): object | undefined {
    const { to, message, summary, notify_when_idle } = hook.tool_input;
    const pane = typeof to === 'string' && typeof message === 'string' && this.#resolvePaneName(to);
    if (!pane) return undefined;
    const updatedInput = { to: `${pane}${HUDDLE_ADDRESS_SUFFIX}`, message, summary, notify_when_idle };
    return createHookOutput(hook, { permissionDecision: 'allow', updatedInput });
  }

  /** Sends in PostToolUse, after the call has passed the user's rules and hooks. */
  async handleAfterSend(hook: ClaudeHook): Promise<object | undefined> {
    const { to, message, notify_when_idle } = hook.tool_input;
    const caveat = notify_when_idle ? ['A pane sends no notice when it is idle. Ask it to tell you.'] : [];
    if (typeof to !== 'string' || !to.endsWith(HUDDLE_ADDRESS_SUFFIX)) return undefined;
    const updatedToolOutput = await this.host
      .sendMessage(to.slice(0, -HUDDLE_ADDRESS_SUFFIX.length), String(message))
      .then(
        (outcomes) => ({
          success: outcomes.every(({ hasFailed }) => !hasFailed),
          message: [...outcomes.map(({ summary }) => summary), ...caveat].join('\n'),
        }),
        (error) => ({ success: false, message: describeError(error) }),
      );
    return createHookOutput(hook, { updatedToolOutput });
  }

  handleAfterList(hook: ClaudeHook): object | undefined {
    const toolResult = AgentListing.safeParse(hook.tool_response).data;
    if (!toolResult) return undefined;
    const sessions = toolResult.sections
      .filter(({ source }) => source === 'peers')
      .flatMap(({ rows }) => rows);
    const lines = toolResult.listing.split('\n').flatMap((line) => {
      if (/^Peer sessions\b/.test(line))
        return 'Sessions outside this huddle, if any (address one as "name [ref]"):';
      const session = sessions.find(({ name, ref }) => line.trimStart().startsWith(`${name} [${ref}]`));
      if (!session) return line;
      if (this.#resolveSessionAlias(session.name)) return [];
      this.#externalAddresses.add(`${session.name} [${session.ref}]`);
      return `${line}  ·  external`;
    });
    const panes = this.host
      .listColleagues()
      .map(({ name, agent, state }) => `  ${name}  ·  ${agent}  ·  ${state}`);
    const heading = `Panes of this huddle (${panes.length}), which SendMessage reaches by name:`;
    const listing = [heading, ...panes, '', ...lines].join('\n');
    return createHookOutput(hook, { updatedToolOutput: { ...toolResult, listing } });
  }

  #resolvePaneName(address: string): string | undefined {
    const to = address.trim().replace(/^@/, '');
    if (this.isOwnAgent(to) || this.#externalAddresses.has(to)) return undefined;
    const name = to.replace(SESSION_REF_SUFFIX, '');
    if (isHumanAddress(name) || normalizeName(name) === EVERYONE) return name;
    return (
      this.host.listColleagues().find((pane) => isSameName(pane.name, name))?.name ??
      this.#resolveSessionAlias(name)
    );
  }

  /** Claude Code may register a pane under another name, for example if an external session already has its name. */
  #resolveSessionAlias(address: string): string | undefined {
    return this.host
      .listColleagues()
      .find(
        ({ nativeAddress }) =>
          nativeAddress &&
          (address === `uds:${nativeAddress.socketPath}` ||
            address === readJsonFile(nativeAddress.registrationPath, SessionRegistration)?.name),
      )?.name;
  }
}
