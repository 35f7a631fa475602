package dev.kpart.cli.internal;

/** What kpart's exit codes mean. Scripts rely on them. */
final class ExitCode {
  /** Done: nothing is wrong, or it cannot be told. */
  static final int OK = 0;

  /** Done: problems were found, or no record was. */
  static final int PROBLEMS = 1;

  /** Bad usage or input, or an unsafe action refused. */
  static final int BAD_INPUT = 2;

  /** The cluster failed, or the work is incomplete. */
  static final int INCOMPLETE = 3;

  /** Whoever read the output has gone: what a shell reports for SIGPIPE. */
  static final int OUTPUT_CLOSED = 141;

  private ExitCode() {}
}
