import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { RequestAnswer } from '../agents/contract';
import type { ScriptedEvent } from '../agents/scripted/events';
import { connectToServer, readJsonLine, SOCKET_VARIABLE, writeJsonLine } from '../ipc/handshake';
import { createRpcConnection } from '../ipc/rpc';
import { describeError } from '../lib/errors';
import { AgentConsole } from './agent-console';
import { type AgentScript, expandSteps, type ScriptRule, type ScriptStep } from './scenarios/agent-script';

const FALLBACK_RULE: ScriptRule = {
  when: '',
  steps: [{ say: 'I only follow a script, and it has no line for that.' }],
};
const FILE_POLL_MS = 20;
const CHARACTERS_PER_TOKEN = 4;
const BASE_PROMPT_TOKENS = 3000;

async function openConnection(purpose: 'hook' | 'rpc'): Promise<Socket> {
  return (await connectToServer(process.env[SOCKET_VARIABLE] ?? '', { purpose }))?.socket ?? process.exit(1);
}

async function sendHookEvent<Reply>(payload: ScriptedEvent, signal?: AbortSignal): Promise<Reply> {
  const socket = await openConnection('hook');
  signal?.addEventListener('abort', () => socket.destroy());
  writeJsonLine(socket, { payload, variables: {} });
  return (await readJsonLine(socket, Number.POSITIVE_INFINITY)) as Reply;
}

async function waitForFile(path: string): Promise<void> {
  while (!existsSync(path)) await delay(FILE_POLL_MS);
}

/** Runs a script as an agent works: in turns, reading incoming messages between steps. */
export class ScriptRunner {
  readonly #console = new AgentConsole((text) => this.#receiveText(text));
  readonly #pendingTexts: string[] = [];
  #steps: ScriptStep[] = [];
  #isWorking = false;
  #characterCount = 0;

  constructor(private readonly script: AgentScript) {}

  async run(): Promise<never> {
    if (this.script.startAfter) await waitForFile(this.script.startAfter);
    this.#appendLogEntry(await sendHookEvent({ event: 'start' }));
    this.#console.reportStatus('idle');
    for (;;) this.#receiveText((await sendHookEvent<{ text: string }>({ event: 'inbox' })).text);
  }

  #findRule(text: string): ScriptRule {
    return this.script.rules.find(({ when }) => new RegExp(when).test(text)) ?? FALLBACK_RULE;
  }

  #receiveText(text: string): void {
    this.#console.printLine(
      '›',
      text.replace(/^<huddle-message>([\s\S]*?)\n<\/huddle-message> .*?from="(.*?)".*\n.*/gm, '@$2: $1'),
    );
    if (this.#findRule(text).ignore) return;
    this.#pendingTexts.push(text);
    if (!this.#isWorking) void this.#runTurn();
  }

  async #runTurn(): Promise<void> {
    this.#isWorking = true;
    this.#console.reportStatus('working');
    const { text: piggybackText } = await sendHookEvent<{ text?: string }>({ event: 'turn' });
    if (piggybackText) await this.#acknowledgeText(piggybackText);
    while (this.#pendingTexts.length > 0 || this.#steps.length > 0) {
      for (const text of this.#pendingTexts.splice(0)) {
        await this.#acknowledgeText(text);
        this.#steps.push(...expandSteps(this.#findRule(text), text));
      }
      const step = this.#steps.shift();
      if (step) await this.#runStep(step);
    }
    this.#isWorking = false;
    this.#console.reportStatus('idle');
  }

  async #acknowledgeText(text: string): Promise<void> {
    this.#appendLogEntry({ took: text });
    this.#characterCount += text.length;
    await sendHookEvent({ event: 'receipt', text });
    await this.#reportUsage('');
  }

  async #reportUsage(outputText: string): Promise<void> {
    const input = BASE_PROMPT_TOKENS + Math.ceil(this.#characterCount / CHARACTERS_PER_TOKEN);
    await sendHookEvent({
      event: 'tokens',
      input,
      output: Math.ceil(outputText.length / CHARACTERS_PER_TOKEN),
    });
  }

  async #runStep(step: ScriptStep): Promise<void> {
    if ('show' in step) this.#console.printLine('●', step.show);
    else if ('pause' in step) await delay(step.pause);
    else if ('awaitFile' in step) await waitForFile(step.awaitFile);
    else if ('write' in step) await this.#writeFile(resolve(step.write), step.text);
    else if ('call' in step) await this.#callAction(step.call, step.args);
    else if ('tell' in step) await sendHookEvent(step.tell);
    else if ('ask' in step) {
      const { verdict } = await this.#requestApproval(step.ask);
      this.#steps.unshift(...(step.after?.[verdict] ?? []));
    } else if ('exit' in step) process.exit(step.exit);
    else {
      this.#console.printLine('●', step.say);
      await this.#reportUsage(step.say);
      await sendHookEvent({ event: 'reply', text: step.say });
    }
  }

  async #writeFile(path: string, text: string): Promise<void> {
    const { refusal } = await sendHookEvent<{ refusal?: string }>({ event: 'edit', path });
    this.#appendLogEntry({ write: path, refusal });
    this.#console.printLine('●', refusal ?? `Write ${path}`);
    if (refusal) return;
    writeFileSync(path, text);
    await sendHookEvent({ event: 'edited', path });
  }

  async #callAction(action: string, args: object): Promise<void> {
    const socket = await openConnection('rpc');
    const rpc = createRpcConnection(socket);
    rpc.listen();
    const outcome = await rpc.sendRequest(action, args).then(
      (result) => ({ result }),
      (error) => ({ error: describeError(error) }),
    );
    socket.destroy();
    this.#appendLogEntry({ called: action, ...outcome });
    this.#console.printLine('●', `huddle: ${action}${'error' in outcome ? ` failed: ${outcome.error}` : ''}`);
  }

  async #requestApproval(ask: Extract<ScriptStep, { ask: unknown }>['ask']): Promise<RequestAnswer> {
    const answerController = new AbortController();
    const answer = await new Promise<RequestAnswer>((resolve) => {
      const answerInPane = (isApproved: boolean): void =>
        resolve(isApproved ? { verdict: 'approve', choices: [] } : { verdict: 'reject', note: '' });
      this.#console.showDialog({ title: ask.title, answer: answerInPane });
      sendHookEvent<RequestAnswer>({ event: 'ask', ask }, answerController.signal).then(resolve, () => {});
    });
    answerController.abort();
    this.#console.showDialog(undefined);
    this.#appendLogEntry({ answer });
    return answer;
  }

  #appendLogEntry(entry: object): void {
    if (this.script.log) appendFileSync(this.script.log, `${JSON.stringify(entry)}\n`);
  }
}
