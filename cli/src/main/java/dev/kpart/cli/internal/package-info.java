/** The kpart command. Each command parses its flags, calls one analysis and prints the report. */
@NullMarked
package dev.kpart.cli.internal;

import org.jspecify.annotations.NullMarked;
