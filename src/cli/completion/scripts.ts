// Each script passes the words typed so far to `agentteam complete`, which prints a line for each candidate: its value,
// a tab and a description. With no candidate, the shell offers files.

const bash = `_agentteam() {
  local word value words=()
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD}"; do words+=("--word=$word"); done
  COMPREPLY=()
  while IFS=$'\\t' read -r value _; do
    printf -v value %q "$value"
    COMPREPLY+=("$value")
  done < <(agentteam complete "\${words[@]}" 2>/dev/null)
}
complete -o default -F _agentteam agentteam`;

const zsh = `#compdef agentteam
_agentteam() {
  local value description
  local -a candidates
  agentteam complete "--word=\${(@)^words[2,CURRENT]}" 2>/dev/null | while IFS=$'\\t' read -r value description; do
    candidates+=("\${value//:/\\\\:}\${description:+:$description}")
  done
  if (( $#candidates )); then _describe agentteam candidates; else _files; fi
}
if [[ $funcstack[1] == _agentteam ]]; then _agentteam; else compdef _agentteam agentteam; fi`;

const fish = `function __agentteam_complete
    set -l typed (commandline -opc)
    set -l current (commandline -ct)
    set -e typed[1]
    set -l candidates (agentteam complete --word=$typed "--word=$current" 2>/dev/null)
    if set -q candidates[1]
        printf '%s\\n' $candidates
    else
        __fish_complete_path "$current"
    end
end
complete --command agentteam --no-files --arguments '(__agentteam_complete)'`;

export const SCRIPTS = { bash, zsh, fish };
