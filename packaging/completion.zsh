#compdef gfxcheck
# Every word comes from the program's own help and tables, so none can go out of date.

_gfxcheck_names() {
  $program explain $1 --format json | sed -n 's/^ *"\(name\|family\)": "\(..*\)",$/\2/p'
}

_gfxcheck_list() {
  local -aU names=($(_gfxcheck_names $1))
  _values -s , $1 $names
}

_gfxcheck_topics() {
  local -aU names=(findings gpus releases)
  names+=($(for table in $names; _gfxcheck_names $table))
  _describe topic names
}

_gfxcheck_first_word() {
  _describe command subcommands
  _files
}

local program=${~words[1]} command=check line name action
local -a subcommands specs match mbegin mend
whence -- $program >/dev/null || return 1
subcommands=(${(f)"$($program --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\)  */\1:/p')"})

if ((CURRENT == 2)); then
  specs=('--version[Print the version]' '1:command or file:_gfxcheck_first_word')
elif [[ $words[2] == help ]]; then
  _describe command subcommands
  return
elif [[ $words[2] == run ]] && ((${words[(i)--]} < CURRENT)); then
  # The rest is another program's command line.
  ((CURRENT -= ${words[(i)--]}))
  shift ${words[(i)--]} words
  _normal
  return
elif [[ -n ${(M)subcommands:#$words[2]:*} ]]; then
  command=$words[2]
  shift words
  ((CURRENT--))
fi

# CLI11 moves the description of a long option to the next line.
for line in ${(f)"$($program help $command | sed -z 's/\n    */  /g')"}; do
  [[ $line =~ '^  (-[^ ]+) ([A-Z][^ ]*)?( \.\.\.)? +(.*)$' ]] || continue
  case $match[1] in
    --gpu) action='{_gfxcheck_list gpus}' ;;
    --rocm) action='{_gfxcheck_list releases}' ;;
    --format | --color) action="(${${line##*: }//,/})" ;;
    *) [[ $match[2] == *(PATH|DIR|FILE|OLD) ]] && action='{compset -P "*="; _files}' || action=' ' ;;
  esac
  for name in ${(s:,:)match[1]}; do
    specs+=("*$name${match[2]:+=}[${match[4]//\]/\\]}]${match[2]:+:$match[2]:$action}")
  done
done

case $command in
  explain) specs+=('*:topic:_gfxcheck_topics') ;;
  doctor) ;;
  *) specs+=('*:file:_files') ;;
esac
_arguments -S : $specs
