package dev.kpart.internal.audit;

import dev.kpart.Finding;

/** One thing that an audit has found: a record of the evidence, which puts itself into words. */
public interface Fact {
  Finding finding();
}
