import { Argument, type Command, type Option } from 'commander';
import type { WorkspaceTarget } from '../client/server-client';
import type { CommandRegistrar } from './command-helpers';
import { readWorkspaceStatus } from './panes';

/** Each script passes the words before the cursor to `huddle complete`, and falls back to file names. */
const COMPLETION_SCRIPTS = {
  bash: `_huddle() {
  local line=\${COMP_LINE:0:COMP_POINT} words
  read -ra words <<< "\${line% *}"
  local word=\${line##* } own=$2
  word=\${word#[\\'\\"]}
  COMPREPLY=($(compgen -W "$(huddle complete -- "\${words[@]:1}")" -- "$word"))
  # Readline may have split the word at its @.
  COMPREPLY=("\${COMPREPLY[@]#"\${word%"$own"}"}")
}
complete -o default -F _huddle huddle`,
  zsh: `_huddle() { compadd -- $(huddle complete -- \${(Q)words[2,CURRENT-1]}) || _files }
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _huddle huddle`,
  fish: `function _huddle
  set -l word (commandline -ct | string trim -l -c \\'\\")
  huddle complete -- (commandline -opc)[2..] | string match -- "$word*"; or __fish_complete_path $word
end
complete -c huddle -f -a '(_huddle)'`,
};

/** The next word is the value of `option` if that is set, or else argument number `argumentIndex` of `command`. */
type CompletionState = WorkspaceTarget & {
  readonly command: Command;
  readonly argumentIndex: number;
  readonly option?: Option;
};

function advanceState(state: CompletionState, word: string): CompletionState {
  const { command, argumentIndex, option } = state;
  if (option) return { ...state, option: undefined, ...(option.short === '-w' && { workspace: word }) };
  if (word.startsWith('-')) {
    const help = command.createHelp();
    const options = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
    const valueOption = options.find(({ long, short, required }) => required && [long, short].includes(word));
    return { ...state, option: valueOption };
  }
  const child = command.commands.find((candidate) => candidate.name() === word);
  return child ? { ...state, command: child } : { ...state, argumentIndex: argumentIndex + 1 };
}

async function listPaneNames(target: WorkspaceTarget): Promise<string[]> {
  return (await readWorkspaceStatus(target)).panes.map(({ name }) => name);
}

async function listCandidates(program: Command, words: readonly string[]): Promise<string[]> {
  const state = words
    .flatMap((word) => /^(--\w+)=(.*)/.exec(word)?.slice(1) ?? word)
    .reduce(advanceState, { command: program, argumentIndex: 0 });
  const { command, argumentIndex, option } = state;
  if (option) {
    const isPaneOption = option.flags.endsWith('<NAME>') && option.short !== '-w';
    return isPaneOption ? listPaneNames(state) : (option.argChoices ?? []);
  }
  const help = command.createHelp();
  const argument = command.registeredArguments.find(
    ({ variadic }, index) => variadic || index === argumentIndex,
  );
  const paneNamePrefix = { NAME: '', MESSAGE: '@' }[argument?.name() ?? ''];
  return [
    ...(paneNamePrefix === undefined
      ? []
      : (await listPaneNames(state)).map((name) => `${paneNamePrefix}${name}`)),
    ...(argument?.argChoices ?? []),
    ...help.visibleCommands(command).map((child) => child.name()),
    ...help.visibleOptions(command).flatMap(({ long }) => long ?? []),
  ];
}

export const registerCompletionCommands: CommandRegistrar = (program) => {
  program
    .command('completion')
    .description("print a shell's completion script, which knows the panes' names")
    .addArgument(new Argument('<SHELL>').choices(Object.keys(COMPLETION_SCRIPTS)))
    .addHelpText('after', '\nExample:\n  eval "$(huddle completion bash)"')
    .action((shell: keyof typeof COMPLETION_SCRIPTS) => console.log(COMPLETION_SCRIPTS[shell]));
  program.command('complete [WORD...]', { hidden: true }).action(async (words: string[]) => {
    console.log((await listCandidates(program, words).catch(() => [])).join('\n'));
  });
};
