/** Shared by kpart's own modules. Not API. */
@NullMarked
package dev.kpart.internal;

import org.jspecify.annotations.NullMarked;
