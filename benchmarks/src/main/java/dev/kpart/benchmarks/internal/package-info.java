/** A whole migration beside a plain copy, and the pause of a cut-over after following. */
@NullMarked
package dev.kpart.benchmarks.internal;

import org.jspecify.annotations.NullMarked;
