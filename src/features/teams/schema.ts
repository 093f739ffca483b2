import type { SchemaOptions } from 'yaml';
import * as z from 'zod';
import { RegExpSource, WorktreeName } from '../../panes/pane-spec';
import { INBOUND_POLICIES } from '../../panes/pane-state';
import { LAYOUT_PRESETS } from '../../workspace/config/layout-presets';
import { Budget } from '../../workspace/config/usage-settings';

/**
 * Parses every scalar as a string, because YAML's core schema would read 01234 as 1234. Each setting converts its
 * own value.
 */
export const TEAM_YAML_OPTIONS: SchemaOptions = { schema: 'failsafe', customTags: ['null'] };

/** Common wrong keys that are too different from the right key for a spelling suggestion. */
const SYNONYMS: Readonly<Record<string, string>> = {
  command: 'run',
  cmd: 'run',
  folder: 'cwd',
  dir: 'cwd',
  environment: 'env',
  agents: 'panes',
  branch: 'worktree',
};

function normalizeKey(key: string): string {
  return key.toLowerCase().replace(/[-_]/g, '');
}

/** Creates the schema of a mapping whose keys ignore case, `-` and `_`, so that `talks_to` matches `talksTo`. */
function createMappingSchema<Shape extends z.ZodRawShape>(shape: Shape, example: string) {
  const canonicalKeys = new Map(Object.keys(shape).map((key) => [normalizeKey(key), key]));
  const error = `write settings here, as in ${example}`;
  return z.preprocess(
    (value, { addIssue }) => {
      if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
      const entries = new Map<string, unknown>();
      for (const [inputKey, setting] of Object.entries(value)) {
        const key = canonicalKeys.get(normalizeKey(inputKey)) ?? inputKey;
        const suggestedKey = canonicalKeys.get(SYNONYMS[normalizeKey(inputKey)] ?? '');
        const message = entries.has(key)
          ? 'it is set twice: remove one'
          : suggestedKey && `write "${suggestedKey}" instead`;
        if (message) addIssue({ code: 'custom', path: [inputKey], message });
        // A null value, as when a key's entries are commented out, counts as unset.
        entries.set(key, setting ?? undefined);
      }
      return Object.fromEntries(entries);
    },
    z.strictObject(shape, { error }),
  );
}

function createEnumSchema<const Values extends readonly [string, ...string[]]>(values: Values) {
  const choice = z.enum(values, { error: `write one of ${values.join(', ')}` });
  return z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), choice);
}

function createStringSchema(error = 'write text here, in quotes') {
  return z.string({ error });
}

/** Accepts a YAML list or a comma-separated string. A comma inside `{a, b}` is part of a glob. */
function createListSchema(example: string) {
  const Item = z.string().min(1, 'put what starts with ! in quotes');
  return z
    .union([z.array(Item), Item], { error: `write a list, as in ${example}` })
    .transform((items) => (typeof items === 'string' ? items.split(/,\s+(?![^{]*\})/) : items));
}

function parseBoolean(value: unknown): unknown {
  const isBooleanText = typeof value === 'string' && /^(true|yes|false|no)$/i.test(value);
  return isBooleanText ? /^[ty]/i.test(value) : value;
}

/** A value that does not match `pattern` stays a string, which `schema` then rejects. */
function createNumberSchema<Setting extends z.ZodType>(pattern: RegExp, schema: Setting) {
  return z.preprocess((value) => (pattern.test(String(value)) ? Number(value) : value), schema).optional();
}

const BooleanSetting = z.preprocess(parseBoolean, z.boolean({ error: 'write true or false' }));

const RelativePaths = createListSchema('[src/auth/**, docs/auth.md]').refine(
  (paths) => !paths.some((path) => /^!?[/~]|(^|\/)\.\.(\/|$)|\\\w/.test(path)),
  'write relative paths with / that stay inside the project, as in src/auth',
);

