/** Warns of flags that a command takes, but would ignore beside the others that were given. */
@NullMarked
package dev.kpart.cli.internal;

import org.jspecify.annotations.NullMarked;
