import { randomUUID } from 'node:crypto';
import type { AgentAdapter, AgentHost, AgentSession, LaunchConfig } from '../contract';
import { CODING_AGENT_CAPABILITIES } from '../contract';
import { SCRIPTED_PROMPT, ScriptedEvent } from './events';

/** A fictitious price: one dollar per 100,000 tokens. */
const USD_PER_TOKEN = 0.000_01;
const CONTEXT_SIZE = 200_000;

function createScriptedSession(launch: LaunchConfig, host: AgentHost): AgentSession {
  let resolveInbox: ((payload: { text: string }) => void) | undefined;

  async function onHook(payload: unknown, _variables: unknown, signal: AbortSignal): Promise<unknown> {
    const event = ScriptedEvent.parse(payload);
    switch (event.event) {
      case 'start':
        host.reportMetadata({ metering: 'exact', confinement: launch.readOnly ? 'tool list' : undefined });
        return { briefing: launch.briefing };
      case 'inbox':
        return new Promise((resolve) => {
          resolveInbox = resolve;
          host.scheduleDelivery();
        });
      case 'turn':
        return { text: host.takePiggybackMessages(Number.POSITIVE_INFINITY)?.text };
      case 'receipt':
        return host.acknowledgeDelivery(event.text, 'the scripted agent read it');
      case 'tokens': {
        const { input, output } = event;
        const costUsd = (input + output) * USD_PER_TOKEN;
        host.reportMetadata({ context: { used: input + output, size: CONTEXT_SIZE } });
        return host.recordUsage([
          { key: randomUUID(), model: 'scripted', input, output, cacheRead: 0, cacheWrite: 0, costUsd },
        ]);
      }
      case 'usage':
        return host.recordUsage(event.records);
      case 'metadata':
        return host.reportMetadata(event.metadata);
      case 'edit':
        return { refusal: host.getEditRefusal(event.path) };
      case 'edited':
        return host.recordEdit(event.path);
      case 'reply':
        return host.endTurn(event.text);
      case 'ask':
        await host.waitForTypingEnd();
        return new Promise((resolve) =>
          signal.addEventListener('abort', host.createRequest(event.ask, resolve)),
        );
    }
  }

  return {
    argv: launch.argv,
    env: launch.env,
    channel: {
      checkAvailability(authority) {
        if (authority === 'user') return 'closed';
        return resolveInbox ? 'open' : { reason: 'busy' };
      },
      async sendPayload({ text }) {
        resolveInbox?.({ text });
        resolveInbox = undefined;
      },
    },
    typing: {
      readInputBox() {
        const line = host.screen.rows().at(-1)?.undimmed;
        return line?.startsWith(SCRIPTED_PROMPT) ? line.slice(SCRIPTED_PROMPT.length).trim() : undefined;
      },
      acceptsInputWhileWorking: true,
      enterDelayMs: 10,
      formatInput: ({ text }) => text,
    },
    providesReceipts: () => true,
    onHook,
    stop() {},
  };
}

/** The fake agent that `huddle demo` and the tests run. Its program is in `src/demo`. */
export const scripted: AgentAdapter = {
  kind: 'scripted',
  title: 'Scripted agent',
  capabilities: { ...CODING_AGENT_CAPABILITIES, isSimulated: true },
  program: 'huddle-scripted-agent',
  startSession: async (launch, host) => createScriptedSession(launch, host),
};