// The pattern rejects `2.000` tokens, which would otherwise parse as 2.
const BudgetSetting = createMappingSchema(
  {
    tokens: createNumberSchema(/^\d+(\.\d+e\d+|e\d+)?$/i, Budget.shape.tokens.unwrap()),
    usd: createNumberSchema(/^[\d.e]+$/i, Budget.shape.usd.unwrap()),
  },
  '{ usd: 10 }',
);

const TeamFileMember = createMappingSchema(
  {
    run: createStringSchema('give the command, as in run: claude').describe(
      'The command line, as a shell would read it.',
    ),
    agent: createStringSchema()
      .optional()
      .describe('The kind of agent, for a wrapper whose name does not show it.'),
    cwd: createStringSchema().optional().describe('Its working directory, relative to this file.'),
    env: z
      .record(z.string(), createStringSchema().meta({ type: ['string', 'number', 'boolean'] }), {
        error: 'write variables here, as in { PORT: 3000 }',
      })
      .optional()
      .describe('Variables to add to its environment.'),
    role: createStringSchema().optional().describe('A role that `huddle roles` lists.'),
    instructions: createStringSchema().optional().describe("Added to its role's prompt."),
    prompt: createStringSchema().optional().describe('Its first message.'),
    inbound: createEnumSchema(INBOUND_POLICIES).optional().describe("What happens to colleagues' messages."),
    talksTo: createListSchema('[lead, reviewer]').optional().describe('The only panes that it may message.'),
    forwardTo: createListSchema('[builder]')
      .optional()
      .describe('Approving its plan forwards it to these panes.'),
    worktree: z
      .preprocess(
        parseBoolean,
        z.union([WorktreeName, z.boolean()], { error: 'write a branch name, such as auth, or true' }),
      )
      .optional()
      .describe("The branch of its own git worktree. `true` uses the pane's name."),
    owns: RelativePaths.optional().describe(
      'Directories, files and patterns that no other agent may change.',
    ),
    budget: BudgetSetting.optional().describe('A limit in `usd` or `tokens`.'),
    readOnly: BooleanSetting.optional().describe('It cannot change files or send messages.'),
    lead: BooleanSetting.optional().describe('It may assign tasks and ask for teammates.'),
    ready: RegExpSource.optional().describe("For a plain command: matches its prompt's line."),
    routeOutput: BooleanSetting.optional().describe(
      'For a plain command: lines that start with @name are messages.',
    ),
  },
  '{ run: claude }',
);

const NO_PANES_MESSAGE = 'name at least one pane, as in panes: { builder: { run: claude } }';

/** `huddle.yaml`. */
export const TeamFile = createMappingSchema(
  {
    $schema: z.string().optional(),
    panes: z
      .record(z.string(), TeamFileMember, { error: NO_PANES_MESSAGE })
      .refine((panes) => Object.keys(panes).length > 0, NO_PANES_MESSAGE)
      .describe('The panes, by name. The first has the focus.'),
    layout: createEnumSchema(LAYOUT_PRESETS).optional().describe('How the panes are tiled.'),
    brief: z
      .union([z.string(), z.strictObject({ file: z.string() })], { error: 'write text, or { file: PATH }' })
      .optional()
      .describe('The architecture and constraints, which every member gets in full at its start.'),
    worktrees: createMappingSchema(
      {
        copy: RelativePaths.optional().describe('Ignored files to copy in, such as .env.'),
        setup: createStringSchema().optional().describe('A command to run first, such as npm ci.'),
      },
      '{ copy: [.env], setup: npm ci }',
    )
      .optional()
      .describe('How each new worktree is prepared.'),
  },
  'panes: { builder: { run: claude } }',
).meta({ title: 'huddle team file' });

export type TeamFileMember = z.output<typeof TeamFileMember>;

export function generateJsonSchema(): string {
  return `${JSON.stringify(z.toJSONSchema(TeamFile, { io: 'input', target: 'draft-7' }), null, 2)}\n`;
}
