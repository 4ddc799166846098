# shellcheck shell=bash
# Completion for gfxcheck. Every word comes from the program's own help and tables, so none can go out of date.

_gfxcheck_names() {
  "$program" explain "$1" --format json | sed -n 's/^ *"\(name\|family\)": "\(..*\)",$/\2/p'
}

# Offers the words on standard input for the last item of the list in $current.
_gfxcheck_offer() {
  local word item=${current##*,}
  while read -r word; do
    if [[ $word == "$item"* ]]; then COMPREPLY+=("${current%"$item"}$word"); fi
  done
}

_gfxcheck_files() {
  compopt -o default
}

# $1 is the option's line of the help.
_gfxcheck_value() {
  case $option in
    --gpu) _gfxcheck_offer < <(_gfxcheck_names gpus) ;;
    --rocm) _gfxcheck_offer < <(_gfxcheck_names releases) ;;
    --format | --color) _gfxcheck_offer < <(tr -s ', ' '\n' <<<"${1##*: }") ;;
    *) if [[ $1 =~ [\ =](PATH|DIR|FILE|OLD)( |$) ]]; then _gfxcheck_files; fi ;;
  esac
}

_gfxcheck() {
  local program=${1/#\~/$HOME} current=$2 option=$3 command='' commands word help
  COMPREPLY=()
  type -- "$program" &>/dev/null || return
  # Bash makes three words of --gpu=gfx90a.
  if [[ $option == = ]]; then option=${COMP_WORDS[COMP_CWORD - 2]}; fi
  if [[ $current == = ]]; then current=''; fi

  commands=$("$program" --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p')
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ -z $command ]] && grep -qxF -e "$word" <<<"$commands"; then command=$word; fi
  done
  help=$("$program" help "${command:-check}" | grep '^  -')

  if [[ $command == run && " ${COMP_WORDS[*]:1:COMP_CWORD-1} " == *' -- '* ]]; then
    # The rest is another program's command line.
    if [[ $option == -- ]]; then _gfxcheck_offer < <(compgen -c -- "$current"); fi
    _gfxcheck_files
  elif [[ $option == help && $COMP_CWORD == 2 ]]; then
    _gfxcheck_offer <<<"$commands"
  elif [[ $option =~ ^-[-a-z]+$ ]] && word=$(grep -E -e "^  (-.,)?$option(,[-a-z]*)? [A-Z]" <<<"$help"); then
    _gfxcheck_value "$word"
  elif [[ $current == -* ]]; then
    if ((COMP_CWORD == 1)); then help+=$'\n  --version'; fi
    _gfxcheck_offer < <(awk '{ sub(/^-.,/, "", $1); print $1 }' <<<"$help")
  elif [[ $command == explain ]]; then
    _gfxcheck_offer < <(for word in findings gpus releases; do echo "$word" && _gfxcheck_names "$word"; done)
  elif ((COMP_CWORD == 1)); then
    # A first word is a command, or a file for the implied check.
    _gfxcheck_offer <<<"$commands"
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$current")
  elif [[ $command != doctor ]]; then
    _gfxcheck_files
  fi
}

complete -F _gfxcheck gfxcheck
