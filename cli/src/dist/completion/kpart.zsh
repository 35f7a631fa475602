# Completion for zsh: source this file from ~/.zshrc. It runs the bash completion beside it.
autoload -Uz compinit
(( $+functions[compdef] )) || compinit -i
source "${${(%):-%x}:A:h}/kpart.bash"
