/** What {@code migrate} and {@code repair} report. */
@NullMarked
package dev.kpart.internal.migrate;

import org.jspecify.annotations.NullMarked;
