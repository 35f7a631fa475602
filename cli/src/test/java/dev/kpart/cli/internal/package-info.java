/** What each mode of a migration decides and refuses. {@link ModesFaultRound} disturbs them. */
@NullMarked
package dev.kpart.cli.internal;

import org.jspecify.annotations.NullMarked;
