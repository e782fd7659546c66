# shellcheck shell=bash
# Bash completion for launchfix. The words come from the program itself.

_launchfix() {
  local program=$1 word=$2 option=$3 command=() words='' listed=''
  # Bash makes three words of --format=json.
  [ "$word" = = ] && word=
  [ "$option" = = ] && option=${COMP_WORDS[COMP_CWORD - 2]}

  local subcommands
  subcommands=$("$program" --help | sed -n '/^SUBCOMMANDS/,$ s/^  \([a-z]*\) .*/\1/p')
  if [ "$COMP_CWORD" -gt 1 ] && grep -qxF -- "${COMP_WORDS[1]}" <<<"$subcommands"; then
    command=("${COMP_WORDS[1]}")
  fi

  # What follows is the command to measure, which has words of its own.
  if [[ ${command[*]} == measure && " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
    COMPREPLY=()
    [[ $option == -- && $word != */* ]] && mapfile -t COMPREPLY < <(compgen -c -- "$word")
    return
  fi

  if [[ $word == -* ]]; then
    words=$("$program" "${command[@]}" --help | sed -n 's/^  \(-[-a-z]*\).*/\1/p')
  elif [[ $option =~ ^(--select|--ignore|explain)$ ]]; then
    words=$("$program" explain | cut -d ' ' -f 1)
    listed=${word%"${word##*,}"}
  elif [[ $option =~ ^--[-a-z]+$ ]]; then
    words=$("$program" "${command[@]}" --help |
      sed -n "/^  $option=/,/^  -/ s/^ *=\([-a-z]*\).*/\1/p")
  elif [ "$COMP_CWORD" = 1 ]; then
    words="$subcommands"
  fi
  mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "${word#"$listed"}")
  if [ "$COMP_CWORD" = 1 ]; then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}

complete -o default -o filenames -F _launchfix launchfix
