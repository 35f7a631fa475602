package dev.kpart.producer;

import dev.kpart.Schemes;

/** Keeps what a StreamPartitioner uses in the minimized jar. It needs Java 17, and never loads. */
final class Bundled {
  static final Class<?> SCHEMES = Schemes.class;

  private Bundled() {}
}
