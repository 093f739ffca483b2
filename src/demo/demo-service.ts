import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Services } from '../actions/services';
import type { Environment } from '../agents/contract';
import { UsageError, UserError } from '../lib/errors';
import { getEntryPointCommand } from '../lib/runtime/entry-points';
import { quoteShellWords } from '../lib/text/shell-quoting';
import type { PaneSpec } from '../panes/pane-spec';
import { createObjectCodec } from '../storage/codec';
import { type Collection, openCollection } from '../storage/collection';
import type { Database } from '../storage/database';
import type { StoredDemoProgress } from '../storage/schemas/demo';
import { createPrivateDirectory } from '../workspace/paths';
import { DEMO_SCENARIOS } from './scenarios';
import type { DemoProgress, DemoScenario } from './scenarios/demo-scenario';

type DemoRecord = { readonly scenarioName: string; readonly firstMessageId: number };

type DemoDependencies = Pick<
  Services,
  | 'paths'
  | 'paneRegistry'
  | 'paneSupervisor'
  | 'messageRepository'
  | 'inboxService'
  | 'requestService'
  | 'claimService'
  | 'verificationService'
>;

const RECORD_KEY = 'playing';
const SCRIPTED_AGENT = 'scripted';
const MAX_HINT_MESSAGE_COUNT = 200;

const demoRecordCodec = createObjectCodec<DemoRecord, StoredDemoProgress>({
  scenarioName: 'story',
  firstMessageId: 'firstMessage',
});

/** Writes the scenario's scripts to `dataDirectory` and its files to `cwd`, and returns its panes. */
function writeScenarioFiles(
  { agents, files = {}, job }: DemoScenario,
  dataDirectory: string,
  cwd: string,
): PaneSpec[] {
  if (job) rmSync(join(cwd, job.final), { force: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const agentSpecs = agents.map(({ script, ...spec }) => {
    const scriptPath = join(dataDirectory, `${spec.name}.script.json`);
    writeFileSync(scriptPath, JSON.stringify(script));
    const run = quoteShellWords(...getEntryPointCommand('scripted-agent'), scriptPath);
    return { ...spec, run, cwd, agent: SCRIPTED_AGENT };
  });
  return [...agentSpecs, { name: 'shell', run: 'sh', cwd }];
}

/** Runs a demo scenario, in a workspace that has never held anything else. */
export class DemoService {
  readonly #records: Collection<DemoRecord>;

  constructor(
    database: Database,
    private readonly dependencies: DemoDependencies,
  ) {
    this.#records = openCollection(database, 'demo', demoRecordCodec);
  }

  /** Restores the demo's panes if it has any, and otherwise starts `scenarioName` from its first step. */
  async startDemo(scenarioName: string, env: Environment): Promise<void> {
    const {
      paths,
      paneRegistry,
      paneSupervisor,
      messageRepository,
      inboxService,
      requestService,
      claimService,
      verificationService,
    } = this.dependencies;
    const scenario = DEMO_SCENARIOS.get(scenarioName);
    if (!scenario)
      throw new UsageError(
        `There is no demo called "${scenarioName}": try ${[...DEMO_SCENARIOS.keys()].join(' or ')}.`,
      );
    const firstMessageId = messageRepository.table.getNextId();
    const hasData = paneRegistry.all.length > 0 || firstMessageId > 1 || verificationService.job;
    if (hasData && !this.#records.get(RECORD_KEY))
      throw new UserError(`The workspace ${paths.name} holds real work: name another with -w.`);
    if (paneRegistry.all.length > 0) return paneSupervisor.restorePanes(env);

    // An earlier demo's failures and requests would be counted with this one's.
    inboxService.dismissFailedMessages();
    for (const { id } of requestService.repository.listOpenRequests()) requestService.withdrawRequest(id);
    this.#records.put(RECORD_KEY, { scenarioName, firstMessageId });
    const cwd = createPrivateDirectory(join(paths.dataDirectory, 'playground'));
    const specs = writeScenarioFiles(scenario, paths.dataDirectory, cwd);
    // Resets the job before the panes open, so that they get no notices about an earlier demo's job.
    if (scenario.job) claimService.defineJob({ ...scenario.job, cwd, anew: true });
    await paneSupervisor.openPanes(specs, env);
    if (scenario.job) claimService.defineJob({ ...scenario.job, cwd, anew: false });
  }

  /** Returns the user's next step, or undefined unless a demo runs. `prefix` is the prefix key as displayed. */
  getHint(overlays: Pick<DemoProgress, 'overlay' | 'overlayOpenTimes'>, prefix: string): string | undefined {
    const { paneRegistry, messageRepository, requestService, verificationService } = this.dependencies;
    if (!paneRegistry.all.some(({ capabilities }) => capabilities.isSimulated)) return undefined;
    const record = this.#records.get(RECORD_KEY);
    const scenario = record && DEMO_SCENARIOS.get(record.scenarioName);
    if (!scenario) return undefined;
    const messages = messageRepository.table.list({ limit: MAX_HINT_MESSAGE_COUNT });
    const progress: DemoProgress = {
      ...overlays,
      messages: messages.filter(({ id }) => id >= record.firstMessageId),
      openRequestKinds: requestService.repository.listOpenRequests().map(({ kind }) => kind),
      isWorking: paneRegistry.all.some(({ state }) => state === 'working'),
      verificationReport: verificationService.job && verificationService.report,
    };
    return `Demo: ${scenario.getHint(progress, prefix)}`;
  }
}
