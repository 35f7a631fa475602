# shellcheck shell=bash
# Profiles come and go, so their names are looked up at each press of Tab.
function _complete_kpart_with_profiles() {
  case ${COMP_WORDS[COMP_CWORD - 1]} in
    --profile | --*-profile)
      local names
      names=$(find "${XDG_CONFIG_HOME:-$HOME/.config}/kpart/" -maxdepth 1 2>/dev/null |
        sed -n 's|.*/\([A-Za-z0-9_][A-Za-z0-9_.-]*\)\.properties$|\1|p')
      # shellcheck disable=SC2207 # A name has no spaces.
      COMPREPLY=($(compgen -W "$names" -- "${COMP_WORDS[COMP_CWORD]}"))
      ;;
    *) _complete_kpart "$@" ;;
  esac
}
complete -F _complete_kpart_with_profiles -o default kpart
