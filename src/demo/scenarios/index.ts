import type { DemoScenario } from './demo-scenario';
import { loginScenario } from './login';
import { repairEventScenario } from './repair-event';

export const DEMO_SCENARIOS: ReadonlyMap<string, DemoScenario> = new Map([
  ['pair', loginScenario],
  ['verify', repairEventScenario],
]);
