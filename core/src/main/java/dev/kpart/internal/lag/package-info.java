/** The report of why a group is behind. Not API. */
@NullMarked
package dev.kpart.internal.lag;

import org.jspecify.annotations.NullMarked;
