package dev.kpart.cli.internal;

import dev.kpart.sandbox.internal.Sandbox;

/** One broker, with an authorizer, that tests may kill and restart. It ends with the JVM. */
final class SpareBroker {
  private static Sandbox sandbox;

  private SpareBroker() {}

  static synchronized Sandbox get() {
    if (sandbox == null) {
      // A killed broker cannot register again until its old session has timed out.
      sandbox = Sandbox.builder().secure().property("broker.session.timeout.ms", "2000").start();
    }
    return sandbox;
  }
}
