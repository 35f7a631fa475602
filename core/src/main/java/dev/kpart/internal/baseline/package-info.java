/** The writers and findings that a team has accepted, and which of today's are new beside them. */
@NullMarked
package dev.kpart.internal.baseline;

import org.jspecify.annotations.NullMarked;
